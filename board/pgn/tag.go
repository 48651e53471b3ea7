package pgn

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// cutTagName splits `[Name "value"]` into the name and what follows it. The
// name is empty if the text does not start like a tag.
func cutTagName(text string) (name, rest string) {
	text, ok := strings.CutPrefix(text, "[")
	text = skipBlanks(text)
	if !ok || text == "" || !isNameByte(text[0]) && text[0] < utf8.RuneSelf {
		return "", ""
	}
	end := 1
	for end < len(text) && text[end] > ' ' && text[end] != '"' && text[end] != '[' && text[end] != ']' &&
		(text[end] < utf8.RuneSelf || !strings.HasPrefix(text[end:], noBreakSpace)) {
		end++
	}
	return text[:end], skipBlanks(text[end:])
}

const noBreakSpace = "\u00a0"

func isNameByte(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' }

func skipBlanks(text string) string {
	for {
		switch {
		case text != "" && (text[0] == ' ' || text[0] == '\t'):
			text = text[1:]
		case strings.HasPrefix(text, noBreakSpace):
			text = text[len(noBreakSpace):]
		default:
			return text
		}
	}
}

// otherQuotes are what word processors, and some people, put around a value.
const otherQuotes = "“”„«»‘’'"

func startsQuotedTag(text string) bool {
	_, rest := cutTagName(text)
	first, _ := utf8.DecodeRuneInString(rest)
	return first == '"' || strings.ContainsRune(otherQuotes, first)
}

// startsTags tells a game's first tag from other text in square brackets.
func startsTags(text string) bool {
	name, rest := cutTagName(text)
	return startsQuotedTag(text) || isKeyTag(name) && !strings.HasPrefix(rest, "]")
}

// cutTag reads the tag that starts a line, and returns its size. A broken tag
// takes the whole line.
func cutTag(line string) (tag Tag, size int, err error) {
	name, rest := cutTagName(line)
	value, after, ok := cutTagValue(rest)
	if !ok {
		after = ""
	}
	switch size = len(line) - len(after); {
	case size > maxTagBytes:
		return Tag{}, size, errLongTag
	case !ok:
		return Tag{}, size, brokenTag(line)
	default:
		return Tag{name, value}, size, nil
	}
}

func brokenTag(line string) error {
	return fmt.Errorf(`cannot read %#.40q as a tag: write [Name "value"] on one line`, line)
}

func cutTagValue(text string) (value, after string, ok bool) {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		return cutQuoted(quoted)
	}
	value, after, ok = strings.Cut(text, "]")
	return strings.Trim(strings.TrimSpace(value), otherQuotes+`"`), after, ok
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// cutQuoted reads a value up to a quote and a bracket. Many programs escape
// nothing, so any other quote is part of the value, and `\"]` ends the value
// unless a proper end follows.
func cutQuoted(text string) (value, after string, ok bool) {
	escaped := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text):
			i, escaped = i+1, true
			if rest, closes := cutTagEnd(text[i:]); closes && !ok {
				value, after, ok = text[:i], rest, true
			}
		case text[i] == '"':
			rest, closes := cutTagEnd(text[i:])
			switch {
			case closes && escaped:
				return unescaper.Replace(text[:i]), rest, true
			case closes:
				return text[:i], rest, true
			case ok: // this quote opens the next tag's value
				return value, after, true
			}
		}
	}
	return value, after, ok
}

func cutTagEnd(text string) (after string, ok bool) {
	if text[0] != '"' {
		return "", false
	}
	return strings.CutPrefix(skipBlanks(text[1:]), "]")
}

// endsLikeTag reports whether a line that does not start like a tag is the remains of one.
func endsLikeTag(line string) bool {
	return strings.HasSuffix(strings.TrimSpace(line), `"]`) && !strings.Contains(line, "[")
}
