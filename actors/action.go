package actors

import (
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// action is one ply's work for the squares: a legal move, or on a lab board
// any move or a replace.
type action struct {
	board.Intent
	legal    board.Move // zero on a lab board
	moving   piece.Piece
	captured piece.Piece
	replaces bool // moving appears on To, from nowhere
	uci, san string
	timing   *timing // nil without clocks
}

// leg is one piece's journey.
type leg struct{ from, to piece.Square }

func legalAction(position board.Position, m board.Move) action {
	return action{
		Intent: m.Intent(), legal: m, moving: m.Piece(), captured: m.Captured(),
		uci: position.UCI(m), san: position.SAN(m),
	}
}

// labAction assumes that the move will work. If not, the square crashes before it matters.
func labAction(quad board.Quad, intent board.Intent) action {
	a := action{Intent: intent, moving: quad.At(intent.From), captured: quad.At(intent.To)}
	a.uci, a.san = intent.From.String()+intent.To.String(), intent.From.String()+"-"+intent.To.String()
	if a.captured != piece.Blank {
		a.san = intent.From.String() + "x" + intent.To.String()
	}
	if kind := a.moving.Kind(); kind != piece.Pawn {
		a.san = string(kind.Letter()) + a.san
	}
	if intent.Promotion != piece.None {
		a.uci += string(piece.Of(piece.Black, intent.Promotion).Letter())
		a.san += "=" + string(intent.Promotion.Letter())
	}
	return a
}

func replaceAction(quad board.Quad, at piece.Square, p piece.Piece) action {
	text := string(p.Letter()) + "@" + at.String()
	return action{Intent: board.Intent{From: at, To: at}, moving: p, captured: quad.At(at), replaces: true, uci: text, san: text}
}

// legs appends the journeys: two in castling, unless a piece stays put.
func (a *action) legs(legs []leg) []leg {
	if a.From != a.To {
		legs = append(legs, leg{a.From, a.To})
	}
	if from, to := a.legal.Rook(); a.legal.IsCastling() && from != to {
		legs = append(legs, leg{from, to})
	}
	return legs
}

// victim returns the square of the piece that is captured or replaced.
func (a *action) victim() piece.Square {
	if a.legal.IsEnPassant() {
		return a.legal.CapturedOn()
	}
	return a.To
}

// squares returns every square that the action writes.
func (a *action) squares() board.Bitboard {
	var squares board.Bitboard
	if !a.legal.IsCastling() {
		squares.Set(a.victim())
	}
	for _, l := range a.legs(make([]leg, 0, 2)) {
		squares |= board.BitboardOf(l.from, l.to)
	}
	return squares
}

// delta returns what the action does to the mirror, and what undoes it.
func (a *action) delta() board.Quad {
	switch {
	case a.legal != board.Move{}:
		return a.legal.Delta()
	case a.replaces:
		return board.QuadOf(a.To, a.captured^a.moving)
	case a.Promotion != piece.None:
		return board.QuadOf(a.From, a.moving).Xor(board.QuadOf(a.To, a.captured^piece.Of(a.moving.Color(), a.Promotion)))
	default:
		return board.QuadOf(a.From, a.moving).Xor(board.QuadOf(a.To, a.captured^a.moving))
	}
}
