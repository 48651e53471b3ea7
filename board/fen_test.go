package board

import (
	"errors"
	"strings"
	"testing"
)

const startFEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

var typedFENs = map[string]string{
	"  " + strings.ReplaceAll(startFEN, " ", " \t ") + "\r\n": startFEN,
	"\ufeff" + strings.ReplaceAll(startFEN, " ", "\u00a0"):    startFEN,
	"“" + strings.ReplaceAll(startFEN, "-", "–") + "”":        startFEN,
	strings.ReplaceAll(startFEN, " ", "_"):                    startFEN,
	strings.ReplaceAll(startFEN, "/", " / "):                  startFEN,
	strings.Replace(startFEN, " w KQkq - 0 1", "/ W qkQK", 1): startFEN,
	strings.Replace(startFEN, "KQkq - 0 1", "HAha - 0 0", 1):  startFEN,

	"4k3/8/8/8/8/8/8/R3K3":                "4k3/8/8/8/8/8/8/R3K3 w - - 0 1",
	"4k3/8/8/8/8/8/8/R3K3 b Q - 7":        "4k3/8/8/8/8/8/8/R3K3 b Q - 7 1",
	"r2k3r/8/8/8/8/8/8/1R2K2R w KQkq -":   "r2k3r/8/8/8/8/8/8/1R2K2R w K - 0 1",
	"r6r/4k3/8/8/8/8/8/4K3 w KQkq -":      "r6r/4k3/8/8/8/8/8/4K3 w - - 0 1",
	"4k3/8/8/8/8/8/8/1K3R1R w F -":        "4k3/8/8/8/8/8/8/1K3R1R w F - 0 1",
	"4k3/8/8/8/8/8/8/1K3R1R w HF -":       "4k3/8/8/8/8/8/8/1K3R1R w K - 0 1",
	"4k3/8/8/8/4P3/8/8/4K3 b - e3":        "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1",
	"4k3/8/8/8/3pP3/8/8/4K3 b - e3":       "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1",
	"4k3/8/8/8/3pN3/8/8/4K3 b - e3":       "4k3/8/8/8/3pN3/8/8/4K3 b - - 0 1",
	"4k3/8/8/8/3pP3/8/8/4K3 w - e3":       "4k3/8/8/8/3pP3/8/8/4K3 w - - 0 1",
	"8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 500": "8/8/8/8/k2pP2R/8/8/4K3 b - - 0 500",
}

func TestFENAsPeopleTypeIt(t *testing.T) {
	for typed, want := range typedFENs {
		if p, err := ParseFEN(typed); err != nil || p.FEN() != want {
			t.Errorf("%q: got %v, %v; want %s", typed, p, err, want)
		}
	}
}

func TestBadFENsNameTheCause(t *testing.T) {
	for fen, want := range map[string]string{
		" ":                                     "empty",
		"8/8/8 w":                               "has 3",
		"4k4/8/8/8/8/8/8/4K3 w":                 "rank 8 has 9 squares",
		"4k3/8/8/8/8/8/7/4K3 w":                 "rank 2 has 7 squares",
		"4k3/8/8/3x4/8/8/8/4K3 w":               "'x' on rank 5",
		"8/8/8/8/8/8/8/4K3 w KQkq e6":           "no black king",
		"4k3/8/8/8/8/8/8/K3K3 w":                "2 white kings",
		"P3k3/8/8/8/8/8/8/4K3 w":                "pawn on a8",
		"k7/8/8/8/8/8/6B1/4K3 w":                "black king is in check from the bishop on g2",
		"4k3/8/8/8/8/8/8/4K3 x":                 "w or b",
		"4k3/8/8/8/8/8/8/4K3 w Z":               "castling rights",
		"4k3/8/8/8/8/8/8/4K3 w - e9":            "en passant",
		"4k3/8/8/8/8/8/8/4K3 w - - -1 1":        "halfmove clock",
		"4k3/8/8/8/8/8/8/4K3 w - - 0 999999999": "move number",
		startFEN + " e4":                        "7 fields",
		strings.Repeat("8/", 600):               "limit",
	} {
		_, err := ParseFEN(fen)
		if bad := new(FENError); !errors.As(err, &bad) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", fen, err, want)
		}
	}
}

func TestChess960Positions(t *testing.T) {
	seen := map[Quad]bool{}
	for n := range 960 {
		p, _ := Chess960Position(n)
		seen[p.Quad()] = true
		if again, err := ParseChess960FEN(p.FEN()); err != nil || again != p || !strings.Contains(p.FEN(), " KQkq ") {
			t.Errorf("%d: %v, %v", n, p, err)
		}
	}
	if len(seen) != 960 {
		t.Errorf("%d different positions", len(seen))
	}
	for n, want := range map[int]string{0: "bbqnnrkr/", 518: "rnbqkbnr/", 959: "rkrnnqbb/"} {
		if p, _ := Chess960Position(n); !strings.HasPrefix(p.FEN(), want) {
			t.Errorf("%d: %v", n, p)
		}
	}
	if _, err := Chess960Position(960); err == nil {
		t.Error("position 960 exists")
	}
}

func FuzzParseFEN(f *testing.F) {
	for typed := range typedFENs {
		f.Add(typed, false)
	}
	f.Add(kiwipete, true)
	f.Fuzz(func(t *testing.T, text string, chess960 bool) {
		p, err := parseFEN(text, chess960)
		if err != nil {
			return
		}
		if again, err := parseFEN(p.FEN(), p.chess960); err != nil || again != p {
			t.Fatalf("%v reads back as %v, %v", p, again, err)
		}
		moves := p.Moves()
		if len(moves) != p.CountMoves() {
			t.Fatalf("%v: %d moves listed, %d counted", p, len(moves), p.CountMoves())
		}
		for _, m := range moves {
			if next := p.After(m); next.validate() != nil {
				t.Fatalf("%v after %v: %v", p, m, next.validate())
			}
		}
	})
}
