package pgn

import (
	"errors"
	"regexp"
	"strings"

	"github.com/boardd/boardd/board"
)

// A title may name an opening by its moves. This many are a game, whatever
// else their line says, and it is better refused than skipped.
const movesOfAGame = 6

// noteSize measures the title or note at the start of a line that is outside
// any game. It returns zero if the line starts a game that has no tags.
func noteSize(line string) int {
	var moves, words int
	numbered, rest := false, line
	for {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r == ',' || r == '\x1a' || isInvisible(r) })
		if rest == "" || startsTags(rest) {
			break
		}
		if rest[0] == ';' {
			rest = ""
			break
		}
		if rest[0] == '{' {
			_, rest, _ = strings.Cut(rest, "}")
			continue
		}
		kind, size := cutToken(rest)
		switch {
		case kind == numberToken && moves+words == 0:
			numbered = true
		case kind == wordToken && (looksLikeMove(rest[:size]) || numbered && inAnyCase.MatchString(rest[:size])):
			moves++
		case kind == wordToken:
			words++
		}
		if moves > 0 && numbered && words <= 1 || moves == movesOfAGame {
			return 0
		}
		rest = rest[size:]
	}
	if moves > words {
		return 0
	}
	return len(line) - len(rest)
}

// otherNotation is a move with another language's piece letter, or in descriptive notation.
var otherNotation = regexp.MustCompile(`^(\p{Lu}\p{Ll}?[a-h]?[1-8]?[x×:-]?[a-h][1-8]|[KQ]?(Kt|[PNBRQK])-[KQ]?(Kt|[NBRQK])[1-8])[+#]*$`)

// inAnyCase also takes the Cyrillic letters that look like the files a, c and e.
var inAnyCase = regexp.MustCompile(`(?i)^\p{L}[a-hасе]?[1-8]?[x×:\p{Pd}]?[a-hасе][1-8][+#]?$`)

// looksLikeMove also takes moves that will be refused, so that their game is not skipped.
func looksLikeMove(word string) bool {
	move, _ := cutGlyphs(word)
	_, err := standardStart.ReadIntent(move)
	var unreadable *board.NotationError
	return !errors.As(err, &unreadable) || otherNotation.MatchString(move)
}
