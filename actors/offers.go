package actors

import (
	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// offerer returns the side that makes an offer, unless its own is open already.
func (c *coordinator) offerer(named, open boarddv1.Color) (boarddv1.Color, error) {
	game, err := c.draft.unfinished()
	if err != nil {
		return nobody, err
	}
	side, err := c.side(named, game.Position().Turn().Other())
	if err == nil && viewColor(side) == open {
		err = refusal(codes.FailedPrecondition, "OFFER_OPEN", "%s's offer is already open", sideName(open))
	}
	return viewColor(side), err
}

// checkAnswer sees that there is an offer, and that its maker is not the one who answers.
func (c *coordinator) checkAnswer(what string, open boarddv1.Color) error {
	switch _, err := c.draft.unfinished(); {
	case err != nil:
		return err
	case open == nobody:
		return refusal(codes.FailedPrecondition, "NO_OFFER", "no %s has been offered", what)
	case open == c.call.caller.seatAt(c.ledger.committed()):
		return denied("WRONG_SEAT", "this is %s's own offer, and only the other side can answer it", sideName(open))
	default:
		return nil
	}
}

func (c *coordinator) offerDraw(request *boarddv1.OfferDrawRequest) error {
	side, err := c.offerer(request.Color, c.draft.drawOffer)
	if err != nil {
		return err
	}
	if c.draft.drawOffer != nobody {
		return c.agreeDraw()
	}
	c.draft.drawOffer = side
	return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED})
}

func (c *coordinator) answerDraw(request *boarddv1.AnswerDrawRequest) error {
	if err := c.checkAnswer("draw", c.draft.drawOffer); err != nil {
		return err
	}
	if request.Accept {
		return c.agreeDraw()
	}
	c.draft.drawOffer = nobody
	return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_DRAW_DECLINED})
}

func (c *coordinator) agreeDraw() error {
	return c.declare(boarddv1.EventKind_EVENT_KIND_DRAW_AGREED, func(game board.Unfinished) (board.Finished, error) { return game.AgreeDraw(), nil })
}

// takeback returns how many plies lead back to a side's turn.
func (c *coordinator) takeback(asker boarddv1.Color) uint32 {
	if asker == c.ledger.committed().Turn {
		return 2
	}
	return 1
}

func (c *coordinator) offerTakeback(request *boarddv1.OfferTakebackRequest) error {
	side, err := c.offerer(request.Color, c.draft.takebackOffer)
	switch {
	case err != nil:
		return err
	case c.draft.takebackOffer != nobody: // the two would go back to different turns
		return refusal(codes.FailedPrecondition, "OFFER_OPEN", "%s has asked for a takeback; answer that first", sideName(c.draft.takebackOffer))
	case c.takeback(side) > c.draft.past.len():
		return refusal(codes.FailedPrecondition, "NOTHING_TO_UNDO", "%s has no move to take back", sideName(side))
	}
	c.draft.takebackOffer = side
	return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_TAKEBACK_OFFERED})
}

func (c *coordinator) answerTakeback(request *boarddv1.AnswerTakebackRequest) error {
	if err := c.checkAnswer("takeback", c.draft.takebackOffer); err != nil {
		return err
	}
	if request.Accept {
		return c.undo(c.takeback(c.draft.takebackOffer))
	}
	c.draft.takebackOffer = nobody
	return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_TAKEBACK_DECLINED})
}
