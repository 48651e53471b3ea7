package board

import "github.com/boardd/boardd/piece"

// UCI writes a legal move for an engine: "e2e4", "e7e8q". Castling is "e1g1"
// in standard chess, and the king onto its rook, "e1h1", in Chess960.
func (p Position) UCI(m Move) string {
	if p.chess960 {
		return m.coordinates(m.target())
	}
	return m.String()
}

// SAN writes a legal move in standard algebraic notation: "Nbd2", "exd8=Q+", "O-O".
// The null move is "--".
func (p Position) SAN(m Move) string {
	text := make([]byte, 0, 8)
	switch {
	case m == Move{}:
		return "--"
	case m.IsCastling() && m.target() > m.From():
		text = append(text, "O-O"...)
	case m.IsCastling():
		text = append(text, "O-O-O"...)
	default:
		text = p.appendOrigin(text, m)
		if m.Captured() != piece.Blank {
			text = append(text, 'x')
		}
		text = append(text, m.To().String()...)
		if m.Promotion() != piece.None {
			text = append(text, '=', m.Promotion().Letter())
		}
	}
	switch next := p.After(m); {
	case !next.InCheck():
	case next.CountMoves() == 0:
		text = append(text, '#')
	default:
		text = append(text, '+')
	}
	return string(text)
}

// appendOrigin names the piece, and as much of its square as tells it from its twins.
func (p *Position) appendOrigin(text []byte, m Move) []byte {
	kind, from := m.Piece().Kind(), m.From()
	file, rank := from.String()[0], from.String()[1]
	if kind == piece.Pawn {
		if m.Captured() != piece.Blank {
			text = append(text, file)
		}
		return text
	}
	text = append(text, kind.Letter())
	twins := Attacks(m.Piece(), m.To(), p.quad.Occupied()) & p.quad.Kind(kind) & p.quad.Side(p.turn) &^ bit(from)
	if twins != 0 {
		twins = p.legalOrigins(twins, m.To())
	}
	switch {
	case twins == 0:
		return text
	case twins&(fileA<<from.File()) == 0:
		return append(text, file)
	case twins&rankMask(from.Rank()) == 0:
		return append(text, rank)
	default:
		return append(text, file, rank)
	}
}

// legalOrigins returns the squares among from whose piece can legally go to a
// square, other than by castling.
func (p *Position) legalOrigins(from Bitboard, to piece.Square) Bitboard {
	var room [16]Move
	var origins Bitboard
	for _, m := range p.appendMoves(room[:0], from, bit(to)) {
		if !m.IsCastling() {
			origins.Set(m.From())
		}
	}
	return origins
}
