package state

import (
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Action is one ply's work for the squares: a legal move, an imported game's
// null move, or on a lab board any move or a replace.
type Action struct {
	board.Intent
	legal    board.Move // zero on a lab board
	moving   piece.Piece
	captured piece.Piece
	replaces bool // moving appears on To, from nowhere
	passes   bool // of moving, only the colour counts
	uci, san string
	timing   *timing // nil without clocks
}

// Leg is one piece's journey.
type Leg struct{ From, To piece.Square }

func legalAction(position board.Position, m board.Move) Action {
	return Action{
		Intent: m.Intent(), legal: m, moving: m.Piece(), captured: m.Captured(),
		uci: position.UCI(m), san: position.SAN(m),
	}
}

func passAction(side piece.Color) Action {
	return Action{moving: piece.Of(side, piece.King), passes: true, uci: NullMove, san: "--"}
}

// LabAction takes it on trust that a move will work. If not, the square crashes before it matters.
func (g *Game) LabAction(intent board.Intent) Action {
	a := Action{Intent: intent, moving: g.mirror.At(intent.From), captured: g.mirror.At(intent.To)}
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

// replacement returns the action that puts a piece on a square of a lab board.
func (g *Game) replacement(square string, kind boarddv1.Kind, color boarddv1.Color) (Action, error) {
	at, err := api.ParseSquare("square", square)
	if err != nil {
		return Action{}, err
	}
	p, err := api.ParsePiece(kind, color)
	text := string(p.Letter()) + "@" + at.String()
	return Action{Intent: board.Intent{From: at, To: at}, moving: p, captured: g.mirror.At(at), replaces: true, uci: text, san: text}, err
}

// Replaces reports whether the action is a lab board's replace, and so no move.
func (a *Action) Replaces() bool { return a.replaces }

// Passes reports whether the action is a null move, which concerns no square.
func (a *Action) Passes() bool { return a.passes }

// IsCastling reports whether a rook moves too. On a lab board none does.
func (a *Action) IsCastling() bool { return a.legal.IsCastling() }

// IsEnPassant reports whether the captured pawn stands beside the origin.
func (a *Action) IsEnPassant() bool { return a.legal.IsEnPassant() }

// Legs appends the journeys: two in castling, unless a piece stays put.
func (a *Action) Legs(legs []Leg) []Leg {
	if a.From != a.To {
		legs = append(legs, Leg{a.From, a.To})
	}
	if from, to := a.legal.Rook(); a.legal.IsCastling() && from != to {
		legs = append(legs, Leg{from, to})
	}
	return legs
}

// victim returns the square of the piece that is captured or replaced.
func (a *Action) victim() piece.Square {
	if a.legal.IsEnPassant() {
		return a.legal.CapturedOn()
	}
	return a.To
}

// Squares returns every square that the action writes.
func (a *Action) Squares() board.Bitboard {
	var squares board.Bitboard
	if !a.legal.IsCastling() && !a.passes {
		squares.Set(a.victim())
	}
	for _, l := range a.Legs(make([]Leg, 0, 2)) {
		squares |= board.BitboardOf(l.From, l.To)
	}
	return squares
}

// Delta returns what the action does to the mirror, and what undoes it.
func (a *Action) Delta() board.Quad {
	switch {
	case a.legal != board.Move{}, a.passes:
		return a.legal.Delta()
	case a.replaces:
		return board.QuadOf(a.To, a.captured^a.moving)
	case a.Promotion != piece.None:
		return board.QuadOf(a.From, a.moving).Xor(board.QuadOf(a.To, a.captured^piece.Of(a.moving.Color(), a.Promotion)))
	default:
		return board.QuadOf(a.From, a.moving).Xor(board.QuadOf(a.To, a.captured^a.moving))
	}
}
