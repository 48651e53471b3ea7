package board

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/boardd/boardd/piece"
)

// The text forms, which encoding/json uses too. Each reads back to an equal
// value, and that of a zero Position or Key is empty.

// MarshalText returns the pieces, as [Quad.Placement] does.
func (q Quad) MarshalText() ([]byte, error) { return q.appendPlacement(nil), nil }

// UnmarshalText is [ParsePlacement].
func (q *Quad) UnmarshalText(text []byte) error {
	read, err := ParsePlacement(string(text))
	if err == nil {
		*q = read
	}
	return err
}

// MarshalText returns the FEN, and in Chess960 the Shredder-FEN, which tells
// the two apart. One with no castling rights left reads back as standard chess.
func (p Position) MarshalText() ([]byte, error) {
	if p == (Position{}) {
		return nil, nil
	}
	return []byte(p.fen(p.chess960)), nil
}

// UnmarshalText is [ParseFEN], but castling rights that name files always mean Chess960.
func (p *Position) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*p = Position{}
		return nil
	}
	fields, _ := fenFields(string(text)) // parseFEN reports the same
	read, err := parseFEN(string(text), strings.ContainsAny(strings.ToLower(fields[2]), "abcdefgh"))
	if err == nil {
		*p = read
	}
	return err
}

// String returns the first four fields of the Shredder-FEN.
func (k Key) String() string {
	if k == (Key{}) {
		return ""
	}
	return strings.TrimSuffix(k.position.ShredderFEN(), " 0 0")
}

// MarshalText returns what [Key.String] does.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a FEN, with or without its counters.
func (k *Key) UnmarshalText(text []byte) error {
	var p Position
	err := p.UnmarshalText(text)
	if err == nil {
		*k = p.Key()
	}
	return err
}

// MarshalText returns all that the move holds, and so needs no position to read
// back. It is UCI with FEN's letters for the piece that moves, unless that is a
// pawn, and the piece taken: "e2e4", "ng8f6", "Bb5xnc6", "e5xpd6ep", "a7a8q".
// Castling is the king onto its rook, "Ke1xRh1", and the null move is "0000".
func (m Move) MarshalText() ([]byte, error) {
	if m == (Move{}) {
		return []byte(m.String()), nil
	}
	var text []byte
	if m.Piece().Kind() != piece.Pawn {
		text = append(text, m.Piece().Letter())
	}
	squares, met := m.coordinates(m.target()), m.Captured()
	if text = append(text, squares[:2]...); m.IsCastling() {
		met = piece.Of(m.Piece().Color(), piece.Rook)
	}
	if met != piece.Blank {
		text = append(text, 'x', met.Letter())
	}
	if text = append(text, squares[2:]...); m.IsEnPassant() {
		text = append(text, "ep"...)
	}
	return text, nil
}

var moveText = regexp.MustCompile(`^([NBRQKnbrqk]?)([a-h][1-8])(?:x([PNBRQpnbrq]))?([a-h][1-8])([nbrq]|ep)?$`)

// UnmarshalText reads what [Move.MarshalText] gives. Whether that is a move of
// some position is for [Position.IsLegal] to say; [Position.ParseMove] reads SAN and UCI.
func (m *Move) UnmarshalText(text []byte) error {
	if string(text) == (Move{}).String() {
		*m = Move{}
		return nil
	}
	parts := moveText.FindStringSubmatch(string(text))
	if parts == nil {
		return fmt.Errorf("cannot read %.20q as a move with its pieces, such as e2e4, ng8f6 or Bb5xnc6", text)
	}
	from, _ := piece.ParseSquare(parts[2])
	target, _ := piece.ParseSquare(parts[4])
	moving, met := pieceOfLetter(parts[1]), pieceOfLetter(parts[3])
	if moving == piece.Blank {
		if files, ranks := target.File()-from.File(), target.Rank()-from.Rank(); files*files+ranks*ranks > 4 || ranks == 0 {
			return fmt.Errorf("%q names no piece, and is no pawn's move", text)
		}
		if moving = piece.Of(piece.White, piece.Pawn); target < from {
			moving = piece.Of(piece.Black, piece.Pawn)
		}
	}
	switch read := newMove(from, target, moving, met); {
	case moving.Kind() == piece.King && met == piece.Of(moving.Color(), piece.Rook):
		*m = newMove(from, target, moving, piece.Blank).with(castlingFlag)
	case parts[5] == "ep":
		*m = read.with(enPassantFlag)
	default:
		*m = read.promoting(pieceOfLetter(parts[5]).Kind())
	}
	return nil
}

func pieceOfLetter(letter string) (p piece.Piece) {
	if letter != "" {
		p, _ = piece.FromRune(rune(letter[0]))
	}
	return p
}
