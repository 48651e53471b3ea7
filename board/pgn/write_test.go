package pgn

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/boardd/boardd/board"
)

func TestMain(m *testing.M) {
	// A default that -rapid.seed on the command line still overrides.
	if err := flag.Set("rapid.seed", "6"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestExportFormat(t *testing.T) {
	game := readOne(t, `[ECO "?"][white "A"][Variant "fischerandom"][PlyCount "9"]`+shuffled+
		"1. O-O {A comment of some length is broken at spaces, so that no line is too long.} e5 2. e4! (2. d4) O-O 0-1")
	const want = `[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "A"]
[Black "?"]
[Result "0-1"]
[Variant "Chess960"]
[SetUp "1"]
[FEN "nbbqrkrn/pppppppp/8/8/8/8/PPPPPPPP/NBBQRKRN w KQkq - 0 1"]
[ECO "?"]
[PlyCount "4"]

1. O-O {A comment of some length is broken at spaces, so that no line is too
long.} 1... e5 2. e4 $1 (2. d4) 2... O-O 0-1

`
	if got := stable(t, game); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheMainLineCanBeCutAndExtended(t *testing.T) {
	game := readOne(t, `[Result "1-0"] {intro} 1. e4 {best} e5 (1... c5) 2. Nf3 1-0`)
	game.Moves, game.Result = game.Moves[:2], "*"
	game.Moves = append(game.Moves, plies(t, game.Final(), "f4 exf4")...)
	if got := movetext(t, game); got != "{intro} 1. e4 {best} 1... e5 (1... c5) 2. f4 exf4 *" {
		t.Errorf("got %s", got)
	}
}

func TestWriteRefusesWhatCouldNotBeRead(t *testing.T) {
	deep := plies(t, standardStart, "e4")
	for range maxDepth + 1 {
		deep = []Ply{{Move: deep[0].Move, Variations: [][]Ply{deep}}}
	}
	for want, game := range map[string]*Game{
		"1. e7e5 is not legal": {Moves: plies(t, standardStart, "e4 e5")[1:]},
		"a null move cannot":   {Moves: append(plies(t, standardStart, "e4 f5 Qh5+"), Ply{})},
		"a result is":          {Result: "1-0\n[Event"},
		errDeep.Error():        {Moves: deep},
		errLongTag.Error():     {Tags: Tags{{"A", strings.Repeat(`"`, maxTagBytes/2)}}},
		errManyTags.Error():    {Tags: make(Tags, maxTags)},
		errLongComment.Error(): {Comments: []string{strings.Repeat("x", maxCommentBytes+9)}},
		errLongGame.Error():    {Comments: slices.Repeat([]string{strings.Repeat("x", 1024)}, 1024)},
	} {
		var text bytes.Buffer
		if err := Write(&text, game); err == nil || !strings.Contains(err.Error(), want) || text.Len() > 0 {
			t.Errorf("want %q, got %v after %d bytes", want, err, text.Len())
		}
	}
}

func TestTextStaysInItsPlace(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		`"`, `\`, "]", "[", "{", "}", "(", ")", ";", "%", " ", " ", "\n", "\r", "\x00", "\xff", "\ufeff", "\u2028", "é",
		"FEN", "Result", ` [Event "x"] `, " 1-0 ", " 1. d4 ",
	})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 40), func(parts []string) string { return strings.Join(parts, "") })
	comments := rapid.SliceOfN(text, 0, 3)
	line := plies(t, board.StartPosition(), "e4 e5")
	rapid.Check(t, func(r *rapid.T) {
		game := &Game{Comments: comments.Draw(r, "intro"), Moves: slices.Clone(line)}
		game.Tags = Tags{{"White", text.Draw(r, "white")}, {"X" + text.Draw(r, "name"), text.Draw(r, "value")}}
		for i := range game.Moves {
			game.Moves[i].Before, game.Moves[i].After = comments.Draw(r, "before"), comments.Draw(r, "after")
		}
		export := stable(t, game)
		if again := readOne(t, export); len(again.Tags) != 8 || len(again.Moves) != 2 || again.Result != "*" {
			r.Fatalf("text broke out in\n%s", export)
		}
		if _, moves, _ := strings.Cut(export, "\n\n"); strings.Contains(moves, "\n%") || strings.Contains(moves, "\n[") {
			r.Fatalf("a comment passes for an escape or a tag in\n%s", export)
		}
	})
}
