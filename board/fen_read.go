package board

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/boardd/boardd/piece"
)

const (
	maxFENBytes = 1024
	maxCounter  = 1_000_000
)

// FENError says why a text is not a position.
type FENError struct{ Cause string }

func (e *FENError) Error() string { return "invalid FEN: " + e.Cause }

func badFEN(format string, args ...any) error { return &FENError{fmt.Sprintf(format, args...)} }

// ParseFEN reads a position in FEN, X-FEN or Shredder-FEN.
//
// It forgives stray spaces and missing trailing fields, and drops castling
// rights and en passant squares that the pieces make impossible. It refuses a
// side without exactly one king, a pawn on an end rank and a waiting side in
// check, with a [*FENError].
//
// KQkq are read as standard chess. Rights that name a rook's file and need
// Chess960 make it a Chess960 position.
func ParseFEN(text string) (Position, error) { return parseFEN(text, false) }

// ParseChess960FEN is [ParseFEN] for a Chess960 position, where K and Q stand
// for the outermost rook on each side of the king.
func ParseChess960FEN(text string) (Position, error) { return parseFEN(text, true) }

// ParsePlacement reads only the pieces of a FEN, and takes any arrangement.
func ParsePlacement(text string) (Quad, error) {
	fields, err := fenFields(text)
	if err != nil {
		return Quad{}, err
	}
	return parsePlacement(fields[0])
}

func parseFEN(text string, chess960 bool) (Position, error) {
	fields, err := fenFields(text)
	if err != nil {
		return Position{}, err
	}
	p := Position{state: state{chess960: chess960}}
	if p.quad, err = parsePlacement(fields[0]); err != nil {
		return Position{}, err
	}
	for i, read := range []func(string) error{p.readTurn, p.readCastling, p.readEnPassant, p.readHalfmove, p.readFullmove} {
		if err := read(fields[i+1]); err != nil {
			return Position{}, err
		}
	}
	if err := p.validate(); err != nil {
		return Position{}, err
	}
	return p, nil
}

// fenFields returns all six fields, with defaults for those left off the end.
func fenFields(text string) ([6]string, error) {
	fields := [6]string{"", "w", "-", "-", "0", "1"}
	if len(text) > maxFENBytes {
		return fields, badFEN("it is %d bytes long, and the limit is %d", len(text), maxFENBytes)
	}
	// Underscores stand for spaces in the addresses of analysis boards.
	text = strings.ReplaceAll(strings.Map(plainRune, text), "_", " ")
	text = strings.Join(strings.Fields(strings.Trim(text, ` "'`)), " ")
	for strings.Count(text, "/") == 7 && (strings.Contains(text, " /") || strings.Contains(text, "/ ")) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, " /", "/"), "/ ", "/")
	}
	given := strings.Fields(text)
	if len(given) == 0 {
		return fields, badFEN("it is empty")
	}
	if len(given) > len(fields) {
		return fields, badFEN("it has %d fields, and a FEN has at most six", len(given))
	}
	copy(fields[:], given)
	return fields, nil
}

// plainRune undoes what word processors and web pages do to pasted text.
func plainRune(r rune) rune {
	switch {
	case r > ' ' && r < unicode.MaxASCII:
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Pd, r) || r == '−':
		return '-'
	case unicode.In(r, unicode.Pi, unicode.Pf):
		return '"'
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector): // byte order marks and other invisibles
		return -1
	default:
		return r
	}
}

func parsePlacement(field string) (Quad, error) {
	rows := strings.Split(strings.TrimSuffix(field, "/"), "/")
	if len(rows) != 8 {
		return Quad{}, badFEN("the board needs 8 ranks parted by slashes, and has %d", len(rows))
	}
	var q Quad
	for i, row := range rows {
		file, rank := 0, 7-i
		for _, r := range row {
			if r >= '1' && r <= '8' {
				file += int(r - '0')
				continue
			}
			p, ok := piece.FromRune(r)
			if !ok {
				return Quad{}, badFEN("%q on rank %d is neither a piece nor a count of 1 to 8", r, rank+1)
			}
			q = q.With(piece.At(file&7, rank), p)
			file++
		}
		if file != 8 {
			return Quad{}, badFEN("rank %d has %d squares, not 8", rank+1, file)
		}
	}
	return q, nil
}

func (p *Position) readTurn(field string) error {
	switch strings.ToLower(field) {
	case "w":
		p.turn = piece.White
	case "b":
		p.turn = piece.Black
	default:
		return badFEN("the side to move must be w or b, not %.20q", field)
	}
	return nil
}

func (p *Position) readCastling(field string) error {
	for _, r := range strings.ReplaceAll(field, "-", "") {
		c := piece.White
		if unicode.IsLower(r) {
			c = piece.Black
		}
		switch letter := unicode.ToLower(r); {
		case r > unicode.MaxASCII || !strings.ContainsRune("kqabcdefgh", letter):
			return badFEN("castling rights are KQkq, rook files or -, not %.20q", field)
		case p.quad.kings()&p.quad.Side(c)&rankMask(c.HomeRank()) != 0:
			p.grantCastling(c, letter)
		}
	}
	return nil
}

// grantCastling gives the right that a letter names, if a rook is there to have it.
func (p *Position) grantCastling(c piece.Color, letter rune) {
	king := p.quad.king(c)
	rooks := p.homeRooks(c)
	standard := rooks & (fileA | fileH)
	if king.File() != 4 {
		standard = 0
	}
	var rook piece.Square
	switch {
	case letter != 'k' && letter != 'q':
		rook = piece.At(int(letter-'a'), c.HomeRank())
		p.chess960 = p.chess960 || (rooks &^ standard).Test(rook)
	case letter == 'k' && rooks.last() > king:
		rook = rooks.last()
	case letter == 'q' && rooks.first() < king:
		rook = rooks.first()
	default:
		return
	}
	if !p.chess960 {
		rooks = standard
	}
	if rooks.Test(rook) && p.castling&wing(king, rook > king) == 0 {
		p.castling.Set(rook)
	}
}

func (p *Position) homeRooks(c piece.Color) Bitboard {
	return p.quad.Kind(piece.Rook) & p.quad.Side(c) & rankMask(c.HomeRank())
}

// wing returns the squares of the king's rank on one side of it.
func wing(king piece.Square, kingside bool) Bitboard {
	west := bit(king) - 1
	if kingside {
		return rankMask(king.Rank()) &^ west &^ bit(king)
	}
	return rankMask(king.Rank()) & west
}

func (p *Position) readEnPassant(field string) error {
	if field == "-" {
		return nil
	}
	s, err := piece.ParseSquare(field)
	if err != nil {
		return badFEN("the en passant field must be a square or -, not %.20q", field)
	}
	them := p.turn.Other()
	if s.Rank() != them.HomeRank()+2*them.Forward() {
		return nil
	}
	start, end := piece.At(s.File(), s.Rank()-them.Forward()), piece.At(s.File(), s.Rank()+them.Forward())
	if p.At(start) == piece.Blank && p.At(s) == piece.Blank && p.At(end) == piece.Of(them, piece.Pawn) {
		p.offerEnPassant(s)
	}
	return nil
}

func (p *Position) readHalfmove(field string) (err error) {
	p.halfmove, err = parseCounter("halfmove clock", field)
	return err
}

func (p *Position) readFullmove(field string) (err error) {
	p.fullmove, err = parseCounter("move number", field)
	p.fullmove = max(p.fullmove, 1)
	return err
}

func parseCounter(name, field string) (uint32, error) {
	if field == "-" {
		return 0, nil
	}
	n, err := strconv.ParseUint(field, 10, 32)
	if err != nil || n > maxCounter {
		return 0, badFEN("the %s must be a number from 0 to %d, not %.20q", name, maxCounter, field)
	}
	return uint32(n), nil
}

func (p *Position) validate() error {
	for _, c := range []piece.Color{piece.White, piece.Black} {
		switch kings := (p.quad.kings() & p.quad.Side(c)).Count(); {
		case kings == 0:
			return badFEN("there is no %v king", c)
		case kings > 1:
			return badFEN("there are %d %v kings", kings, c)
		}
	}
	if stray := p.quad.pawns() & endRanks; stray != 0 {
		return badFEN("there is a pawn on %v, and no pawn can stand on an end rank", stray.first())
	}
	waiting := p.turn.Other()
	if checkers := p.quad.Attackers(p.quad.king(waiting), p.turn); checkers != 0 {
		return badFEN("it is %s's move, but the %v king is in check from %s", title(p.turn), waiting, p.name(checkers))
	}
	return nil
}
