package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainLetters are those whose accent Unicode cannot take off.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'þ': "th", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'ħ': "h", 'ı': "i", 'ə': "a", 'ς': "σ",
}

// foldName returns a name's words without case or accents, each after one space.
// Summaries store this, so a change to it needs a migration.
func foldName(name string) (folded []byte) {
	inWord := false
	for _, r := range strings.ToLower(norm.NFKD.String(strings.ToLower(name))) {
		switch {
		case unicode.IsMark(r):
		case r == 'ʼ' || !unicode.IsLetter(r) && !unicode.IsDigit(r): // the first is an apostrophe, though classed as a letter
			inWord = false
		default:
			if !inWord {
				folded, inWord = append(folded, ' '), true
			}
			if plain, ok := plainLetters[r]; ok {
				folded = append(folded, plain...)
			} else {
				folded = append(folded, string(r)...)
			}
		}
	}
	return folded
}

// nameQuery is a name that somebody looks for, folded.
type nameQuery struct {
	text   []byte
	words  [][]byte
	joined []byte
}

func newNameQuery(text string) nameQuery {
	folded := bytes.TrimSpace(foldName(text))
	words := bytes.Fields(folded)
	return nameQuery{folded, words, bytes.Join(words, nil)}
}

// matches reports whether a folded name contains the query, or has a word that begins with each of its words.
func (q *nameQuery) matches(name []byte) bool {
	return bytes.Contains(name, q.text) || countBegun(name, q.joined) > 0 || len(q.words) > 1 && !slices.ContainsFunc(q.words, func(word []byte) bool {
		needed := 0 // "P Polgar" takes two words in P
		for _, other := range q.words {
			if bytes.HasPrefix(other, word) {
				needed++
			}
		}
		return countBegun(name, word) < needed
	})
}

// countBegun counts the words that begin with a prefix. It may run on into later words, so that "okelly" finds O'Kelly.
func countBegun(name, prefix []byte) (count int) {
	for start := 1; start < len(name); start++ {
		if name[start] != prefix[0] || name[start-1] != ' ' {
			continue
		}
		rest := prefix
		for i := start; i < len(name) && (name[i] == rest[0] || name[i] == ' '); i++ {
			if name[i] != ' ' {
				if rest = rest[1:]; len(rest) == 0 {
					count++
					break
				}
			}
		}
	}
	return count
}
