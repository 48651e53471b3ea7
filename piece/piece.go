// Package piece names the things of chess (kinds, colours, squares) and gives
// each kind of piece its two closures: how it moves and how it captures.
//
// It knows no board. A closure answers from geometry alone and lists the
// squares passed over, so that whoever does know the board can look at them.
package piece

import "strings"

// Color is one of the two sides.
type Color uint8

// The two sides.
const (
	White Color = iota
	Black
)

// Other returns the opposing side.
func (c Color) Other() Color { return c ^ 1 }

// HomeRank returns the rank, from 0, on which the side's king starts.
func (c Color) HomeRank() int { return 7 * int(c) }

// Forward returns the direction of the side's pawns, in ranks: 1 or -1.
func (c Color) Forward() int { return 1 - 2*int(c) }

// String returns "white" or "black".
func (c Color) String() string {
	if c == White {
		return "white"
	}
	return "black"
}

// Kind is a piece without its colour.
type Kind uint8

// The kinds. Their three bits are the planes of the quad bitboard:
// pawn-bishop-queen, knight-bishop-king and rook-queen-king.
const (
	None Kind = iota
	Pawn
	Knight
	Bishop
	Rook
	Queen
	King
)

var kindNames = [8]string{"none", "pawn", "knight", "bishop", "rook", "queen", "king", "unknown"}

// String returns the kind's English name, in lower case.
func (k Kind) String() string { return kindNames[min(k, 7)] }

// Letter returns the kind's upper-case letter, or '.' for None.
func (k Kind) Letter() byte { return Of(White, k).Letter() }

// IsPromotion reports whether a pawn may become this kind.
func (k Kind) IsPromotion() bool { return k >= Knight && k <= Queen }

// Piece is a kind and a colour in one nibble: the colour is the lowest bit.
type Piece uint8

// Blank is what an empty square holds.
const Blank Piece = 0

// Of returns the piece of that colour and kind. None gives Blank in either colour.
func Of(c Color, k Kind) Piece {
	if k == None {
		return Blank
	}
	return Piece(k)<<1 | Piece(c)
}

// Kind returns the piece's kind, None for Blank.
func (p Piece) Kind() Kind { return Kind(p >> 1) }

// Color returns the piece's side. It means nothing for Blank.
func (p Piece) Color() Color { return Color(p & 1) }

// String returns a name such as "white bishop", or "blank".
func (p Piece) String() string {
	if p == Blank {
		return "blank"
	}
	return p.Color().String() + " " + p.Kind().String()
}

const letters = ".?PpNnBbRrQqKk??"

var symbols = []rune("·?♙♟♘♞♗♝♖♜♕♛♔♚??")

// Letter returns the piece's FEN letter: upper case for White, '.' for Blank.
func (p Piece) Letter() byte { return letters[p&15] }

// Symbol returns the piece's Unicode figurine, or a middle dot for Blank.
func (p Piece) Symbol() rune { return symbols[p&15] }

// FromRune returns the piece that a FEN letter or a figurine stands for.
func FromRune(r rune) (Piece, bool) {
	for p := Of(White, Pawn); p <= Of(Black, King); p++ {
		if r == rune(p.Letter()) || r == p.Symbol() {
			return p, true
		}
	}
	return Blank, false
}

// ParseKind reads a kind's name or letter, in either case.
func ParseKind(text string) (Kind, bool) {
	for k := None; k <= King; k++ {
		if strings.EqualFold(text, k.String()) || strings.EqualFold(text, string(k.Letter())) {
			return k, true
		}
	}
	return None, false
}
