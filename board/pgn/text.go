package pgn

import (
	"strings"
	"unicode"
)

// isBlank is what cannot stand inside a line of PGN as itself.
func isBlank(r rune) bool { return r == ' ' || unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }

// oneLine turns each run of spaces, line ends and control characters into one
// space. Where a comment's lines break is the writer's choice, and no part of it.
func oneLine(text string) string {
	text = strings.Trim(text, " ")
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' || text[i] == ' ' && text[i+1] == ' ' {
			return strings.Join(strings.FieldsFunc(text, isBlank), " ")
		}
	}
	return text
}

// PGN has no escape for a brace in a comment.
var braceReplacer = strings.NewReplacer("{", "(", "}", ")")

func safeComment(text string) string {
	return braceReplacer.Replace(oneLine(strings.ToValidUTF8(text, "\ufffd")))
}

func safeTagName(name string) string {
	if name == "" {
		return "_"
	}
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !isNameByte(byte(r)) {
			return '_'
		}
		return r
	}, name)
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func safeTagValue(value string) string {
	return escaper.Replace(strings.Map(func(r rune) rune {
		if isBlank(r) {
			return ' '
		}
		return r
	}, value))
}
