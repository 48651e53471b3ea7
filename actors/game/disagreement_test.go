package game

import (
	"errors"
	"strings"
	"testing"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

func closuresOf(kind piece.Kind) piece.Closures { return piece.Of(piece.White, kind).Closures() }

// Each case gives one kind of piece other closures, and leaves the mirror's rules as they are.
func TestADisagreementNamesBothPlaces(t *testing.T) {
	const fen = "4k3/8/8/2p1p3/2N1P3/8/P7/R3KB1R w KQ - 0 1"
	pawn, knight, rook, king := closuresOf(piece.Pawn), closuresOf(piece.Knight), closuresOf(piece.Rook), closuresOf(piece.King)
	jumping := func(closure piece.Closure) piece.Closures {
		jump := func(from, to piece.Square, context piece.Context) (piece.Path, bool) {
			_, yes := closure(from, to, context)
			return piece.Path{}, yes
		}
		return piece.Closures{Move: jump, Capture: jump}
	}
	// This knight must pass the square above it.
	lame := func(from, to piece.Square, context piece.Context) (piece.Path, bool) {
		path, _ := rook.Move(from, from+16, context)
		_, yes := knight.Move(from, to, context)
		return path, yes
	}
	for _, c := range []struct {
		kind                    piece.Kind
		closures                piece.Closures
		move, question, closure string
	}{
		{piece.Knight, king, "c4d4", "the knight on c4 can move to d4", "move closure (piece/closures.go) says yes"},
		{piece.Knight, king, "Nxc5", "the knight on c4 can capture on c5", "capture closure (piece/closures.go) says yes"},
		{piece.Knight, king, "Nd6", "the knight on c4 can move to d6", "move closure (piece/closures.go) says no"},
		{piece.Knight, king, "Nxe5", "the knight on c4 can capture on e5", "capture closure (piece/closures.go) says no"},
		{piece.Knight, piece.Closures{Move: lame}, "Nd6", "the knight on c4 must pass c5 on its way to d6", "move closure (piece/closures.go) says yes"},
		{piece.Rook, jumping(rook.Move), "a1a4", "the rook on a1 must pass a2 on its way to a4", "move closure (piece/closures.go) says no"},
		{piece.Pawn, piece.Closures{Move: king.Move, Capture: pawn.Capture}, "e4d4", "the pawn on e4 can move to d4", "move closure (piece/closures.go) says yes"},
		{piece.Pawn, piece.Closures{Move: pawn.Move, Capture: pawn.Move}, "e4e5", "the pawn on e4 can capture on e5", "capture closure (piece/closures.go) says yes"},
		{piece.Pawn, king, "a4", "the pawn on a2 can move to a4", "move closure (piece/closures.go) says no"},
		{piece.King, knight, "O-O-O", "the king on e1 can castle to c1", "move closure (piece/closures.go) says no"},
		{piece.King, jumping(king.Move), "O-O", "the king on e1 must pass f1 on its way to g1", "move closure (piece/closures.go) says no"},
		{piece.Rook, king, "O-O-O", "the rook on a1 can castle to d1", "move closure (piece/closures.go) says no"},
	} {
		position, err := board.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		intent, err := position.ReadIntent(c.move)
		if err != nil {
			t.Fatal(err)
		}
		g := New(position, board.Rules{})
		refusal := refusalWith(g, intent, piece.Piece.Closures)
		if refusal.Reason == RulesDisagree {
			t.Errorf("%s with the usual closures: %v", c.move, refusal)
		}

		refusal = refusalWith(g, intent, func(p piece.Piece) piece.Closures {
			if p.Kind() == c.kind {
				return c.closures
			}
			return p.Closures()
		})
		want := "whether " + c.question + ": its " + c.closure + ", but the mirror's rules (board/"
		if refusal.Reason != RulesDisagree || !strings.Contains(refusal.Message, want) {
			t.Errorf("%s: got %q, want %q", c.move, refusal.Message, want)
		}
	}
}

// refusalWith judges a move by the verdict of a healthy square that has these closures. The refusal is empty if there is none.
func refusalWith(g *Game, intent board.Intent, closures func(piece.Piece) piece.Closures) *Refusal {
	square := comparison{mirror: g.mirror, intent: intent, closures: closures}
	passed, yes := square.run(intent.From, intent.To, g.mirror.Captures(intent))
	verdict := &actorv1.Verdict{Piece: uint32(g.mirror.At(intent.From)), Yes: yes}
	for _, at := range passed {
		verdict.Traversed = append(verdict.Traversed, byte(at))
	}
	_, err := g.judge(intent, verdict, closures)
	refusal := &Refusal{}
	errors.As(err, &refusal)
	return refusal
}
