package board

import (
	"iter"

	"github.com/boardd/boardd/piece"
)

// Quad is a quad bitboard: four planes that together hold a nibble, a
// [piece.Piece], for each square. It may be a board or the difference between
// two boards.
//
// Under [Quad.Xor] quads are a commutative monoid with the zero Quad as its
// identity, and each is its own inverse. So the pieces of 64 squares fold into
// the board in whatever order they arrive.
type Quad struct {
	black Bitboard
	pbq   Bitboard // pawns, bishops, queens
	nbk   Bitboard // knights, bishops, kings
	rqk   Bitboard // rooks, queens, kings
}

// QuadOf returns the quad that holds one piece.
func QuadOf(s piece.Square, p piece.Piece) Quad {
	planes, b := &filled[p&15], bit(s)
	return Quad{planes.black & b, planes.pbq & b, planes.nbk & b, planes.rqk & b}
}

// filled has, for each nibble, the quad with that nibble on every square.
var filled = func() (quads [16]Quad) {
	for i := range quads {
		n := Bitboard(i)
		quads[i] = Quad{-(n & 1), -(n >> 1 & 1), -(n >> 2 & 1), -(n >> 3 & 1)}
	}
	return quads
}()

// Xor combines two quads.
func (q Quad) Xor(other Quad) Quad {
	return Quad{q.black ^ other.black, q.pbq ^ other.pbq, q.nbk ^ other.nbk, q.rqk ^ other.rqk}
}

// Planes returns the four planes: black; pawn-bishop-queen;
// knight-bishop-king; rook-queen-king.
func (q Quad) Planes() [4]Bitboard { return [4]Bitboard{q.black, q.pbq, q.nbk, q.rqk} }

// At returns the piece on a square.
func (q Quad) At(s piece.Square) piece.Piece {
	s &= 63
	return piece.Piece(q.black>>s&1 | q.pbq>>s&1<<1 | q.nbk>>s&1<<2 | q.rqk>>s&1<<3)
}

// With returns the quad with p on s, in place of whatever stood there.
func (q Quad) With(s piece.Square, p piece.Piece) Quad { return q.Xor(QuadOf(s, q.At(s)^p)) }

// Occupied returns the squares that hold a piece.
func (q Quad) Occupied() Bitboard { return q.pbq | q.nbk | q.rqk }

// Side returns the squares that hold one side's pieces.
func (q Quad) Side(c piece.Color) Bitboard {
	if c == piece.Black {
		return q.black
	}
	return q.Occupied() &^ q.black
}

// Kind returns the squares that hold one kind of piece, of either side.
func (q Quad) Kind(k piece.Kind) Bitboard {
	// A plane is taken as it is where the kind has that bit, else inverted.
	n := Bitboard(k)
	return (q.pbq ^ (n&1 - 1)) & (q.nbk ^ (n>>1&1 - 1)) & (q.rqk ^ (n>>2&1 - 1))
}

// Pieces yields every piece with its square, from a1 to h8.
func (q Quad) Pieces() iter.Seq2[piece.Square, piece.Piece] {
	return func(yield func(piece.Square, piece.Piece) bool) {
		for s := range q.Occupied().Squares() {
			if !yield(s, q.At(s)) {
				return
			}
		}
	}
}

func (q Quad) pawns() Bitboard   { return q.pbq &^ (q.nbk | q.rqk) }
func (q Quad) knights() Bitboard { return q.nbk &^ (q.pbq | q.rqk) }
func (q Quad) kings() Bitboard   { return q.nbk & q.rqk }

// diagonal is the bishops and queens; straight is the rooks and queens.
func (q Quad) diagonal() Bitboard { return q.pbq & (q.nbk | q.rqk) }
func (q Quad) straight() Bitboard { return q.rqk &^ q.nbk }

func (q Quad) king(c piece.Color) piece.Square { return (q.kings() & q.Side(c)).first() }
