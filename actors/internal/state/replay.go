package state

import (
	"errors"
	"fmt"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/actors/internal/view"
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
// the replay a slice further on. The error is [storage.ErrDamaged].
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
			if err = r.game.repeatImported(entry.Moves, r.moves); err == nil {
				r.moves++
				continue
			}
		default:
			err = r.game.repeat(entry)
		}
		if err != nil {
			return nil, nil, damage(r.game.View().GetVersion()+1, err)
		}
		r.game.Commit(entry)
		r.rest, r.moves = r.rest[1:], 0
	}
	latest := r.game.View()
	if latest == nil {
		return nil, nil, damage(1, errors.New("the entry is missing"))
	}
	if err := r.game.seek(); err != nil {
		return nil, nil, damage(latest.Version, err)
	}
	fen := view.FEN(r.game.Core)
	if fen != latest.Fen {
		return nil, nil, damage(latest.Version, fmt.Errorf("the moves lead to %s, not to %s", fen, latest.Fen))
	}
	if err := r.game.source.Check(); err != nil {
		return nil, nil, damage(latest.Version, err)
	}
	// The entry says whether a redo restored the ending. In format 1 none did.
	if r.game.last.Event.Kind == boarddv1.EventKind_EVENT_KIND_REDONE && latest.Status != boarddv1.Status_STATUS_ONGOING {
		r.game.end(storedEnding(latest))
	}
	if api.IsImported(latest) && latest.Version > 1 {
		r.game.PlayOn(false)
	}
	r.game.drawOffer, r.game.takebackOffer = latest.DrawOffer, latest.TakebackOffer
	r.game.stopped, r.game.locked = latest.ClocksStopped, latest.Locked
	r.game.clocks.Restore(r.game.last)
	return new(r.game), nil, nil
}

func damage(version uint64, cause error) error {
	return fmt.Errorf("%w at version %d: %w", storage.ErrDamaged, version, cause)
}

// repeat makes the change that an entry tells of. Undo and redo are put off
// until the position is needed, so that going back and forth costs nothing.
func (g *Game) repeat(entry *journalv1.Entry) error {
	switch event := entry.GetEvent(); event.GetKind() {
	case boarddv1.EventKind_EVENT_KIND_MOVED, boarddv1.EventKind_EVENT_KIND_REPLACED:
		return g.repeatPly(entry)
	case boarddv1.EventKind_EVENT_KIND_UNDONE:
		if _, over := g.ending(); over {
			_, err := g.undo(1) // the ending goes with it, until an entry says that it is back
			return err
		}
		return nil
	case boarddv1.EventKind_EVENT_KIND_REDONE:
		return nil
	default:
		if event.Game.Status == boarddv1.Status_STATUS_ONGOING {
			return nil // an offer, or one of the arbiter's changes, of which only the last counts
		}
		var err error
		if event.Move != nil { // a claim's
			err = g.repeatPly(entry)
		} else if event.Kind != boarddv1.EventKind_EVENT_KIND_IMPORTED { // whose moves have just been made
			err = g.seek()
		}
		g.end(storedEnding(event.Game))
		return err
	}
}

// seek undoes or redoes plies until the game is where its last entry says.
func (g *Game) seek() (err error) {
	target := g.View().Ply
	if target < g.Core.Ply() {
		_, err = g.undo(g.Core.Ply() - target)
		return err
	}
	for err = g.CheckRedo(target - g.Core.Ply()); err == nil && g.Core.Ply() < target; {
		err = g.redoPly()
	}
	return err
}

func (g *Game) repeatPly(entry *journalv1.Entry) error {
	event := entry.Event
	if err := g.seek(); err != nil {
		return err
	}
	move := event.GetMove()
	if move.GetFromSquare() == "" && g.Core.IsLab() {
		_, err := g.put(move.GetToSquare(), move.GetKind(), move.GetColor())
		return err
	}
	intent, err := api.ParseIntent(move, move.GetPromotion())
	if err != nil {
		return err
	}
	a, err := g.actionFor(intent)
	if err != nil {
		return err
	}
	t := g.clocks.RestoreMove(a.Moving.Color(), entry)
	// The rules by which it was played. Sharing a database, a node of format 1 plays on in any import.
	g.PlayOn(event.Game.PlayOn || api.IsImported(event.Game) && event.Game.Status == boarddv1.Status_STATUS_ONGOING)
	return g.play(a, t)
}

// repeatImported makes one of an entry's imported moves. Those of an update may follow an undo that was put off.
func (g *Game) repeatImported(moves []string, index int) error {
	if index == 0 {
		g.PlayOn(true)
		if err := g.seek(); err != nil {
			return err
		}
	}
	return g.playText(moves[index])
}

func (g *Game) playText(text string) error {
	if text == game.NullMove {
		return g.Pass()
	}
	intent, err := g.Core.Read(text)
	if err != nil {
		return err
	}
	a, err := g.actionFor(intent)
	if err != nil {
		return err
	}
	return g.play(a, nil)
}
