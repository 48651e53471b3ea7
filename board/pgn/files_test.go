package pgn

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// The cases are model-written; python-chess 1.11.2 computed what they expect.
//
//go:embed testdata/cases.json
var casesJSON []byte

// sample is a file with each game's final position, or "" for a bad game.
type sample struct {
	ID, PGN, Encoding string
	Expect            struct{ Games []string }
}

func ownSamples(t testing.TB) (samples []sample) {
	t.Helper()
	if err := json.Unmarshal(casesJSON, &samples); err != nil || len(samples) == 0 {
		t.Fatalf("reading %d cases: %v", len(samples), err)
	}
	return samples
}

func publicSamples(t testing.TB) (samples []sample) {
	t.Helper()
	var files map[string][]string
	if err := json.Unmarshal(testkit.Shared(t, "pgn/final-fens.json"), &files); err != nil || len(files) == 0 {
		t.Fatalf("reading %d files' positions: %v", len(files), err)
	}
	for name, fens := range files {
		file := sample{ID: name, PGN: string(testkit.Shared(t, "pgn/"+name))}
		file.Expect.Games = fens
		samples = append(samples, file)
	}
	return samples
}

func eachSample(t *testing.T, check func(t *testing.T, games []*Game, want []string)) {
	for name, samples := range map[string]func(testing.TB) []sample{"own": ownSamples, "public": publicSamples} {
		t.Run(name, func(t *testing.T) {
			for _, s := range samples(t) {
				t.Run(s.ID, func(t *testing.T) {
					games, _ := readAll(t, strings.NewReader(encoded(t, s.Encoding, s.PGN)))
					check(t, games, s.Expect.Games)
				})
			}
		})
	}
}

func TestSamplesGiveTheirPositionsAndExportStably(t *testing.T) {
	eachSample(t, func(t *testing.T, games []*Game, want []string) {
		got := make([]string, len(games))
		for i, game := range games {
			if game == nil {
				continue
			}
			got[i] = game.Final().FEN()
			_, moves, _ := strings.Cut(stable(t, game), "\n\n")
			for line := range strings.SplitSeq(moves, "\n") {
				if len(line) > maxColumns {
					t.Errorf("this line is too long: %s", line)
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	})
}

func TestPGNExtractReadsOurExports(t *testing.T) {
	program := testkit.Program(t, "pgn-extract")
	check := func(t *testing.T, games []*Game, _ []string) {
		games = slices.DeleteFunc(games, func(game *Game) bool { return game == nil })
		var export, complaints bytes.Buffer
		for _, game := range games {
			export.WriteString(written(t, game))
		}
		path := filepath.Join(t.TempDir(), "export.pgn")
		if err := os.WriteFile(path, export.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), program, "-s", "--quiet", "--allownullmoves", path)
		command.Stderr = &complaints
		output, err := command.Output()
		if err != nil || complaints.Len() > 0 {
			t.Fatalf("%v: %s\non\n%.2000s", err, &complaints, &export)
		}
		theirs, bad := readAll(t, bytes.NewReader(output))
		if len(bad) > 0 || !slices.EqualFunc(theirs, games, func(a, b *Game) bool { return a.Final() == b.Final() }) {
			t.Errorf("of %d games it gave back %d, not all the same: %v", len(games), len(theirs), bad)
		}
	}
	eachSample(t, check)
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			games, _ := readAll(t, strings.NewReader(form.text))
			check(t, games, nil)
		})
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	var file strings.Builder
	for file.Len() < 5*batchBytes {
		for _, s := range ownSamples(t) {
			file.WriteString(s.PGN + "\n")
		}
	}
	gzipped := packed(t, "gzip", file.String())
	collect := func(threads, most int) (outcomes []outcome) {
		for game, err := range NewReader(strings.NewReader(gzipped[:len(gzipped)-4])).All(threads) {
			if outcomes = append(outcomes, outcome{game, err}); len(outcomes) == most {
				break
			}
		}
		return outcomes
	}
	want := collect(1, -1)
	if last := want[len(want)-1].err; !errors.Is(last, io.ErrUnexpectedEOF) {
		t.Fatalf("the cut file ends in %v", last)
	}
	if !reflect.DeepEqual(collect(3, -1), want) || !reflect.DeepEqual(collect(3, 5), want[:5]) {
		t.Error("three threads read other games than one does")
	}
}

func FuzzReader(f *testing.F) {
	for _, s := range ownSamples(f) {
		f.Add(s.PGN)
	}
	for _, form := range forms {
		f.Add(form.text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for game, err := range NewReader(strings.NewReader(text)).All(1) {
			if err != nil {
				continue
			}
			// Escapes and added tags can take a game that was just within a limit past it.
			if err := Write(io.Discard, game); err == nil || !strings.Contains(err.Error(), "the limit of") {
				stable(t, game)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"twic1599_100k.pgn", "lichess_db_100k.pgn"} {
		b.Run(name, func(b *testing.B) {
			file, plies := bytes.Repeat(testkit.Shared(b, "pgn/"+name), 10), 0
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				for game, err := range NewReader(bytes.NewReader(file)).All(1) {
					if err != nil {
						b.Fatal(err)
					}
					plies += len(game.Moves)
				}
			}
			b.ReportMetric(float64(plies)/b.Elapsed().Seconds(), "plies/s")
		})
	}
}
