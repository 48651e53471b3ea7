package state

import (
	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxOffers = 1000

// offerer returns the side that makes an offer, unless its own is open already.
func (g *Game) offerer(call *api.Call, named, open boarddv1.Color) (boarddv1.Color, error) {
	game, err := g.unfinished()
	if err != nil {
		return api.Nobody, err
	}
	side, err := g.speaksFor(call, named, game.Position().Turn().Other())
	if err == nil && api.ColorOf(side) == open {
		err = api.NotNow("OFFER_OPEN", "%s's offer is already open", api.SideName(open))
	}
	return api.ColorOf(side), err
}

// offeredBy returns the side whose offer a change is, if it is one, given the offers open after it.
func offeredBy(kind boarddv1.EventKind, draw, takeback boarddv1.Color) boarddv1.Color {
	switch kind {
	case boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED:
		return draw
	case boarddv1.EventKind_EVENT_KIND_TAKEBACK_OFFERED:
		return takeback
	default:
		return api.Nobody
	}
}

// CheckOffers refuses a draft's change if it is an offer beyond its side's share.
// Offers are changes, and one side must not use up those that the other needs for its moves.
func (g *Game) CheckOffers(change Change, maxVersion uint64) error {
	share := uint32(min(max(maxVersion/16, 1), maxOffers))
	if side := offeredBy(change.Kind, g.drawOffer, g.takebackOffer); side != api.Nobody && g.offers[side] >= share {
		return api.Exhausted("TOO_MANY_OFFERS", "%s has made the %d offers that a side may make in one game", api.SideName(side), share)
	}
	return nil
}

// checkAnswer sees that there is an offer, and that its maker is not the one who answers.
func (g *Game) checkAnswer(call *api.Call, what string, open boarddv1.Color) error {
	switch _, err := g.unfinished(); {
	case err != nil:
		return err
	case open == api.Nobody:
		return api.NotNow("NO_OFFER", "no %s has been offered", what)
	case open == access.SideIn(call.Caller, g.View()):
		return api.Denied("WRONG_SEAT", "this is %s's own offer, and only the other side can answer it", api.SideName(open))
	default:
		return nil
	}
}

func (g *Game) offerDraw(call *api.Call, named boarddv1.Color) (Change, error) {
	side, err := g.offerer(call, named, g.drawOffer)
	if err != nil {
		return Change{}, err
	}
	if g.drawOffer != api.Nobody {
		return g.agreeDraw(call)
	}
	g.drawOffer = side
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED}, nil
}

func (g *Game) answerDraw(call *api.Call, accept bool) (Change, error) {
	if err := g.checkAnswer(call, "draw", g.drawOffer); err != nil {
		return Change{}, err
	}
	if accept {
		return g.agreeDraw(call)
	}
	g.drawOffer = api.Nobody
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_DRAW_DECLINED}, nil
}

// takeback returns how many plies lead back to a side's turn.
func (g *Game) takeback(asker boarddv1.Color) uint32 {
	if asker == g.View().Turn {
		return 2
	}
	return 1
}

func (g *Game) offerTakeback(call *api.Call, named boarddv1.Color) (Change, error) {
	side, err := g.offerer(call, named, g.takebackOffer)
	switch {
	case err != nil:
		return Change{}, err
	case g.takebackOffer != api.Nobody: // the two would go back to different turns
		return Change{}, api.NotNow("OFFER_OPEN", "%s has asked for a takeback; answer that first", api.SideName(g.takebackOffer))
	case g.takeback(side) > g.Core.Ply():
		return Change{}, api.NotNow("NOTHING_TO_UNDO", "%s has no move to take back", api.SideName(side))
	}
	g.takebackOffer = side
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_TAKEBACK_OFFERED}, nil
}

func (g *Game) answerTakeback(call *api.Call, accept bool) (Change, error) {
	if err := g.checkAnswer(call, "takeback", g.takebackOffer); err != nil {
		return Change{}, err
	}
	if accept {
		return g.undo(g.takeback(g.takebackOffer))
	}
	g.takebackOffer = api.Nobody
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_TAKEBACK_DECLINED}, nil
}
