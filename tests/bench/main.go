// Command bench measures the tables in docs/performance.md. From the top of the checkout:
//
//	go run ./tests/bench
//
// It needs Stockfish, pgn-extract, a file of tournament games, 8 GiB of memory and an idle machine.
// The part paxos needs spin and gcc, and with -only paxos nothing else is needed.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	"github.com/boardd/boardd/internal/bench"
	"github.com/boardd/boardd/internal/heap"
)

var (
	gamesFile = flag.String("pgn", "../shared/pgn/twic1599_100k.pgn", "the tournament games")
	rounds    = flag.Int("rounds", 5, "how many times each ratio is taken")
	span      = flag.Duration("span", 3*time.Second, "how long each load runs")
	only      = flag.String("only", "", "the parts to run, such as perft,grpc; empty for all")
	earlier   = flag.String("earlier", "", "an earlier boardd, to compare moves, searches and exports with")
	profile   = flag.String("cpuprofile", "", "profile this process into a file")

	scratch, boardd string
	scripts         []bench.Script
)

// Memory comes first, while the process has not yet grown for anything else.
var parts = []struct {
	name string
	run  func()
}{
	{"memory", measureMemory}, {"perft", measurePerft}, {"pgn", measurePGN}, {"dispatch", measureDispatchers},
	{"length", measureLength}, {"grpc", measureGRPC}, {"peer", measurePeer}, {"watchers", measureWatchers},
	{"resident", measureResident}, {"cluster", measureCluster}, {"join", measureJoin}, {"archive", measureArchive},
	{"crowd", measureCrowd}, {"paxos", measurePaxos}, {"tracing", measureTracing}, {"earlier", measureEarlier},
	{"finished", measureFinished},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	heap.Pace() // as in a server
	scratch = must(os.MkdirTemp("", "boardd-bench"))
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder
	if *only != "paxos" {
		prepareChess()
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Println("| work | boardd | against | ratio |\n| --- | --- | --- | --- |")
	for _, part := range parts {
		if *only == "" || slices.Contains(strings.Split(*only, ","), part.name) {
			part.run()
		}
	}
}

func prepareChess() {
	boardd = build(".", "./cmd/boardd")
	for game, err := range pgn.NewReader(must(os.Open(*gamesFile))).All(1) {
		if err == nil && len(game.Moves) > 0 && game.Start == board.StartPosition() {
			scripts = append(scripts, bench.FromPGN(game))
		}
	}
}

// check panics, and does not exit, so that servers are stopped and folders removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func build(folder, pkg string) string {
	binary := filepath.Join(scratch, filepath.Base(filepath.Join(folder, pkg)))
	cmd := exec.Command("go", "build", "-o", binary, pkg)
	cmd.Dir, cmd.Stderr = folder, os.Stderr
	check(cmd.Run())
	return binary
}

func program(name string) string {
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return must(exec.LookPath("/usr/games/" + name))
}

// series is one figure, taken once in each round.
type series []float64

func (s series) median() float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }

// sample takes several figures in turn, round after round, so that all meet the same machine.
func sample(measures ...func() float64) []series {
	all := make([]series, len(measures))
	for range *rounds {
		for i, measure := range measures {
			all[i] = append(all[i], measure())
		}
	}
	return all
}

// row prints two medians, and the median of the rounds' ratios.
func row(work, format string, ours series, peer string, theirs series) {
	var ratios series
	for i := range ours {
		ratios = append(ratios, ours[i]/theirs[i])
	}
	fmt.Printf("| %s | "+format+" | %s: "+format+" | %.2f |\n", work, ours.median(), peer, theirs.median(), ratios.median())
}
