package board

import "github.com/boardd/boardd/piece"

// Move is a legal move of some [Position]. It carries all it needs to give its
// own [Move.Delta]. Moves compare with ==.
//
// The zero Move is the null move, by which a score passes the turn. It is never
// legal, but [Position.Make] and [Position.After] take it where [Position.CanPass].
type Move struct{ bits uint32 }

// The layout of a Move, from the lowest bit: from (6), target (6), the moving
// piece (4), the captured piece (4), the promotion (3), and two flags. The
// target of a castling is the rook's square.
const (
	targetShift    = 6
	pieceShift     = 12
	capturedShift  = 16
	promotionShift = 20
	enPassantFlag  = 1 << 23
	castlingFlag   = 1 << 24
)

func newMove(from, target piece.Square, moving, captured piece.Piece) Move {
	return Move{uint32(from) | uint32(target)<<targetShift |
		uint32(moving)<<pieceShift | uint32(captured)<<capturedShift}
}

func (m Move) with(bits uint32) Move { return Move{m.bits | bits} }

func (m Move) promoting(k piece.Kind) Move { return m.with(uint32(k) << promotionShift) }

func (m Move) target() piece.Square { return piece.Square(m.bits >> targetShift & 63) }

// From returns the square the piece leaves. In castling that is the king's.
func (m Move) From() piece.Square { return piece.Square(m.bits & 63) }

// To returns the square the piece arrives on. In castling that is the king's,
// which in Chess960 may be the square it stands on.
func (m Move) To() piece.Square {
	if m.IsCastling() {
		king, _ := castledSquares(m.From(), m.target())
		return king
	}
	return m.target()
}

// Piece returns the piece that moves, as it was before any promotion.
func (m Move) Piece() piece.Piece { return piece.Piece(m.bits >> pieceShift & 15) }

// Captured returns the piece taken, or Blank.
func (m Move) Captured() piece.Piece { return piece.Piece(m.bits >> capturedShift & 15) }

// CapturedOn returns where the captured piece stood: To, except en passant.
func (m Move) CapturedOn() piece.Square {
	if m.IsEnPassant() {
		return piece.At(m.target().File(), m.From().Rank())
	}
	return m.To()
}

// Promotion returns what a pawn becomes, or None.
func (m Move) Promotion() piece.Kind { return piece.Kind(m.bits >> promotionShift & 7) }

// IsEnPassant reports whether the move captures en passant.
func (m Move) IsEnPassant() bool { return m.bits&enPassantFlag != 0 }

// IsCastling reports whether the move castles.
func (m Move) IsCastling() bool { return m.bits&castlingFlag != 0 }

// Rook returns where the rook of a castling starts and ends.
func (m Move) Rook() (from, to piece.Square) {
	_, to = castledSquares(m.From(), m.target())
	return m.target(), to
}

// castledSquares returns where a king and a rook stand after castling.
func castledSquares(king, rook piece.Square) (kingTo, rookTo piece.Square) {
	if rook > king {
		return piece.At(6, king.Rank()), piece.At(5, king.Rank())
	}
	return piece.At(2, king.Rank()), piece.At(3, king.Rank())
}

// Delta returns the difference that the move makes to the board. XOR it in to
// make the move, and again to take it back.
func (m Move) Delta() Quad {
	moving := m.Piece()
	lifted := QuadOf(m.From(), moving)
	switch {
	case m.bits < 1<<promotionShift:
		return lifted.Xor(QuadOf(m.target(), moving^m.Captured()))
	case m.IsCastling():
		rook := piece.Of(moving.Color(), piece.Rook)
		from, to := m.Rook()
		return lifted.Xor(QuadOf(m.To(), moving)).Xor(QuadOf(from, rook)).Xor(QuadOf(to, rook))
	case m.IsEnPassant():
		return lifted.Xor(QuadOf(m.target(), moving)).Xor(QuadOf(m.CapturedOn(), m.Captured()))
	default:
		return lifted.Xor(QuadOf(m.target(), piece.Of(moving.Color(), m.Promotion())^m.Captured()))
	}
}

// String returns the move's squares and promotion, such as "e7e8q". For other
// programs use [Position.UCI], which knows how Chess960 writes castling.
func (m Move) String() string { return m.coordinates(m.To()) }

func (m Move) coordinates(to piece.Square) string {
	if m == (Move{}) {
		return "0000"
	}
	text := squarePairs[(int(m.From())*64+int(to))*4:][:4]
	if k := m.Promotion(); k != piece.None {
		text += string(piece.Of(piece.Black, k).Letter())
	}
	return text
}

// squarePairs is "a1a1a1b1" and so on, for every two squares. A part of it is a move's text, with no allocation.
var squarePairs = func() string {
	text := make([]byte, 0, 64*64*4)
	for from := range piece.Square(64) {
		for to := range piece.Square(64) {
			text = append(append(text, from.String()...), to.String()...)
		}
	}
	return string(text)
}()
