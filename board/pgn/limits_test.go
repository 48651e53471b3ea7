package pgn

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

func TestEachLimit(t *testing.T) {
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		game  func(size int) string
		limit int
		want  error
	}{
		"comment":      {func(n int) string { return "1. e4 {" + repeat("x", n) + "} *" }, maxCommentBytes, errLongComment},
		"line comment": {func(n int) string { return "1. e4 ;" + repeat("x", n) + "\n*" }, maxCommentBytes, errLongComment},
		"tag":          {func(n int) string { return `[A "` + repeat("x", n-6) + "\"]\n*" }, maxTagBytes, errLongTag},
		"word":         {func(n int) string { return event + "1. e4" + repeat("!", n-2) + " *" }, maxWordBytes, errLongWord},
		"tags":         {func(n int) string { return repeat("[A \"\"]\n", n) + "*" }, maxTags, errManyTags},
		"depth":        {func(n int) string { return "1. e4" + repeat(" (1. d4", n) + repeat(")", n) + " *" }, maxDepth, errDeep},
		"game":         {func(n int) string { return "1. e4" + repeat(" ", n-6) + "*" }, maxGameBytes, errLongGame},
	} {
		t.Run(name, func(t *testing.T) {
			readOne(t, c.game(c.limit))
			for _, size := range []int{c.limit + 1, 5 * c.limit} {
				games, bad := readAll(t, strings.NewReader(c.game(size)+nextGame))
				if len(games) != 2 || len(bad) != 1 || !errors.Is(bad[0], c.want) || movetext(t, games[1]) != "1. d4 *" {
					t.Errorf("at size %d: got %d games and %v", size, len(games), bad)
				}
			}
		})
	}
}

// flood repeats a text, and notes the largest live heap while it is being read.
type flood struct {
	text       string
	sent, size int
	peak       uint64
}

func (f *flood) Read(into []byte) (int, error) {
	if f.sent >= f.size {
		return 0, io.EOF
	}
	n := copy(into, f.text[f.sent%len(f.text):])
	if (f.sent+n)>>22 != f.sent>>22 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		f.peak = max(f.peak, stats.HeapAlloc)
	}
	f.sent += n
	return n, nil
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	if testkit.Race {
		testkit.OnlyLong(t, "is slow under the race detector")
	}
	const size = 24 << 20
	long := strings.Repeat("x", 200)
	for name, c := range map[string]struct{ start, text string }{
		"games":           {"", event + "1. e4 {" + long + "} *\n"},
		"endless comment": {"1. e4 {", long},
		"endless tag":     {`[Event "`, long},
		"endless word":    {event, long},
		"endless game":    {"1. e4 ", "{" + long + "} "},
		"endless notes":   {"", "{" + long + "}\n"},
	} {
		for _, threads := range []int{1, 3} {
			input := &flood{text: strings.Repeat(c.text, 100), size: size}
			for _, err := range NewReader(io.MultiReader(strings.NewReader(c.start), input)).All(threads) {
				if bad := new(Error); err != nil && !errors.As(err, &bad) {
					t.Fatal(err)
				}
			}
			if input.sent < size || input.peak > size/2 {
				t.Errorf("%s on %d threads: read %d bytes and held %d", name, threads, input.sent, input.peak)
			}
		}
	}
}
