package board

import (
	"strings"

	"github.com/boardd/boardd/piece"
)

// Unicode draws the pieces with figurines and coordinates, White at the bottom.
func (q Quad) Unicode() string { return q.draw(piece.Piece.Symbol) }

// ASCII draws the pieces with FEN letters and coordinates, White at the bottom.
func (q Quad) ASCII() string { return q.draw(func(p piece.Piece) rune { return rune(p.Letter()) }) }

// Unicode draws the board with figurines, and says whose move it is.
func (p Position) Unicode() string { return p.quad.Unicode() + p.caption() }

// ASCII draws the board with FEN letters, and says whose move it is.
func (p Position) ASCII() string { return p.quad.ASCII() + p.caption() }

// String returns the position's FEN.
func (p Position) String() string { return p.FEN() }

func (q Quad) draw(glyph func(piece.Piece) rune) string {
	var text strings.Builder
	for rank := 7; rank >= 0; rank-- {
		text.WriteByte(byte('1' + rank))
		for file := range 8 {
			text.WriteByte(' ')
			text.WriteRune(glyph(q.At(piece.At(file, rank))))
		}
		text.WriteByte('\n')
	}
	text.WriteString("  a b c d e f g h\n")
	return text.String()
}

func (p *Position) caption() string {
	if p.InCheck() {
		return title(p.turn) + " to move, in check\n"
	}
	return title(p.turn) + " to move\n"
}

func title(c piece.Color) string { return [2]string{"White", "Black"}[c&1] }
