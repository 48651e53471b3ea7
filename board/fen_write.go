package board

import (
	"strconv"

	"github.com/boardd/boardd/piece"
)

// FEN returns the position in FEN, with X-FEN castling (KQkq, and a file only
// where that would be ambiguous) and an en passant square only where the
// capture is legal.
func (p Position) FEN() string { return p.fen(false) }

// ShredderFEN is [Position.FEN] with every castling right named by its rook's file.
func (p Position) ShredderFEN() string { return p.fen(true) }

// Placement returns the first field of a FEN: the pieces.
func (q Quad) Placement() string { return string(q.appendPlacement(make([]byte, 0, 72))) }

func (p *Position) fen(shredder bool) string {
	text := p.quad.appendPlacement(make([]byte, 0, 104))
	text = append(text, ' ', "wb"[p.turn], ' ')
	for _, c := range []piece.Color{piece.White, piece.Black} {
		for rooks := p.castling & p.quad.Side(c); rooks != 0; rooks.Clear(rooks.last()) {
			text = append(text, p.castlingLetter(c, rooks.last(), shredder))
		}
	}
	if p.castling == 0 {
		text = append(text, '-')
	}
	passed := "-"
	if s, ok := p.EnPassant(); ok {
		passed = s.String()
	}
	text = append(append(text, ' '), passed...)
	text = strconv.AppendUint(append(text, ' '), uint64(p.halfmove), 10)
	text = strconv.AppendUint(append(text, ' '), uint64(p.fullmove), 10)
	return string(text)
}

func (p *Position) castlingLetter(c piece.Color, rook piece.Square, shredder bool) byte {
	king, rooks := p.quad.king(c), p.homeRooks(c)
	switch {
	case !shredder && rook > king && rook == rooks.last():
		return "Kk"[c]
	case !shredder && rook < king && rook == rooks.first():
		return "Qq"[c]
	default:
		return "Aa"[c] + byte(rook.File())
	}
}

func (q Quad) appendPlacement(text []byte) []byte {
	for rank := 7; rank >= 0; rank-- {
		file := 0
		for rest := q.Occupied() & rankMask(rank); rest != 0; rest &= rest - 1 {
			s := rest.first()
			if s.File() > file {
				text = append(text, byte('0'+s.File()-file))
			}
			text = append(text, q.At(s).Letter())
			file = s.File() + 1
		}
		if file < 8 {
			text = append(text, byte('8'-file))
		}
		text = append(text, '/')
	}
	return text[:len(text)-1]
}
