package search

import (
	"bytes"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainLetters gives a plain spelling for the letters that Unicode does not split into a base and an accent.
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
		case r == 'ʼ' || !unicode.IsLetter(r) && !unicode.IsDigit(r): // Unicode classes that apostrophe as a letter.
			inWord = false
		default:
			if !inWord {
				folded, inWord = append(folded, ' '), true
			}
			plain, ok := plainLetters[r]
			if ok {
				folded = append(folded, plain...)
			} else {
				folded = append(folded, string(r)...)
			}
		}
	}
	return folded
}

// nameQuery is a name that somebody looks for, in the form that foldName gives it.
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
	if bytes.Contains(name, q.text) || countWordsWithPrefix(name, q.joined) > 0 {
		return true
	}
	if len(q.words) < 2 {
		return false
	}
	for _, word := range q.words {
		// The query "P Polgar" needs a name with two words that begin with P.
		needed := 0
		for _, other := range q.words {
			if bytes.HasPrefix(other, word) {
				needed++
			}
		}
		if countWordsWithPrefix(name, word) < needed {
			return false
		}
	}
	return true
}

// countWordsWithPrefix counts the words of a folded name that begin with a prefix.
// The prefix may run on into later words, so that "okelly" finds O'Kelly.
func countWordsWithPrefix(name, prefix []byte) (count int) {
	for start := 1; start < len(name); start++ {
		if name[start] != prefix[0] || name[start-1] != ' ' {
			continue
		}
		rest := prefix
		for i := start; i < len(name) && (name[i] == rest[0] || name[i] == ' '); i++ {
			if name[i] != ' ' {
				rest = rest[1:]
				if len(rest) == 0 {
					count++
					break
				}
			}
		}
	}
	return count
}
