package actors

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardd/boardd/board"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func damage(version int, cause error) error {
	return fmt.Errorf("%w at version %d: %w", ErrDamaged, version, cause)
}

// begin returns the ledger of a game that starts as described.
func begin(start *boarddv1.Game) (l ledger, err error) {
	if start.GetLab() {
		l.mirror, err = board.ParsePlacement(start.GetFen())
		return l, err
	}
	parse := board.ParseFEN
	if start.GetChess960() {
		parse = board.ParseChess960FEN
	}
	position, err := parse(start.GetFen())
	if err != nil {
		return l, err
	}
	l.game, l.mirror = board.GameFrom(position, board.Rules{PlayOn: start.GetPlayOn()}), position.Quad()
	l.clocks = newClocks(start.GetClocks().GetControl())
	return l, nil
}

// replay rebuilds a ledger on the mirror alone, and checks that it arrives
// where the journal says.
func replay(entries []*journalv1.Entry) (*ledger, error) {
	if len(entries) == 0 {
		return nil, damage(1, errors.New("the entry is missing"))
	}
	l, err := begin(entries[0].GetEvent().GetGame())
	for i, entry := range entries {
		if entry.GetEvent().GetGame().GetVersion() != uint64(i+1) {
			err = errors.New("the entry is missing")
		} else if i > 0 {
			err = l.repeat(entry)
		}
		if err != nil {
			return nil, damage(i+1, err)
		}
		game := entry.Event.Game
		l.first, l.last, l.drawOffer, l.takebackOffer = entries[0], entry, game.DrawOffer, game.TakebackOffer
		l.clocks.turnBegan = time.Duration(entry.TurnBeganNanos)
	}
	if fen := l.fen(); fen != l.committed().GetFen() {
		return nil, damage(len(entries), fmt.Errorf("the moves lead to %s, not to %s", fen, l.committed().GetFen()))
	}
	return &l, nil
}

// repeat makes the change that an entry tells of.
func (l *ledger) repeat(entry *journalv1.Entry) error {
	event := entry.GetEvent()
	switch event.GetKind() {
	case boarddv1.EventKind_EVENT_KIND_MOVED, boarddv1.EventKind_EVENT_KIND_REPLACED:
		a, err := l.recall(event.GetMove())
		if err != nil {
			return err
		}
		if l.clocks.timed() {
			a.timing = &timing{l.clocks.left, readClocks(event.Game.Clocks)}
		}
		_, err = l.play(&a)
		return err
	case boarddv1.EventKind_EVENT_KIND_IMPORTED:
		for _, text := range entry.Moves {
			if err := l.playText(text); err != nil {
				return err
			}
		}
		return l.repeatEnding(event.Game)
	case boarddv1.EventKind_EVENT_KIND_UNDONE:
		_, err := l.undo(event.GetPlies())
		return err
	case boarddv1.EventKind_EVENT_KIND_REDONE:
		err := l.checkRedo(event.GetPlies())
		for n := event.GetPlies(); n > 0 && err == nil; n-- {
			err = l.redo()
		}
		return err
	default:
		return l.repeatEnding(event.Game) // or an offer, which moves nothing
	}
}

func (l *ledger) playText(text string) error {
	intent, err := l.read(text)
	if err != nil {
		return err
	}
	a, err := l.judge(intent)
	if err == nil {
		_, err = l.play(&a)
	}
	return err
}

// repeatEnding declares the ending that a stored game has, if its moves have not brought it.
func (l *ledger) repeatEnding(stored *boarddv1.Game) (err error) {
	game, open := l.game.(board.Unfinished)
	if !open || stored.Status == boarddv1.Status_STATUS_ONGOING {
		return nil
	}
	winner, noWinner := parseColor(stored.Winner)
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
		l.end(over, readClocks(stored.Clocks))
	}
	return err
}

// recall turns a stored move back into its action.
func (l *ledger) recall(move *boarddv1.Move) (action, error) {
	if move.GetFromSquare() != "" || !l.isLab() {
		intent, err := parseIntent(move, move.GetPromotion())
		if err != nil {
			return action{}, err
		}
		return l.judge(intent)
	}
	return l.replacement(move.GetToSquare(), move.GetKind(), move.GetColor())
}

// replacement returns the action that puts a piece on a square of a lab board.
func (l *ledger) replacement(square string, kind boarddv1.Kind, color boarddv1.Color) (action, error) {
	at, err := parseSquare("square", square)
	if err != nil {
		return action{}, err
	}
	p, err := parsePiece(kind, color)
	return replaceAction(l.mirror, at, p), err
}
