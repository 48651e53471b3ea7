package board

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/boardd/boardd/piece"
)

var (
	anySquare   = rapid.Map(rapid.IntRange(0, 63), func(n int) piece.Square { return piece.Square(n) })
	anyPiece    = rapid.Map(rapid.IntRange(2, 13), func(n int) piece.Piece { return piece.Piece(n) })
	anyPosition = rapid.Map(rapid.Uint64(), func(seed uint64) Position { return randomPosition(rand.New(rand.NewPCG(seed, 0))) })
	anyQuad     = rapid.Custom(func(t *rapid.T) (q Quad) {
		for s, p := range rapid.MapOf(anySquare, anyPiece).Draw(t, "pieces") {
			q = q.With(s, p)
		}
		return q
	})
)

func TestQuadsAreACommutativeMonoidOfSelfInverses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := anyQuad.Draw(t, "a"), anyQuad.Draw(t, "b"), anyQuad.Draw(t, "c")
		for law, holds := range map[string]bool{
			"identity":      a.Xor(Quad{}) == a,
			"associativity": a.Xor(b).Xor(c) == a.Xor(b.Xor(c)),
			"commutativity": a.Xor(b) == b.Xor(a),
			"self-inverse":  a.Xor(a) == Quad{},
		} {
			if !holds {
				t.Errorf("%s fails", law)
			}
		}
	})
}

func TestSquaresFoldToTheBoardInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := anyQuad.Draw(t, "board")
		var fold Quad
		for _, s := range rapid.Permutation(slices.Collect(anywhere.Squares())).Draw(t, "order") {
			p := q.At(s)
			fold = fold.Xor(QuadOf(s, p))
			if !q.Kind(p.Kind()).Test(s) || q.Side(p.Color()).Test(s) != (p != piece.Blank) {
				t.Fatalf("the sets disagree with the %v on %v", p, s)
			}
		}
		if fold != q {
			t.Fatalf("folded to\n%s", fold.ASCII())
		}
	})
}

func TestUndoIsTheInverseOfAMove(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := anyPosition.Draw(t, "position")
		for _, m := range before.Moves() {
			p := before
			undo := p.Make(m)
			if p == before || p != before.After(m) || p.Quad().Xor(m.Delta()) != before.Quad() {
				t.Fatalf("%v is not its delta", m)
			}
			if p.Unmake(undo); p != before {
				t.Fatalf("unmaking %v gives %v", m, p)
			}
		}
	})
}

func TestClosuresAgreeWithTheBitboards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, occupied := anyPiece.Draw(t, "piece"), anyQuad.Draw(t, "board").Occupied()
		for from := range anywhere.Squares() {
			for to := range anywhere.Squares() {
				passed, yes := p.Closures().Capture(from, to, piece.Ordinary)
				open := yes && BitboardOf(passed.Squares()...)&occupied == 0
				if open != Attacks(p, from, occupied).Test(to) {
					t.Fatalf("%v %v to %v: the closure says %v", p, from, to, open)
				}
			}
		}
	})
}

func TestEveryLegalMoveHasItsClosuresYes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPosition.Draw(t, "position")
		for _, m := range p.Moves() {
			closure, context := m.Piece().Closures().Move, piece.Ordinary
			if m.Captured() != piece.Blank {
				closure = m.Piece().Closures().Capture
			} else if m.IsCastling() {
				context = piece.Castling
			}
			if _, yes := closure(m.From(), m.To(), context); !yes || p.quad.Captures(m.Intent()) != (m.Captured() != piece.Blank) {
				t.Fatalf("the closure refuses %v", m)
			}
		}
	})
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPosition.Draw(t, "position")
		for _, fen := range []string{p.FEN(), p.ShredderFEN()} {
			if got, err := parseFEN(fen, p.chess960); err != nil || got != p {
				t.Fatalf("%s reads as %v, %v", fen, got, err)
			}
		}
		for _, m := range p.Moves() {
			for _, text := range []string{p.SAN(m), p.UCI(m)} {
				if got, err := p.ParseMove(text); err != nil || got != m {
					t.Fatalf("%s reads as %v, %v", text, got, err)
				}
			}
		}
	})
}

func TestJudgeAcceptsTheLegalMovesAndBlamesASquareForTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPosition.Draw(t, "position")
		legal := map[Intent]Move{}
		for _, m := range p.Moves() {
			legal[m.Intent()] = m
		}
		for from := range p.quad.Side(p.turn).Squares() {
			for to := range anywhere.Squares() {
				for _, intent := range []Intent{{From: from, To: to}, {From: from, To: to, Castle: true}, {From: from, To: to, Promotion: piece.Rook}} {
					m, err := p.Judge(intent)
					var why *IllegalMoveError
					if m != legal[intent] || errors.As(err, &why) != (m == Move{}) {
						t.Fatalf("%+v gives %v, %v", intent, m, err)
					}
					// A check or pin always has an enemy piece to blame.
					if why != nil && slices.Contains([]Rule{Pinned, KingInCheck, IntoCheck}, why.Rule) && why.Squares&p.quad.Side(p.turn.Other()) == 0 {
						t.Fatalf("%+v: %v", intent, err)
					}
				}
			}
		}
	})
}

func TestSlidingTablesHoldEveryBlockerSet(t *testing.T) {
	for s := range anywhere.Squares() {
		for table, lines := range map[*slider][]direction{&bishopSliders[s]: diagonals, &rookSliders[s]: straights} {
			for subset := table.blockers; subset != 0; subset = (subset - 1) & table.blockers {
				if slidingAttacks[table.index(subset)] != walk(s, lines, subset) {
					t.Fatalf("%v with blockers %x", s, subset)
				}
			}
		}
	}
}
