// Package state is a hosted game as a value: a [game.Game], and what a server adds
// to it. Each change yields a journal entry, and replaying the entries gives the
// same game again. The package sends no message, takes no lock and reads no clock.
package state

import (
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/board"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Game is all that is known of one hosted game.
//
// Nothing that a Game points to ever changes, so a copy is independent of its
// original. A change is made on a copy, the draft, and rolled back by dropping it.
type Game struct {
	// Core is the game as the coordinator knows it. Change its plies only
	// through plies.go, which keeps the clocks and the offers in step with them.
	Core *game.Game

	clocks                   clocks.Clocks
	drawOffer, takebackOffer boarddv1.Color
	declared                 *ending // what ended the game after its last ply, undone ones included, or nil
	ended                    bool    // that ending stands, and has not been undone
	stopped                  bool    // the arbiter has stopped the clocks
	locked                   bool
	playOn                   bool // the automatic draws do not hold for new moves

	// These are as committed, in a draft too.
	first, last *journalv1.Entry
	source      *imports.Source // nil unless the game is imported
	keys        Versions        // the version that each idempotency key led to
	offers      [3]uint32       // made by each boarddv1.Color, of draws and takebacks together
}

// editCore gives the game a copy of its core to change, since other games share the one that it has.
func (g *Game) editCore() *game.Game {
	g.Core = new(*g.Core)
	return g.Core
}

// LastEntry returns the last journal entry.
func (g *Game) LastEntry() *journalv1.Entry { return g.last }

// View returns the game as callers see it, as of the last journal entry.
func (g *Game) View() *boarddv1.Game { return g.last.GetEvent().GetGame() }

// VersionOf returns the version that the change with an idempotency key led to, or 0.
func (g *Game) VersionOf(key string) uint64 {
	if key == "" {
		return 0
	}
	return g.keys.Get(key)
}

// unfinished returns the game as the one type that takes moves.
func (g *Game) unfinished() (board.Unfinished, error) {
	if end, over := g.ending(); over {
		return nil, api.NotNow("GAME_OVER", "the game is over: %v", end)
	}
	if g.Core.IsLab() {
		return nil, api.NotNow("NO_REFEREE", "a lab board has no players and no result")
	}
	return g.Core.Chess().(board.Unfinished), nil
}

// CheckUnfinished gives the refusal for a game that takes no move.
func (g *Game) CheckUnfinished() error {
	_, err := g.unfinished()
	return err
}

// CheckNotDeclared refuses a move in a game that has ended off the board, of which the coordinator knows nothing.
func (g *Game) CheckNotDeclared() error {
	if !g.ended {
		return nil
	}
	return g.CheckUnfinished()
}

// PlayOn says whether new moves may go on past the automatic draws, as those of a file may.
func (g *Game) PlayOn(playOn bool) {
	if playOn != g.playOn {
		g.editCore().SetRules(board.Rules{PlayOn: playOn})
	}
	g.playOn = playOn
}
