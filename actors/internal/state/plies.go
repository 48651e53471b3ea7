package state

import (
	"time"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file is what playing, undoing and redoing do to the clocks, the offers and the ending.

// CheckWrittenMove is [Game.CheckMove] for a move as a player writes it.
func (g *Game) CheckWrittenMove(call *api.Call, text string) error {
	if !g.needsTrial(call) {
		return g.CheckNotDeclared()
	}
	intent, err := g.Core.Read(text)
	if err != nil {
		return g.CheckNotDeclared()
	}
	return g.CheckMove(call, intent)
}

// CheckMove refuses a move that the coordinator would allow but the server does
// not, before any square has changed. It leaves an illegal move for the coordinator to refuse.
func (g *Game) CheckMove(call *api.Call, intent board.Intent) error {
	if !g.needsTrial(call) {
		return g.CheckNotDeclared()
	}
	action, err := g.actionFor(intent)
	if err != nil {
		return g.CheckNotDeclared()
	}
	err = g.checkNotStopped()
	claim, claims := call.Request.(*boarddv1.ClaimDrawRequest)
	if err != nil || !claims {
		return err
	}
	trial := *g
	err = trial.play(action, g.timeMove(call.Arrived))
	if err != nil {
		return err
	}
	return trial.ClaimAfterMove(call, claim.Claim)
}

// needsTrial reports whether a move's refusal depends on its being legal. Most moves are judged only by the coordinator.
func (g *Game) needsTrial(call *api.Call) bool {
	_, claims := call.Request.(*boarddv1.ClaimDrawRequest)
	return claims || g.stopped
}

// CheckRedo refuses a redo that the game does not allow.
func (g *Game) CheckRedo(plies uint32) error {
	err := g.Core.CheckRedo(plies)
	if err != nil {
		return err
	}
	return g.checkNotStopped()
}

func (g *Game) checkNotStopped() error {
	if g.stopped {
		return api.NotNow("CLOCKS_STOPPED", "the arbiter has stopped the clocks, and no move is taken until they restart")
	}
	return nil
}

// actionFor judges a move on the mirror alone. It is for a trial, or for a move that the squares have made before.
func (g *Game) actionFor(intent board.Intent) (game.Action, error) {
	if g.Core.IsLab() {
		return g.Core.LabAction(intent), nil
	}
	chess, err := g.unfinished()
	if err != nil {
		return game.Action{}, err
	}
	m, err := chess.Position().Judge(intent)
	if err != nil {
		return game.Action{}, err
	}
	return game.LegalAction(chess.Position(), m), nil
}

// AdoptMoves takes over a copy of the game in which the squares have made new moves.
// They are timed to the arrival of their call. Only an import has several, and it has no clocks.
func (g *Game) AdoptMoves(next *game.Game, arrived time.Duration) {
	made := next.Ply() - g.Core.Ply()
	if made == 0 {
		return
	}
	t := g.timeMove(arrived)
	g.Core = next
	g.notePlayed(t)
	g.lapseOffers(made)
}

// AdoptRedo takes over a copy of the game in which the squares have redone some plies.
// The last ply that there is to redo brings back the ending.
func (g *Game) AdoptRedo(next *game.Game) {
	made := next.Ply() - g.Core.Ply()
	g.Core = next
	for range made {
		g.clocks.Redo()
	}
	g.lapseOffers(made)
	if g.Core.Undone() == 0 && g.declared != nil {
		g.end(*g.declared)
	}
}

// play makes an action on the mirror alone.
func (g *Game) play(a game.Action, t *clocks.Timing) error {
	err := g.editCore().Play(a)
	if err == nil {
		g.notePlayed(t)
		g.lapseOffers(1)
	}
	return err
}

// Pass makes an imported game's null move.
func (g *Game) Pass() error {
	err := g.CheckNotDeclared()
	if err == nil {
		err = g.editCore().Pass()
	}
	if err == nil {
		g.notePlayed(nil)
		g.lapseOffers(1)
	}
	return err
}

// notePlayed follows a new ply, after which nothing can be redone.
func (g *Game) notePlayed(t *clocks.Timing) {
	g.clocks.Play(t)
	g.declared = nil
}

// lapseOffers ends the offers that the latest plies have declined, since moving is a way to decline.
func (g *Game) lapseOffers(plies uint32) {
	_, over := g.Core.Chess().(board.Finished)
	g.takebackOffer = api.Nobody
	// Two plies are one by each side.
	if over || plies > 1 || g.drawOffer != api.ColorOf(g.Core.LastAction().Moving.Color()) {
		g.drawOffer = api.Nobody
	}
}

// redoPly is for a replay, which learns of offers and endings from the entries.
func (g *Game) redoPly() error {
	g.clocks.Redo()
	return g.editCore().Redo()
}

func (g *Game) undo(plies uint32) (Change, error) {
	changed, err := g.editCore().Undo(plies)
	if err != nil {
		return Change{}, err
	}
	for range plies {
		g.clocks.Undo()
	}
	g.ended = false
	g.drawOffer, g.takebackOffer = api.Nobody, api.Nobody
	if g.View().GetSeated() {
		// The players agreed to take the plies back, so neither may redo them.
		g.forgetUndone()
		g.declared = nil
	}
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_UNDONE, Plies: plies, Squares: changed}, nil
}

func (g *Game) forgetUndone() {
	g.editCore().ForgetUndone()
	g.clocks.ForgetUndone()
}

// put puts a piece on a square of a lab board, given as a request or an entry gives them.
func (g *Game) put(square string, kind boarddv1.Kind, color boarddv1.Color) (piece.Square, error) {
	at, err := api.ParseSquare("square", square)
	if err != nil {
		return 0, err
	}
	p, err := api.ParsePiece(kind, color)
	if err != nil {
		return 0, err
	}
	return at, g.editCore().Put(at, p)
}
