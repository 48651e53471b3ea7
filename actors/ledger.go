package actors

import (
	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// ledger is a game as plain data: the mirror of the 64 squares, and the past.
//
// Nothing that a ledger points to ever changes, so a copy is independent of
// its original. The coordinator works on a copy, and a rollback is dropping it.
type ledger struct {
	game                     board.Game // nil on a lab board
	mirror                   board.Quad
	histories                histories
	past                     *ply // the latest first
	future                   *ply // the next to redo first
	clocks                   clocks
	drawOffer, takebackOffer boarddv1.Color
	first, last              *journalv1.Entry
}

// histories holds each square's history. It is kept by file, and a file is
// copied when it is written, so that a copy of a ledger is small.
type histories [8]*[8]*actorv1.History

func (h *histories) at(s piece.Square) *actorv1.History {
	if file := h[s.File()]; file != nil {
		return file[s.Rank()]
	}
	return nil
}

// swap gives a square a history, and returns the one that it had.
func (h *histories) swap(s piece.Square, history *actorv1.History) (old *actorv1.History) {
	if old = h.at(s); old != history {
		var file [8]*actorv1.History
		if shared := h[s.File()]; shared != nil {
			file = *shared
		}
		file[s.Rank()], h[s.File()] = history, &file
	}
	return old
}

const nobody = boarddv1.Color_COLOR_UNSPECIFIED

// ply is an action in a stack of them.
type ply struct {
	action
	lost  *actorv1.History // of the piece captured or replaced
	rest  *ply
	depth uint32
}

func (p *ply) len() uint32 {
	if p == nil {
		return 0
	}
	return p.depth
}

func (p *ply) push(a *action, lost *actorv1.History) *ply { return &ply{*a, lost, p, p.len() + 1} }

func (l *ledger) isLab() bool { return l.game == nil }

// committed returns the game as of the last journal entry.
func (l *ledger) committed() *boarddv1.Game { return l.last.GetEvent().GetGame() }

// unfinished returns the game as the one type that takes moves.
func (l *ledger) unfinished() (board.Unfinished, error) {
	switch game := l.game.(type) {
	case board.Unfinished:
		return game, nil
	case board.Finished:
		return nil, refusal(codes.FailedPrecondition, "GAME_OVER", "the game is over: %v", game.Outcome())
	default:
		return nil, refusal(codes.FailedPrecondition, "NO_REFEREE", "a lab board has no players and no result")
	}
}

// read works out which squares a written move means.
func (l *ledger) read(text string) (board.Intent, error) {
	read := board.ParseCoordinates
	if !l.isLab() {
		game, err := l.unfinished()
		if err != nil {
			return board.Intent{}, err
		}
		read = game.Position().ReadIntent
	}
	intent, err := read(text)
	if err != nil {
		return intent, moveError(coordinatorName, err)
	}
	return intent, nil
}

// judge checks what no square can know.
func (l *ledger) judge(intent board.Intent) (action, error) {
	if l.isLab() {
		return labAction(l.mirror, intent), nil
	}
	game, err := l.unfinished()
	if err != nil {
		return action{}, err
	}
	m, err := game.Position().Judge(intent)
	if err != nil {
		return action{}, moveError(coordinatorName, err)
	}
	return legalAction(game.Position(), m), nil
}

// play records an action that judge has passed.
func (l *ledger) play(a *action) (effect board.Effect, err error) {
	if game, ok := l.game.(board.Unfinished); ok {
		if l.game, effect, err = game.Play(a.legal); err != nil {
			return effect, err
		}
	}
	l.advance(a)
	l.future = nil
	return effect, nil
}

func (l *ledger) checkRedo(plies uint32) error {
	if plies > l.future.len() {
		return refusal(codes.FailedPrecondition, "NOTHING_TO_REDO", "cannot redo %s: the game has %s undone", countPlies(plies), countPlies(l.future.len()))
	}
	return nil
}

// redo records the next undone action again, once checkRedo has passed.
func (l *ledger) redo() (err error) {
	if game, ok := l.game.(board.Unfinished); ok {
		if l.game, err = game.Redo(1); err != nil {
			return err
		}
	}
	l.advance(&l.future.action)
	l.future = l.future.rest
	return nil
}

// advance lifts every travelling piece before it sets one down, since a
// castling king and rook may swap.
func (l *ledger) advance(a *action) {
	var lost *actorv1.History
	if a.captured != piece.Blank {
		lost = l.histories.swap(a.victim(), nil)
	}
	var carried [2]*actorv1.History
	legs := a.legs(make([]leg, 0, 2))
	for i, leg := range legs {
		carried[i] = &actorv1.History{
			From: uint32(leg.from), To: uint32(leg.to), Captured: uint32(a.captured), Earlier: l.histories.swap(leg.from, nil),
		}
	}
	for i, leg := range legs {
		l.histories.swap(leg.to, carried[i])
	}
	l.mirror = l.mirror.Xor(a.delta())
	l.past = l.past.push(a, lost)
	if a.timing != nil {
		l.clocks.left = a.timing.after
	}
	_, over := l.game.(board.Finished)
	if l.takebackOffer = nobody; over || l.drawOffer != viewColor(a.moving.Color()) {
		l.drawOffer = nobody // moving is a way to decline
	}
}

// retreat is the inverse of advance.
func (l *ledger) retreat() {
	a := &l.past.action
	var carried [2]*actorv1.History
	legs := a.legs(make([]leg, 0, 2))
	for i, leg := range legs {
		carried[i] = l.histories.swap(leg.to, nil).GetEarlier()
	}
	for i, leg := range legs {
		l.histories.swap(leg.from, carried[i])
	}
	if a.captured != piece.Blank {
		l.histories.swap(a.victim(), l.past.lost)
	}
	l.mirror = l.mirror.Xor(a.delta())
	l.past, l.future = l.past.rest, l.future.push(a, nil)
	if a.timing != nil {
		l.clocks.left = a.timing.before
	}
	l.drawOffer, l.takebackOffer = nobody, nobody
}

// undo takes plies back, and returns the squares that they wrote.
func (l *ledger) undo(plies uint32) (written board.Bitboard, err error) {
	if plies > l.past.len() {
		return 0, refusal(codes.FailedPrecondition, "NOTHING_TO_UNDO", "cannot undo %s: the game has %s", countPlies(plies), countPlies(l.past.len()))
	}
	if game, ok := l.game.(board.Begun); ok {
		if l.game, err = game.Undo(int(plies)); err != nil {
			return 0, err
		}
	}
	for range plies {
		written |= l.past.squares()
		l.retreat()
	}
	if l.committed().GetSeated() {
		l.future = nil // the players agreed to take it back, and neither may redo it
	}
	return written, nil
}
