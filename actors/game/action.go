package game

import (
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// Action is what one ply does to the squares. Nearly always it is a legal move.
// On a lab board it is any move, or a piece that is put on a square.
type Action struct {
	board.Intent
	Moving   piece.Piece
	Captured piece.Piece

	// A lab board's actions have none of these.
	Legal    board.Move
	UCI, SAN string       // the move as the Universal Chess Interface writes it (g1f3), and in standard algebraic notation (Nf3)
	Effect   board.Effect // such as check or checkmate; it is known once the move is played

	Replaces bool // The piece appears on To, and comes from nowhere.
	Passes   bool // It is a null move, so only the colour of Moving counts.
}

// NullMove is how a written game says that a side has passed, or that its move is not known.
const NullMove = "0000"

// LegalAction returns the action for a legal move of a position.
func LegalAction(position board.Position, m board.Move) Action {
	return Action{Intent: m.Intent(), Moving: m.Piece(), Captured: m.Captured(), Legal: m, UCI: position.UCI(m), SAN: position.SAN(m)}
}

// LabAction takes it on trust that a move on a lab board will work. If it does not, the origin crashes.
func (g *Game) LabAction(intent board.Intent) Action {
	return Action{Intent: intent, Moving: g.mirror.At(intent.From), Captured: g.mirror.At(intent.To)}
}

// Put puts a piece on a square of a lab board, as one ply.
func (g *Game) Put(at piece.Square, p piece.Piece) error {
	if !g.IsLab() {
		return refuse("LAB_ONLY", "only on a lab board may a piece be put on a square")
	}
	return g.Play(Action{Intent: board.Intent{From: at, To: at}, Moving: p, Captured: g.mirror.At(at), Replaces: true})
}

// Pass makes a null move.
func (g *Game) Pass() error {
	chess, err := g.unfinished()
	if err != nil {
		return err
	}
	return g.Play(Action{Moving: piece.Of(chess.Position().Turn(), piece.King), UCI: NullMove, SAN: "--", Passes: true})
}

// Leg is one piece's journey.
type Leg struct{ From, To piece.Square }

// Legs returns the journeys of an action. Castling has two, unless the king or
// the rook stays where it is, as it may in Chess960.
func (a *Action) Legs() []Leg { return a.appendLegs(make([]Leg, 0, 2)) }

// appendLegs is apart from Legs so that the compiler can keep the slice off the heap.
func (a *Action) appendLegs(legs []Leg) []Leg {
	if a.From != a.To {
		legs = append(legs, Leg{a.From, a.To})
	}
	from, to := a.Legal.Rook()
	if a.Legal.IsCastling() && from != to {
		legs = append(legs, Leg{from, to})
	}
	return legs
}

// victim returns the square of the piece that is captured or replaced.
func (a *Action) victim() piece.Square {
	if a.Legal.IsEnPassant() {
		return a.Legal.CapturedOn()
	}
	return a.To
}

// Squares returns every square that the action writes.
func (a *Action) Squares() board.Bitboard {
	var squares board.Bitboard
	if !a.Legal.IsCastling() && !a.Passes {
		squares.Set(a.victim())
	}
	for _, leg := range a.Legs() {
		squares |= board.BitboardOf(leg.From, leg.To)
	}
	return squares
}

// Delta returns the difference that the action makes to the mirror. XOR with it makes the action, and also undoes it.
func (a *Action) Delta() board.Quad {
	switch {
	case a.Legal != board.Move{}, a.Passes:
		return a.Legal.Delta()
	case a.Replaces:
		return board.QuadOf(a.To, a.Captured^a.Moving)
	case a.Promotion != piece.None:
		return board.QuadOf(a.From, a.Moving).Xor(board.QuadOf(a.To, a.Captured^piece.Of(a.Moving.Color(), a.Promotion)))
	default:
		return board.QuadOf(a.From, a.Moving).Xor(board.QuadOf(a.To, a.Captured^a.Moving))
	}
}
