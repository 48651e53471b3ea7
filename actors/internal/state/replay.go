package state

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Replay rebuilds a game from its journal, on the mirror alone. It is a value
// like a game, and goes a slice at a time, so that a long game is not taken for a hang.
type Replay struct {
	game  Game
	rest  []*journalv1.Entry
	moves int // those of the next entry's imported moves that are made
}

// slice is about how many plies one call of Advance replays.
const slice = 2000

// NewReplay begins a replay.
func NewReplay(entries []*journalv1.Entry) *Replay { return &Replay{rest: entries} }

// Advance returns the game if it has reached the end of the journal, and else
// the replay a slice further on. The error is [api.ErrDamaged].
func (r Replay) Advance() (*Game, *Replay, error) {
	for work := 0; len(r.rest) > 0; work++ {
		if work >= slice {
			return nil, &r, nil
		}
		entry := r.rest[0]
		var err error
		switch version := r.game.View().GetVersion() + 1; {
		case entry.GetEvent().GetGame().GetVersion() != version:
			err = errors.New("the entry is missing")
		case version == 1:
			r.game, err = begin(entry.Event.Game)
			r.game.first = entry
		case r.moves < len(entry.Moves):
			if err = r.game.playText(entry.Moves[r.moves]); err == nil {
				r.moves++
				continue
			}
		default:
			err = r.game.repeat(entry)
		}
		if err != nil {
			return nil, nil, damage(r.game.View().GetVersion()+1, err)
		}
		r.game.drawOffer, r.game.takebackOffer = entry.Event.Game.DrawOffer, entry.Event.Game.TakebackOffer
		r.game.clocks.turnBegan = time.Duration(entry.TurnBeganNanos)
		r.game.Commit(entry)
		r.rest, r.moves, work = r.rest[1:], 0, work+int(entry.Event.Plies)
	}
	switch view := r.game.View(); {
	case view == nil:
		return nil, nil, damage(1, errors.New("the entry is missing"))
	case r.game.FEN() != view.Fen:
		return nil, nil, damage(view.Version, fmt.Errorf("the moves lead to %s, not to %s", r.game.FEN(), view.Fen))
	default:
		return new(r.game), nil, nil
	}
}

func damage(version uint64, cause error) error {
	return fmt.Errorf("%w at version %d: %w", api.ErrDamaged, version, cause)
}

// repeat makes the change that an entry tells of.
func (g *Game) repeat(entry *journalv1.Entry) error {
	event := entry.GetEvent()
	switch event.GetKind() {
	case boarddv1.EventKind_EVENT_KIND_MOVED, boarddv1.EventKind_EVENT_KIND_REPLACED:
		a, err := g.recall(event.GetMove())
		if err != nil {
			return err
		}
		if g.Timed() {
			a.timing = &timing{g.clocks.left, readClocks(event.Game.Clocks)}
		}
		_, err = g.play(&a)
		return err
	case boarddv1.EventKind_EVENT_KIND_UNDONE:
		_, err := g.undo(event.GetPlies())
		return err
	case boarddv1.EventKind_EVENT_KIND_REDONE:
		err := g.CheckRedo(event.GetPlies())
		for n := event.GetPlies(); n > 0 && err == nil; n-- {
			err = g.Redo()
		}
		return err
	default:
		return g.repeatEnding(event.Game) // or nothing, if the game goes on
	}
}

func (g *Game) playText(text string) error {
	intent, err := g.Read(text)
	if err != nil {
		return err
	}
	a, err := g.storedAction(intent)
	if err == nil {
		_, err = g.play(&a)
	}
	return err
}

// repeatEnding declares the ending that a stored game has, if its moves have not brought it.
func (g *Game) repeatEnding(stored *boarddv1.Game) (err error) {
	game, open := g.referee.(board.Unfinished)
	if !open || stored.Status == boarddv1.Status_STATUS_ONGOING {
		return nil
	}
	winner, noWinner := api.ParseColor(stored.Winner)
	var over board.Finished
	switch ending := board.Ending(slices.Index(statuses[:], stored.Status)); ending {
	case board.Resignation:
		over, err = game.Resign(winner.Other()), noWinner
	case board.Agreement:
		over = game.AgreeDraw()
	case board.Timeout:
		over = game.TimeOut(game.Position().Turn())
	case board.Adjudication:
		over = game.Adjudicate(winner, noWinner == nil)
	case board.Aborted:
		over = game.Abort()
	default:
		over, err = game.ClaimDraw(ending)
	}
	if err == nil {
		g.end(over, readClocks(stored.Clocks))
	}
	return err
}

// recall turns a stored move back into its action.
func (g *Game) recall(move *boarddv1.Move) (Action, error) {
	if move.GetFromSquare() != "" || !g.IsLab() {
		intent, err := api.ParseIntent(move, move.GetPromotion())
		if err != nil {
			return Action{}, err
		}
		return g.storedAction(intent)
	}
	return g.replacement(move.GetToSquare(), move.GetKind(), move.GetColor())
}

// storedAction is for a move that the squares have made before, and are not asked about again.
func (g *Game) storedAction(intent board.Intent) (Action, error) {
	if g.IsLab() {
		return g.LabAction(intent), nil
	}
	game, err := g.unfinished()
	if err != nil {
		return Action{}, err
	}
	m, err := game.Position().Judge(intent)
	if err != nil {
		return Action{}, err
	}
	return legalAction(game.Position(), m), nil
}
