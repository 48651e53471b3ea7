package pgn

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/boardd/boardd/board"
)

// readAll returns the games in order, with nil in the place of each bad one.
func readAll(t testing.TB, input io.Reader) (games []*Game, bad []*Error) {
	t.Helper()
	for game, err := range NewReader(input).All(1) {
		if fault := new(Error); errors.As(err, &fault) {
			bad = append(bad, fault)
		} else if err != nil {
			t.Fatal(err)
		}
		games = append(games, game)
	}
	return games, bad
}

func readOne(t testing.TB, text string) *Game {
	t.Helper()
	games, bad := readAll(t, strings.NewReader(text))
	if len(games) != 1 || len(bad) != 0 {
		t.Fatalf("want one good game, got %d games and %v from %.300q", len(games), bad, text)
	}
	return games[0]
}

func written(t testing.TB, game *Game) string {
	t.Helper()
	var text bytes.Buffer
	if err := Write(&text, game); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// stable writes a game, and checks that the text reads back to itself.
func stable(t testing.TB, game *Game) string {
	t.Helper()
	text := written(t, game)
	again := readOne(t, text)
	if second := written(t, again); second != text || again.Final() != game.Final() {
		t.Fatalf("wrote\n%s\nand then\n%s", text, second)
	}
	return text
}

// movetext returns a game's moves as they are written, on one line.
func movetext(t testing.TB, game *Game) string {
	t.Helper()
	_, moves, _ := strings.Cut(stable(t, game), "\n\n")
	return oneLine(moves)
}

// summary has a line for each game: its moves, or where and why it is bad.
func summary(t testing.TB, input io.Reader) string {
	t.Helper()
	var lines []string
	games, bad := readAll(t, input)
	for _, game := range games {
		if game == nil {
			lines, bad = append(lines, fmt.Sprint(bad[0])), bad[1:]
		} else {
			lines = append(lines, movetext(t, game))
		}
	}
	return strings.Join(lines, "\n")
}

func plies(t testing.TB, position board.Position, moves string) (line []Ply) {
	t.Helper()
	for text := range strings.FieldsSeq(moves) {
		move, err := position.ParseMove(text)
		if err != nil {
			t.Fatal(err)
		}
		line = append(line, Ply{Move: move})
		position.Make(move)
	}
	return line
}
