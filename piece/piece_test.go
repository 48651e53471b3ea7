package piece_test

import (
	"fmt"
	"testing"

	. "github.com/boardd/boardd/piece"
)

func ExamplePiece_Closures() {
	bishop := Of(White, Bishop).Closures()
	passed, yes := bishop.Move(C1, F4, Ordinary)
	fmt.Printf("%v %v\n", yes, passed.Squares())
	// Output: true [d2 e3]
}

func TestClosures(t *testing.T) {
	for _, c := range []struct {
		piece    Piece
		capture  bool
		from, to Square
		context  Context
		want     string
	}{
		{Of(Black, Bishop), true, H8, E5, Ordinary, "true [g7 f6]"},
		{Of(White, Bishop), false, F4, F5, Ordinary, "false []"},
		{Of(White, Rook), false, H1, A2, Ordinary, "false []"},
		{Of(White, Rook), false, D1, A1, Ordinary, "true [c1 b1]"},
		{Of(White, Queen), false, D4, D4, Ordinary, "false []"},
		{Of(White, Knight), false, G1, F3, Ordinary, "true []"},
		{Of(White, Knight), false, H1, B2, Ordinary, "false []"},
		{Of(White, Pawn), false, E2, E4, Ordinary, "true [e3]"},
		{Of(White, Pawn), false, E3, E5, Ordinary, "false []"},
		{Of(White, Pawn), true, E2, E3, Ordinary, "false []"},
		{Of(Black, Pawn), false, E7, E5, Ordinary, "true [e6]"},
		{Of(Black, Pawn), true, E7, D6, Ordinary, "true []"},
		{Of(Black, Pawn), true, E7, D8, Ordinary, "false []"},
		{Of(White, King), false, E1, G1, Ordinary, "false []"},
		{Of(White, King), false, E1, G1, Castling, "true [f1]"},
		{Of(White, King), true, E1, G1, Castling, "false []"},
		{Of(White, King), false, E1, F1, Castling, "false []"},
		{Of(White, King), false, G1, G1, Castling, "true []"},
		{Of(White, King), false, E8, G8, Castling, "false []"},
		{Of(Black, King), false, G8, C8, Castling, "true [f8 e8 d8]"},
		{Blank, false, E2, E3, Ordinary, "false []"},
	} {
		closure := c.piece.Closures().Move
		if c.capture {
			closure = c.piece.Closures().Capture
		}
		passed, yes := closure(c.from, c.to, c.context)
		if got := fmt.Sprintf("%v %v", yes, passed.Squares()); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestNamesReadBack(t *testing.T) {
	for s := A1; s <= H8; s++ {
		if got, err := ParseSquare(s.String()); err != nil || got != s {
			t.Errorf("ParseSquare(%q) = %v, %v", s, got, err)
		}
	}
	if got, err := ParseSquare(" E4 "); err != nil || got != E4 {
		t.Errorf("ParseSquare of upper case = %v, %v", got, err)
	}
	for _, text := range []string{"", "e", "e9", "i1", "e0", "4e", "e44", "é"} {
		if got, err := ParseSquare(text); err == nil {
			t.Errorf("ParseSquare(%q) = %v, want an error", text, got)
		}
	}
	for p := Of(White, Pawn); p <= Of(Black, King); p++ {
		byLetter, _ := FromRune(rune(p.Letter()))
		bySymbol, _ := FromRune(p.Symbol())
		byName, _ := ParseKind(p.Kind().String())
		if byLetter != p || bySymbol != p || byName != p.Kind() {
			t.Errorf("%v reads back as %v, %v and %v", p, byLetter, bySymbol, byName)
		}
	}
}
