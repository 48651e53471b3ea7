package game_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

func same(a, b *game.Game) bool {
	for at := range game.AllSquares.Squares() {
		if !game.SameHistory(a.History(at), b.History(at)) {
			return false
		}
	}
	return a.Mirror() == b.Mirror() && a.Ply() == b.Ply() && a.Chess().Position().FEN() == b.Chess().Position().FEN()
}

// Each earlier game is kept as a plain copy, so this also shows that no change reaches a copy.
func TestUndoAndRedoRetraceRandomGames(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		start, err := board.Chess960Position(random.IntN(960))
		if err != nil {
			t.Fatal(err)
		}
		g := game.New(start, board.Rules{PlayOn: true})
		versions := []game.Game{*g}
		for g.Ply() < 150 && len(g.Chess().Position().Moves()) > 0 {
			position := g.Chess().Position()
			moves := position.Moves()
			err = g.Play(game.LegalAction(position, moves[random.IntN(len(moves))]))
			if err != nil || g.Mirror() != g.Chess().Position().Quad() {
				t.Fatalf("%s after %s: %v", g.Mirror().Placement(), position.FEN(), err)
			}
			versions = append(versions, *g)
		}
		last := *g
		changed, err := g.Undo(1 + random.Uint32N(g.Ply()))
		if err != nil || !same(g, &versions[g.Ply()]) || g.Mirror().Xor(last.Mirror()).Occupied()&^changed != 0 {
			t.Fatalf("undoing %s to ply %d: %v", last.Chess().Position().FEN(), g.Ply(), err)
		}
		for g.Undone() > 0 {
			err = g.Redo()
			if err != nil || !same(g, &versions[g.Ply()]) {
				t.Fatalf("redoing %s to ply %d: %v", last.Chess().Position().FEN(), g.Ply(), err)
			}
		}
	}
}

// A square that a piece has left may still have its history stored, which must never show.
func TestANewPieceHasNoHistory(t *testing.T) {
	rook := piece.Of(piece.White, piece.Rook)
	g := game.NewLab(board.QuadOf(piece.A1, rook))
	err := errors.Join(
		g.Play(g.LabAction(board.Intent{From: piece.A1, To: piece.A4})),
		g.Play(g.LabAction(board.Intent{From: piece.A4, To: piece.H4})),
	)
	if err != nil || g.History(piece.A4) != nil || g.History(piece.H4).GetEarlier().GetTo() != uint32(piece.A4) {
		t.Fatalf("a4 has %v, and h4 has %v: %v", g.History(piece.A4), g.History(piece.H4), err)
	}
	err = errors.Join(g.Put(piece.A4, rook), g.Put(piece.H4, rook))
	if err != nil || g.History(piece.A4) != nil || g.History(piece.H4) != nil {
		t.Fatalf("with new rooks, a4 has %v, and h4 has %v: %v", g.History(piece.A4), g.History(piece.H4), err)
	}
	_, err = g.Undo(3)
	if err != nil || g.History(piece.A4).GetFrom() != uint32(piece.A1) || g.History(piece.H4) != nil {
		t.Errorf("after the undo, a4 has %v, and h4 has %v: %v", g.History(piece.A4), g.History(piece.H4), err)
	}
}

func TestWhoRefusesAMove(t *testing.T) {
	position, err := board.ParseFEN("4k3/8/8/8/1b6/2N5/P7/R3K3 w - - 0 1")
	if err != nil {
		t.Fatal(err)
	}
	g := game.New(position, board.Rules{})
	for _, c := range []struct {
		from, to  piece.Square
		yes       bool
		traversed []byte
		want      string
	}{
		{piece.A1, piece.B1, true, nil, "ok"},
		{piece.A1, piece.B1, false, nil, "CANNOT_REACH by a1"},
		{piece.A1, piece.A3, true, []byte{byte(piece.A2)}, "BLOCKED by coordinator"},
		{piece.A1, piece.A3, true, nil, game.ErrWrongVerdict.Error()},
		{piece.A1, piece.B2, true, nil, game.ErrWrongVerdict.Error()},
		{piece.C3, piece.D5, true, nil, string(board.Pinned) + " by coordinator"},
		{piece.B4, piece.B5, false, nil, "WRONG_TURN by coordinator"},
		{piece.H1, piece.H2, false, nil, "NO_PIECE by h1"},
	} {
		verdict := &actorv1.Verdict{Piece: uint32(g.Mirror().At(c.from)), Yes: c.yes, Traversed: c.traversed}
		_, err := g.Judge(board.Intent{From: c.from, To: c.to}, verdict)
		got := "ok"
		if refusal, refused := errors.AsType[*game.Refusal](err); refused {
			got = refusal.Reason + " by " + refusal.By
		} else if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v to %v with %v: got %s, want %s", c.from, c.to, verdict, got, c.want)
		}
	}
}
