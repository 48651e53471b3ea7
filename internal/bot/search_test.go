package bot

import (
	"testing"
	"time"

	"github.com/boardd/boardd/board"
)

func TestSearch(t *testing.T) {
	for fen, want := range map[string]string{
		"6k1/5ppp/8/8/8/8/8/R3K3 w":                                 "Ra8#",
		"r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQ": "Nf6+", // mate in two, by a sacrifice
		"q3k3/8/8/3N4/8/8/7P/4K3 w":                                 "Nc7+", // a fork
		"7k/8/8/8/8/8/6q1/7K w":                                     "Kxg2", // the only move
	} {
		position, _ := board.ParseFEN(fen)
		m, err := Search{MaxDepth: 4}.Choose(t.Context(), board.GameFrom(position, board.Rules{}), Budget{Think: time.Hour})
		if err != nil || position.SAN(m) != want {
			t.Errorf("%s: got %s, %v; want %s", fen, position.SAN(m), err, want)
		}
	}
}

func TestSearchHasAMoveWithNoTimeAtAll(t *testing.T) {
	if m, err := (Search{}).Choose(t.Context(), board.NewGame(), Budget{}); err != nil || !board.StartPosition().IsLegal(m) {
		t.Errorf("got %v, %v", m, err)
	}
}
