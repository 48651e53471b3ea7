package testkit

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// The cases are model-written; python-chess 1.11.2 computed what they expect.
//
//go:embed moves.json
var moveCases []byte

// MoveCase is a few moves as people type them, with the right outcome.
type MoveCase struct {
	ID       string
	FEN      string // empty for the start position
	Chess960 bool
	Moves    []string
	Expect   struct {
		FEN       string
		Status    string
		Claimable []string
		Refused   *int // the move to refuse, from 1; 0 for the FEN
	}
}

// MoveCases returns the project's cases of typed moves.
func MoveCases(t testing.TB) []MoveCase {
	t.Helper()
	var cases []MoveCase
	if err := json.Unmarshal(moveCases, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("reading %d move cases: %v", len(cases), err)
	}
	return cases
}

// PerftCase is a Chess960 position with its published move counts.
type PerftCase struct {
	FEN   string
	Nodes map[int]uint64 // by depth
}

// PerftSuite reads a suite from ../shared/perft, or skips.
func PerftSuite(t testing.TB, name string) []PerftCase {
	t.Helper()
	var cases []PerftCase
	for line := range strings.Lines(string(Shared(t, "perft/"+name))) {
		var depth int
		var nodes uint64
		if fen, ok := strings.CutPrefix(line, "epd "); ok {
			cases = append(cases, PerftCase{strings.TrimSpace(fen), map[int]uint64{}})
		} else if _, err := fmt.Sscanf(line, "perft %d %d", &depth, &nodes); err == nil {
			cases[len(cases)-1].Nodes[depth] = nodes
		}
	}
	if len(cases) == 0 {
		t.Fatalf("%s holds no position", name)
	}
	return cases
}
