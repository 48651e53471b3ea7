package board

import "github.com/boardd/boardd/piece"

// slider finds one square's sliding attacks in a table: multiplying the
// blockers by a magic number gathers them into the index's top bits.
type slider struct {
	blockers Bitboard
	magic    uint64
	offset   uint32
	shift    uint8
}

var (
	knightAttacks, kingAttacks [64]Bitboard
	pawnAttacks                [2][64]Bitboard

	// The lines through a square on an empty board.
	bishopRays, rookRays [64]Bitboard
	// between holds the squares strictly between two that share a line.
	between [64][64]Bitboard

	// By colour, the king's file and the rook's: the squares that a castling
	// needs empty, and those that it needs unattacked.
	castlingWays [2][8][8]struct{ empty, safe Bitboard }

	bishopSliders, rookSliders [64]slider
	// Rounded up to a power of two, so that a mask replaces the bounds check.
	slidingAttacks [1 << 17]Bitboard
)

type direction struct{ files, ranks int }

var (
	diagonals = []direction{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}
	straights = []direction{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	leaps     = []direction{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}
)

func init() {
	const full = ^Bitboard(0)
	var offset uint32
	for s := piece.A1; s <= piece.H8; s++ {
		knightAttacks[s] = walk(s, leaps, full)
		kingAttacks[s] = walk(s, diagonals, full) | walk(s, straights, full)
		pawnAttacks[piece.White][s] = walk(s, []direction{{-1, 1}, {1, 1}}, full)
		pawnAttacks[piece.Black][s] = walk(s, []direction{{-1, -1}, {1, -1}}, full)
		bishopRays[s], rookRays[s] = walk(s, diagonals, 0), walk(s, straights, 0)
		offset = bishopSliders[s].fill(s, diagonals, bishopMagics[s], offset)
		offset = rookSliders[s].fill(s, straights, rookMagics[s], offset)
		for _, lines := range [][]direction{diagonals, straights} {
			for to := range walk(s, lines, 0).Squares() {
				between[s][to] = walk(s, lines, bit(to)) & walk(to, lines, bit(s))
			}
		}
	}
	for c := piece.White; c <= piece.Black; c++ {
		for king := range rankMask(c.HomeRank()).Squares() {
			for rook := range rankMask(c.HomeRank()).Squares() {
				kingTo, rookTo := castledSquares(king, rook)
				way := &castlingWays[c][king.File()][rook.File()]
				way.safe = between[king][kingTo] | bit(kingTo)
				way.empty = (way.safe | between[rook][rookTo] | bit(rookTo)) &^ BitboardOf(king, rook)
			}
		}
	}
}

// walk goes in each direction up to and including the first occupied square.
func walk(from piece.Square, directions []direction, occupied Bitboard) Bitboard {
	var reached Bitboard
	for _, d := range directions {
		file, rank := from.File()+d.files, from.Rank()+d.ranks
		for ; uint(file|rank) < 8; file, rank = file+d.files, rank+d.ranks {
			reached.Set(piece.At(file, rank))
			if occupied.Test(piece.At(file, rank)) {
				break
			}
		}
	}
	return reached
}

// fill writes the attacks for every set of blockers, and returns the next free offset.
func (t *slider) fill(s piece.Square, lines []direction, magic uint64, offset uint32) uint32 {
	// A piece at the end of a line hides nothing.
	edges := endRanks&^rankMask(s.Rank()) | (fileA|fileH)&^(fileA<<s.File())
	blockers := walk(s, lines, 0) &^ edges
	*t = slider{blockers, magic, offset, uint8(64 - blockers.Count())}
	for subset := blockers; ; subset = (subset - 1) & blockers {
		slidingAttacks[t.index(subset)] = walk(s, lines, subset)
		if subset == 0 {
			return offset + 1<<blockers.Count()
		}
	}
}

func (t *slider) index(occupied Bitboard) uint32 {
	hash := uint64(occupied&t.blockers) * t.magic >> (t.shift & 63)
	return (t.offset + uint32(hash)) % uint32(len(slidingAttacks))
}

func bishopAttacks(s piece.Square, occupied Bitboard) Bitboard {
	return slidingAttacks[bishopSliders[s&63].index(occupied)]
}

func rookAttacks(s piece.Square, occupied Bitboard) Bitboard {
	return slidingAttacks[rookSliders[s&63].index(occupied)]
}

// Attacks returns the squares that a piece on s attacks, up to and including
// the first occupied square of each line.
func Attacks(p piece.Piece, s piece.Square, occupied Bitboard) Bitboard {
	switch p.Kind() {
	case piece.Pawn:
		return pawnAttacks[p.Color()][s&63]
	case piece.Knight:
		return knightAttacks[s&63]
	case piece.Bishop:
		return bishopAttacks(s, occupied)
	case piece.Rook:
		return rookAttacks(s, occupied)
	case piece.Queen:
		return bishopAttacks(s, occupied) | rookAttacks(s, occupied)
	case piece.King:
		return kingAttacks[s&63]
	default:
		return 0
	}
}

// Attackers returns one side's pieces that attack a square.
func (q Quad) Attackers(s piece.Square, by piece.Color) Bitboard {
	return q.attackers(s, by, q.Occupied())
}

// attackers looks along lines as if exactly the given squares were occupied.
func (q Quad) attackers(s piece.Square, by piece.Color, occupied Bitboard) Bitboard {
	s &= 63
	return q.Side(by) & occupied & (pawnAttacks[by.Other()&1][s]&q.pawns() |
		knightAttacks[s]&q.knights() |
		kingAttacks[s]&q.kings() |
		bishopAttacks(s, occupied)&q.diagonal() |
		rookAttacks(s, occupied)&q.straight())
}
