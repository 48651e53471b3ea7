package board

import "github.com/boardd/boardd/piece"

// plainMove is a short cut for the SAN that fills game files: "e4", "exd5",
// "Nbd2", "Qxf7#". It looks back from the target for the piece that moves, and
// generates nothing. Whatever is not plainly one legal move it leaves to the
// general path, which also explains refusals.
func (p *Position) plainMove(text string) (Move, bool) {
	if last := len(text) - 1; last > 0 && (text[last] == '+' || text[last] == '#') {
		text = text[:last]
	}
	if len(text) < 2 {
		return Move{}, false
	}
	file, rank := text[len(text)-2]-'a', text[len(text)-1]-'1'
	if file > 7 || rank > 7 {
		return Move{}, false
	}
	to := piece.At(int(file), int(rank))
	kind, origins := p.plainOrigins(text[:len(text)-2], to)
	ours, occupied := p.quad.Side(p.turn), p.quad.Occupied()
	origins &= p.quad.Kind(kind) & ours
	for rest := origins; rest != 0; rest &= rest - 1 {
		if from := rest.first(); between[to&63][from]&occupied != 0 || p.exposesKing(from, to) {
			origins.Clear(from)
		}
	}
	if origins == 0 || origins.several() || ours.Test(to) {
		return Move{}, false
	}
	return newMove(origins.first(), to, piece.Of(p.turn, kind), p.quad.At(to)), true
}

var kindOfLetter = [256]piece.Kind{'N': piece.Knight, 'B': piece.Bishop, 'R': piece.Rook, 'Q': piece.Queen, 'K': piece.King}

// plainOrigins reads what stands before the target square. It returns the kind
// that moves, and the squares from which one could arrive if none blocks it.
func (p *Position) plainOrigins(prefix string, to piece.Square) (piece.Kind, Bitboard) {
	if prefix == "" || kindOfLetter[prefix[0]] == piece.None {
		return piece.Pawn, p.plainPawnOrigins(prefix, to)
	}
	kind, hint := kindOfLetter[prefix[0]], prefix[1:]
	if hint != "" && hint[len(hint)-1] == 'x' {
		hint = hint[:len(hint)-1]
	}
	from, ok := parseOrigin(hint)
	if !ok || !from.several() { // with both its squares named, a king's move may be a castling
		return kind, 0
	}
	to &= 63
	// Rays, not sliding attacks: those tables are too large to stay in the cache.
	reach := [8]Bitboard{
		piece.Knight: knightAttacks[to], piece.Bishop: bishopRays[to], piece.Rook: rookRays[to],
		piece.Queen: bishopRays[to] | rookRays[to], piece.King: kingAttacks[to],
	}
	return kind, from & reach[kind&7]
}

// plainPawnOrigins finds none for a promotion or a capture en passant.
func (p *Position) plainPawnOrigins(prefix string, to piece.Square) Bitboard {
	occupied, down := p.quad.Occupied(), -8*p.turn.Forward()
	switch {
	case endRanks.Test(to):
		return 0
	case prefix == "" && !occupied.Test(to):
		behind := bit(to).shift(down)
		return behind | (behind&^occupied).shift(down)&rankMask(p.turn.HomeRank()+p.turn.Forward())
	case len(prefix) == 2 && prefix[0]-'a' < 8 && prefix[1] == 'x' && occupied.Test(to):
		return pawnAttacks[p.turn.Other()&1][to&63] & (fileA << (prefix[0] - 'a'))
	default:
		return 0
	}
}

// exposesKing reports whether an ordinary move or capture leaves the mover in check.
func (p *Position) exposesKing(from, to piece.Square) bool {
	q := &p.quad
	king := q.king(p.turn)
	if king == from {
		king = to & 63
	}
	occupied, theirs := q.Occupied()&^bit(from)|bit(to), q.Side(p.turn.Other())&^bit(to)
	checkers := theirs & (pawnAttacks[p.turn&1][king]&q.pawns() | knightAttacks[king]&q.knights() | kingAttacks[king]&q.kings())
	checkers, _ = pins(king, theirs&(bishopRays[king]&q.diagonal()|rookRays[king]&q.straight()), occupied, checkers)
	return checkers != 0
}
