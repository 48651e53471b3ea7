package actors

import (
	"errors"
	"fmt"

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
	return ledger{game: board.GameFrom(position, board.Rules{PlayOn: start.GetPlayOn()}), mirror: position.Quad()}, nil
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
			err = l.repeat(entry.GetEvent())
		}
		if err != nil {
			return nil, damage(i+1, err)
		}
		l.last = entry
	}
	if fen := l.fen(); fen != l.committed().GetFen() {
		return nil, damage(len(entries), fmt.Errorf("the moves lead to %s, not to %s", fen, l.committed().GetFen()))
	}
	return &l, nil
}

// repeat makes the change that an event tells of.
func (l *ledger) repeat(event *boarddv1.GameEvent) error {
	switch event.GetKind() {
	case boarddv1.EventKind_EVENT_KIND_MOVED, boarddv1.EventKind_EVENT_KIND_REPLACED:
		a, err := l.recall(event.GetMove())
		if err == nil {
			_, err = l.play(&a)
		}
		return err
	case boarddv1.EventKind_EVENT_KIND_UNDONE:
		_, err := l.undo(event.GetPlies())
		return err
	case boarddv1.EventKind_EVENT_KIND_REDONE:
		err := l.checkRedo(event.GetPlies())
		for n := event.GetPlies(); n > 0 && err == nil; n-- {
			err = l.redo()
		}
		return err
	case boarddv1.EventKind_EVENT_KIND_RESIGNED:
		return l.resign(boarddv1.Color_COLOR_WHITE + boarddv1.Color_COLOR_BLACK - event.GetGame().GetWinner())
	case boarddv1.EventKind_EVENT_KIND_DRAW_CLAIMED:
		if event.GetGame().GetStatus() == boarddv1.Status_STATUS_FIFTY_MOVES {
			return l.claimDraw(boarddv1.Claim_CLAIM_FIFTY_MOVES)
		}
		return l.claimDraw(boarddv1.Claim_CLAIM_THREEFOLD_REPETITION)
	default:
		return fmt.Errorf("%v is not a change", event.GetKind())
	}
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
