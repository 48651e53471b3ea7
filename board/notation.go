package board

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/boardd/boardd/piece"
)

const maxMoveBytes = 64

// NotationError says that a text is not a move in any position. A move that
// can be read but not played gives an [*IllegalMoveError] instead.
type NotationError struct{ Text string }

func (e *NotationError) Error() string {
	advice := "write SAN (e4, Nf3, O-O, e8=Q) or UCI (e2e4, e7e8q)"
	if foreignMove.MatchString(trimDecoration(strings.Map(moveRune, e.Text))) {
		advice = "piece letters are English (K, Q, R, B, N), and a pawn has none"
	}
	return fmt.Sprintf("cannot read %.20q as a move: %s", e.Text, advice)
}

// foreignMove is a move with any letter for the piece that moves, or that a pawn becomes.
var foreignMove = regexp.MustCompile(`^\p{L}\p{Ll}?[a-h]?[1-8]?[x:-]?[a-hA-H][1-8]$|[a-h][18][=(/]?\p{Lu}\)?$`)

// notation is what a written move says, before any position is consulted.
type notation struct {
	castle    int        // how many O's: 2, 3, or 0 for any other move
	kind      piece.Kind // None if no letter was written
	from      Bitboard   // the origins that the text leaves open
	to        piece.Square
	capture   bool
	promotion piece.Kind

	// A pawn's move may be another piece's in another language: Pf3 is the Dutch
	// knight's, and cc3 may be any piece's. It is read only where none of those could be meant.
	mayBeKnights, mayBeAnyones bool
}

// isInDoubt reports whether a piece could make the move, if its first letter stood for that piece.
func (n notation) isInDoubt(p *Position) bool {
	if !n.mayBeKnights && !n.mayBeAnyones {
		return false
	}
	for from := range p.quad.Attackers(n.to, p.turn).Squares() {
		if kind := p.quad.At(from).Kind(); kind == piece.Knight || n.mayBeAnyones && kind != piece.Pawn {
			return true
		}
	}
	return false
}

// exact reports whether the text gave the whole square of origin.
func (n notation) exact() bool { return !n.from.several() }

// ParseCoordinates reads a move that names both its squares ("c1f4", "c1-f4",
// "e7e8q"), which needs no position.
func ParseCoordinates(text string) (Intent, error) {
	n, ok := parseNotation(text)
	if !ok || n.castle != 0 || !n.exact() {
		return Intent{}, fmt.Errorf("cannot read %.20q as two squares, such as c1f4", text)
	}
	return Intent{From: n.from.first(), To: n.to, Promotion: n.promotion}, nil
}

// parseNotation takes the text apart from its end, where the one part that
// every move has, the target square, is found.
func parseNotation(text string) (n notation, ok bool) {
	if len(text) > maxMoveBytes {
		return n, false
	}
	if text == "O-O" { // nearly every game has two
		return notation{castle: 2}, true
	}
	figurine := strings.ContainsAny(text, "♙♟")
	text = trimDecoration(strings.Map(moveRune, text))
	if n.castle = countCastlingLetters(text); n.castle != 0 {
		return n, true
	}
	text, n.promotion = cutPromotion(text)
	if len(text) < 2 {
		return n, false
	}
	to, err := piece.ParseSquare(text[len(text)-2:])
	if err != nil {
		return n, false
	}
	n.to = to
	allCapitals := text[len(text)-2] < 'a'
	text = text[:len(text)-2]
	if last := len(text) - 1; last >= 0 && strings.IndexByte("xX:-", text[last]) >= 0 {
		text, n.capture = text[:last], text[last] != '-'
	}
	if hasForeignLetter(text, to, allCapitals) {
		return n, false
	}
	n.mayBeKnights = !figurine && text != "" && text[0]|0x20 == 'p' && len(text) < len("Pe2")
	n.mayBeAnyones = len(text) == 1 && text != "b" && int(text[0]-'a') == to.File()
	text, n.kind = cutKind(text, to, allCapitals)
	n.from, ok = parseOrigin(text)
	return n, ok
}

// moveRune drops spaces and turns figurines and typography into ASCII.
func moveRune(r rune) rune {
	switch r = plainRune(r); {
	case r == ' ':
		return -1
	case r <= unicode.MaxASCII:
		return r
	case r == '×':
		return 'x'
	case r == '…':
		return '.'
	}
	switch p, ok := piece.FromRune(r); {
	case !ok:
		return r
	case p.Kind() == piece.Pawn:
		return 'p'
	default:
		return rune(p.Kind().Letter())
	}
}

// trimDecoration removes a move number before the move, and the marks for
// check, quality and en passant after it.
func trimDecoration(text string) string {
	if rest := strings.TrimLeft(text, "0123456789"); strings.HasPrefix(rest, ".") {
		text = strings.TrimLeft(rest, ".")
	}
	const marks = "+#!?†‡"
	text = strings.TrimRight(text, marks)
	for _, suffix := range []string{"(e.p.)", "e.p.", "e.p", "(ep)", "ep"} {
		if cut := len(text) - len(suffix); cut > 0 && strings.EqualFold(text[cut:], suffix) {
			return strings.TrimRight(text[:cut], marks)
		}
	}
	return text
}

func countCastlingLetters(text string) int {
	count := len(text) - strings.Count(text, "-")
	if count < 2 || count > 3 || strings.Trim(text, "Oo0-") != "" || text[0] == '-' {
		return 0
	}
	return count
}

// cutPromotion removes "=Q", "Q", "q", "(Q)" or "/Q" from the end.
func cutPromotion(text string) (string, piece.Kind) {
	bare := strings.TrimSuffix(text, ")")
	if bare == "" {
		return text, piece.None
	}
	p, ok := piece.FromRune(rune(bare[len(bare)-1]))
	if !ok {
		return strings.TrimSuffix(text, "="), piece.None
	}
	return strings.TrimRight(bare[:len(bare)-1], "=(/"), p.Kind()
}

// hasForeignLetter looks at what stands before the target for a capital that
// would pass for a pawn's move, but is a piece in other languages: Cc3 or Dxe5.
func hasForeignLetter(text string, to piece.Square, allCapitals bool) bool {
	switch {
	case text == "":
		return false
	case text[0] == 'B' || text[0]-'A' >= 8:
		return false
	default: // in E2E4 and EXD5 the files are capitals too, but no pawn's move is written CC3
		return !allCapitals || len(text) == 1 && int(text[0]-'A') == to.File()
	}
}

// cutKind removes the piece's letter from the front. Only b is in doubt, being
// a file too: it is the bishop in upper case, or where no pawn could be meant.
func cutKind(text string, to piece.Square, allCapitals bool) (string, piece.Kind) {
	if text == "" {
		return text, piece.None
	}
	p, ok := piece.FromRune(rune(text[0]))
	isSquare := len(text) == 2 && unicode.IsDigit(rune(text[1]))
	switch {
	case !ok,
		text[0] == 'b' && isSquare,
		text[0] == 'B' && isSquare && allCapitals,
		text == "b" && (to.File() == 0 || to.File() == 2):
		return text, piece.None
	default:
		return text[1:], p.Kind()
	}
}

// parseOrigin reads a file, a rank, both or neither.
func parseOrigin(text string) (Bitboard, bool) {
	from := anywhere
	if text != "" && (text[0]|0x20)-'a' < 8 {
		from, text = fileA<<((text[0]|0x20)-'a'), text[1:]
	}
	if text != "" && text[0]-'1' < 8 {
		from, text = from&rankMask(int(text[0]-'1')), text[1:]
	}
	return from, text == ""
}
