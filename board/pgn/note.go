package pgn

import (
	"errors"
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
		case kind == wordToken && looksLikeMove(rest[:size]):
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

func looksLikeMove(word string) bool {
	move, _ := cutGlyphs(word)
	_, err := standardStart.ReadIntent(move)
	var unreadable *board.NotationError
	return !errors.As(err, &unreadable)
}
