package main

import (
	"bufio"
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/perft"
)

// measurePerft times only the counting: Stockfish is started, and ready, beforehand.
func measurePerft() {
	engine := exec.Command(program("stockfish"))
	input, output := must(engine.StdinPipe()), bufio.NewScanner(must(engine.StdoutPipe()))
	check(engine.Start())
	defer func() { _, _ = input.Close(), engine.Wait() }()
	ask := func(command, answer string) string {
		for fmt.Fprintln(input, command); output.Scan() && !strings.HasPrefix(output.Text(), answer); {
		}
		return strings.TrimPrefix(output.Text(), answer)
	}
	for _, c := range []struct {
		name, fen string
		depth     int
		nodes     uint64
	}{
		{"start position", board.StartPosition().FEN(), 6, 119_060_324},
		{"Kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5, 193_690_690},
	} {
		position := must(board.ParseFEN(c.fen))
		ask("position fen "+c.fen+"\nisready", "readyok")
		rate := func(count func() any) func() float64 {
			return func() float64 {
				began := time.Now()
				if got := fmt.Sprint(count()); got != fmt.Sprint(c.nodes) {
					log.Panicf("%s has %d nodes, not %s", c.name, c.nodes, got)
				}
				return float64(c.nodes) / time.Since(began).Seconds() / 1e6
			}
		}
		rates := sample(
			rate(func() any { return position.Perft(c.depth) }),
			rate(func() any { return ask(fmt.Sprint("go perft ", c.depth), "Nodes searched: ") }),
			rate(func() any { return perft.Total(perft.Mirror(position, c.depth, 2)) }),
		)
		allocations := testing.AllocsPerRun(1, func() { position.Perft(c.depth) })
		row(fmt.Sprintf("perft, %s to depth %d, with %v allocations", c.name, c.depth, allocations), "%.0f M nodes/s", rates[0], "Stockfish", rates[1])
		row("the same on two threads", "%.0f M nodes/s", rates[2], "one thread", rates[0])
	}
}

// measurePGN times whole processes, and holds ours to one processor, its collector included.
func measurePGN() {
	const size = 50 << 20
	games := append(must(os.ReadFile(*gamesFile)), "\n\n"...)
	file := filepath.Join(scratch, "games.pgn")
	check(os.WriteFile(file, bytes.Repeat(games, size/len(games)+1), 0o600))
	var good, bad, plies int
	must(fmt.Sscanf(string(must(exec.Command(boardd, "pgn", "check", file).Output())), "games: %d good, %d bad; plies: %d", &good, &bad, &plies))
	rate := func(name string, args ...string) func() float64 {
		return func() float64 {
			cmd, began := exec.Command(name, args...), time.Now()
			cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
			check(cmd.Run())
			return float64(plies) / time.Since(began).Seconds() / 1e6
		}
	}
	rates := sample(rate(boardd, "pgn", "check", file), rate(program("pgn-extract"), "-s", "-r", file))
	row("`pgn check`, one thread", "%.1f M plies/s", rates[0], "`pgn-extract -s -r`", rates[1])
}
