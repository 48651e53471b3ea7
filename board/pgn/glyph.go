package pgn

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// signs are the glyphs that people write in place of their numbers.
var signs = map[string]uint8{
	"!": 1, "?": 2, "!!": 3, "‼": 3, "??": 4, "⁇": 4, "!?": 5, "⁉": 5, "?!": 6, "⁈": 6, "□": 7,
	"=": 10, "∞": 13, "~": 13,
	"+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15,
	"+/-": 16, "±": 16, "-/+": 17, "∓": 17, "+-": 18, "-+": 19, "+--": 20, "--+": 21,
	"⨀": 22, "⟳": 32, "↑": 36, "→": 40, "=/∞": 44, "⇆": 132, "∆": 140, "Δ": 140, "⌓": 142,
}

const (
	longestSignBytes = len("=/∞")
	equalGlyph       = 10
	whiteEdgeGlyph   = 14
	noveltyGlyph     = 146
)

// cutGlyphs splits a word into a move, which may be missing, and its glyphs.
func cutGlyphs(word string) (move string, glyphs []uint8) {
	if number, ok := strings.CutPrefix(word, "$"); ok {
		if glyph, err := strconv.ParseUint(number, 10, 8); err == nil {
			return "", []uint8{uint8(glyph)}
		}
		return word, nil
	}
	if word == "N" || word == "TN" {
		return "", []uint8{noveltyGlyph}
	}
	move = strings.Map(plainDash, word)
	for size := longestSignBytes; size > 0; size-- {
		if glyph, ok := signs[move[max(len(move)-size, 0):]]; ok {
			move, glyphs = move[:max(len(move)-size, 0)], append(glyphs, glyph)
			size = longestSignBytes + 1
		}
	}
	slices.Reverse(glyphs)
	return move, glyphs
}

func plainDash(r rune) rune {
	if r > unicode.MaxASCII && (r == '−' || unicode.Is(unicode.Pd, r)) {
		return '-'
	}
	return r
}
