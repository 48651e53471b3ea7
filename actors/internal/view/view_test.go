package view

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func played(t *testing.T, moves string) Game {
	t.Helper()
	core := game.New(board.StartPosition(), board.Rules{})
	for text := range strings.FieldsSeq(moves) {
		position := core.Chess().Position()
		m, err := position.ParseMove(text)
		if err == nil {
			err = core.Play(game.LegalAction(position, m))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return Game{Core: core, Clocks: &clocks.Clocks{}, Latest: &boarddv1.Game{Version: 7, Result: "*"}}
}

func TestAMoveAndItsHistory(t *testing.T) {
	core := played(t, "e4 a6 e5 d5 exd6").Core
	got := Move(core.LastAction(), &boarddv1.Move{})
	want := &boarddv1.Move{
		Uci: "e5d6", San: "exd6", FromSquare: "e5", ToSquare: "d6", EnPassant: true,
		Kind: boarddv1.Kind_KIND_PAWN, Color: boarddv1.Color_COLOR_WHITE, Captured: boarddv1.Kind_KIND_PAWN,
	}
	if !proto.Equal(got, want) {
		t.Errorf("the move is %v", got)
	}
	var steps []string
	for _, step := range History(core.History(piece.D6)) {
		steps = append(steps, step.FromSquare+step.ToSquare)
	}
	if fmt.Sprint(steps) != "[e5d6 e4e5 e2e4]" {
		t.Errorf("the history is %v", steps)
	}
}

func TestLabNotation(t *testing.T) {
	knight, pawn := piece.Of(piece.Black, piece.Knight), piece.Of(piece.White, piece.Pawn)
	for want, action := range map[string]game.Action{
		"g1f3 Ng1-f3":   {Intent: board.Intent{From: piece.G1, To: piece.F3}, Moving: knight},
		"a7b8q a7xb8=Q": {Intent: board.Intent{From: piece.A7, To: piece.B8, Promotion: piece.Queen}, Moving: pawn, Captured: knight},
		"n@c3 n@c3":     {Intent: board.Intent{From: piece.C3, To: piece.C3}, Moving: knight, Replaces: true},
	} {
		move := Move(&action, &boarddv1.Move{})
		if move.Uci+" "+move.San != want {
			t.Errorf("%s is written as %v", want, move)
		}
	}
}

func TestAGameThatHasEndedHasNoLegalMoves(t *testing.T) {
	for ended, want := range map[bool]int{false: 2, true: 0} {
		response, err := played(t, "").LegalMoves(&boarddv1.ListLegalMovesRequest{Square: new("g1")}, ended)
		if err != nil || len(response.Moves) != want {
			t.Errorf("with ended %t, the answer is %v, %v", ended, response, err)
		}
	}
}

func TestPagesOfMovesBelongToOneVersion(t *testing.T) {
	g := played(t, "e4 e5 Nf3")
	first, err := g.PlayedMoves(&boarddv1.ListMovesRequest{PageSize: 2})
	if err != nil || len(first.Moves) != 2 {
		t.Fatal(first, err)
	}
	next := &boarddv1.ListMovesRequest{PageToken: first.NextPageToken, Fens: true}
	second, err := g.PlayedMoves(next)
	if err != nil || len(second.Moves) != 1 || second.Fens[0] != FEN(g.Core) || second.NextPageToken != "" {
		t.Errorf("the second page is %v, %v", second, err)
	}
	g.Latest.Version++
	_, err = g.PlayedMoves(next)
	if err == nil {
		t.Error("a token of an earlier version is taken")
	}
}

func TestAFilesCommentsLastAsFarAsItsMoves(t *testing.T) {
	g := played(t, "e4 c5")
	g.Score = "1. e4 {[%clk 0:01:30]} e5 {[%clk 0:01:20]} *\n"
	text, err := g.PGN("The end.")
	if err != nil || !strings.Contains(text, "0:01:30") || strings.Contains(text, "0:01:20") || !strings.Contains(text, "The end.") {
		t.Errorf("the export is %s, %v", text, err)
	}
	readings := fmt.Sprint(g.clocksAfter(g.Core.Plies()))
	if readings != "[1m30s -1s]" {
		t.Errorf("the clocks are %s", readings)
	}
}
