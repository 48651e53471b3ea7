package board

import (
	"iter"
	"math/bits"

	"github.com/boardd/boardd/piece"
)

// Bitboard is a set of squares, one bit each, with a1 as the lowest.
type Bitboard uint64

const (
	fileA        Bitboard = 0x0101010101010101
	fileH                 = fileA << 7
	rank1        Bitboard = 0xff
	rank8                 = rank1 << 56
	endRanks              = rank1 | rank8
	lightSquares Bitboard = 0x55aa55aa55aa55aa
)

// BitboardOf returns the set of the given squares.
func BitboardOf(squares ...piece.Square) Bitboard {
	var b Bitboard
	for _, s := range squares {
		b.Set(s)
	}
	return b
}

func bit(s piece.Square) Bitboard { return 1 << (s & 63) }

func rankMask(rank int) Bitboard { return rank1 << (8 * rank & 63) }

// Set adds a square.
func (b *Bitboard) Set(s piece.Square) { *b |= bit(s) }

// Clear removes a square.
func (b *Bitboard) Clear(s piece.Square) { *b &^= bit(s) }

// Test reports whether a square is in the set.
func (b Bitboard) Test(s piece.Square) bool { return b&bit(s) != 0 }

// Count returns the number of squares in the set.
func (b Bitboard) Count() int { return bits.OnesCount64(uint64(b)) }

// Squares yields the squares from a1 to h8.
func (b Bitboard) Squares() iter.Seq[piece.Square] {
	return func(yield func(piece.Square) bool) {
		for rest := b; rest != 0 && yield(rest.first()); rest &= rest - 1 {
		}
	}
}

// first and last need a set that is not empty. Their mask spares the table
// lookups that follow a bounds check.
func (b Bitboard) first() piece.Square { return piece.Square(bits.TrailingZeros64(uint64(b)) & 63) }
func (b Bitboard) last() piece.Square  { return piece.Square((bits.Len64(uint64(b)) - 1) & 63) }

func (b Bitboard) several() bool { return b&(b-1) != 0 }

// shift moves every square by n. Callers mask out what would leave the board.
func (b Bitboard) shift(n int) Bitboard { return Bitboard(bits.RotateLeft64(uint64(b), n)) }
