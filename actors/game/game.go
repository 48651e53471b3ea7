// Package game is what a coordinator knows of a game of chess: what each square
// should hold, and the moves so far. It sends no message and takes no lock.
//
// It uses these words:
//
//   - The mirror is the coordinator's own copy of all 64 pieces. It is a [board.Quad],
//     which has four bits for each square. XOR, which is Go's ^, gives the difference of two boards.
//   - A [board.Bitboard] is a set of squares.
//   - A history is the list of the moves that one piece has made.
//   - A ply is one move by one side.
//   - An intent is a move that somebody wants, whether or not it is legal.
//   - The origin is the square that a piece leaves, and the target is where it goes.
//   - A verdict is the origin's answer to testmove or testcapture.
//   - Chess960 is chess with the back rank shuffled, so a king or a rook may castle from any file.
//   - A lab board is a board for experiments. It has no turns, no check and no end.
//
// The rules of chess themselves are in package board, where a game's type says what may be done with
// it. An Unfinished game takes a move, a Begun one can be taken back, and a Finished one has an outcome.
package game

import (
	"fmt"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// AllSquares is the whole board.
const AllSquares = ^board.Bitboard(0)

// Game is the mirror, the histories, and the plies that led to them.
//
// Nothing that a Game points to ever changes, so a copy is independent of its
// original. A change is made on a copy, which is called a draft. To take the
// change back, drop the draft.
type Game struct {
	chess     board.Game // nil on a lab board
	mirror    board.Quad
	histories histories
	past      *ply // the plies that were made and not undone, the latest first
	future    *ply // the plies that were undone, the next to redo first
}

// ply is an action in a stack of them.
type ply struct {
	Action
	lost  *actorv1.History // of the piece that was captured or replaced, if one was
	rest  *ply
	depth uint32
}

func (p *ply) len() uint32 {
	if p == nil {
		return 0
	}
	return p.depth
}

func (p *ply) push(a *Action, lost *actorv1.History) *ply { return &ply{*a, lost, p, p.len() + 1} }

// New returns a game of chess that starts in a position.
func New(start board.Position, rules board.Rules) *Game {
	return &Game{chess: board.GameFrom(start, rules), mirror: start.Quad()}
}

// NewLab returns a lab board with some pieces on it.
func NewLab(pieces board.Quad) *Game { return &Game{mirror: pieces} }

// IsLab reports whether the game is a lab board.
func (g *Game) IsLab() bool { return g.chess == nil }

// Chess returns the game as package board sees it, or nil for a lab board.
func (g *Game) Chess() board.Game { return g.chess }

// Mirror returns what each square should hold.
func (g *Game) Mirror() board.Quad { return g.mirror }

// Ply returns the number of plies that were made and not undone.
func (g *Game) Ply() uint32 { return g.past.len() }

// Undone returns the number of plies that can be redone.
func (g *Game) Undone() uint32 { return g.future.len() }

// LastAction returns the latest ply. There must be one.
func (g *Game) LastAction() *Action { return &g.past.Action }

// NextAction returns the ply that [Game.Redo] would make. There must be one.
func (g *Game) NextAction() *Action { return &g.future.Action }

// Plies returns the plies that were made and not undone, in the order of play.
func (g *Game) Plies() []*Action {
	plies := make([]*Action, g.Ply())
	for p := g.past; p != nil; p = p.rest {
		plies[p.depth-1] = &p.Action
	}
	return plies
}

// SetRules chooses the rules for the moves to come. A lab board has none.
func (g *Game) SetRules(rules board.Rules) {
	if !g.IsLab() {
		g.chess = board.WithRules(g.chess, rules)
	}
}

// Play makes an action, and forgets the plies that were undone.
func (g *Game) Play(a Action) error {
	if !g.IsLab() {
		chess, err := g.unfinished()
		if err != nil {
			return err
		}
		var next board.Game
		if a.Passes {
			next, err = chess.Pass()
		} else {
			next, a.Effect, err = chess.Play(a.Legal)
		}
		if err != nil {
			return refuseMove(err)
		}
		g.chess = next
	}
	g.advance(&a)
	g.ForgetUndone()
	return nil
}

// Undo takes back some plies. It returns the squares that they had changed.
func (g *Game) Undo(plies uint32) (changed board.Bitboard, err error) {
	if plies > g.Ply() {
		return 0, refuse("NOTHING_TO_UNDO", "cannot undo %s: the game has %s", CountPlies(plies), CountPlies(g.Ply()))
	}
	if chess, ok := g.chess.(board.Begun); ok {
		earlier, err := chess.Undo(int(plies))
		if err != nil {
			return 0, err
		}
		g.chess = earlier
	}
	for range plies {
		changed |= g.past.Squares()
		g.retreat()
	}
	return changed, nil
}

// CheckRedo refuses to redo more plies than were undone.
func (g *Game) CheckRedo(plies uint32) error {
	if plies > g.Undone() {
		return refuse("NOTHING_TO_REDO", "cannot redo %s: the game has %s undone", CountPlies(plies), CountPlies(g.Undone()))
	}
	return nil
}

// Redo makes the next undone ply again. There must be one.
func (g *Game) Redo() error {
	if chess, ok := g.chess.(board.Unfinished); ok {
		later, err := chess.Redo(1)
		if err != nil {
			return err
		}
		g.chess = later
	}
	g.advance(&g.future.Action)
	g.future = g.future.rest
	return nil
}

// ForgetUndone leaves nothing to redo.
func (g *Game) ForgetUndone() { g.future = nil }

// advance makes an action on the mirror and the histories. It reads the histories from
// the game as it was, since a castling king and rook may each land where the other stood.
func (g *Game) advance(a *Action) {
	before := *g
	g.mirror = g.mirror.Xor(a.Delta())
	for _, leg := range a.Legs() {
		g.setHistory(leg.To, &actorv1.History{
			From: uint32(leg.From), To: uint32(leg.To), Captured: uint32(a.Captured), Earlier: before.History(leg.From),
		})
	}
	if a.Replaces {
		g.setHistory(a.To, nil)
	}
	g.past = g.past.push(a, before.History(a.victim()))
}

// retreat is the inverse of advance.
func (g *Game) retreat() {
	after, a := *g, &g.past.Action
	g.mirror = g.mirror.Xor(a.Delta())
	for _, leg := range a.Legs() {
		g.setHistory(leg.From, after.History(leg.To).GetEarlier())
	}
	if a.Captured != piece.Blank {
		g.setHistory(a.victim(), g.past.lost)
	}
	g.past = g.past.rest
	g.future = g.future.push(a, nil)
}

// CountPlies says "1 ply" or "2 plies".
func CountPlies(n uint32) string {
	if n == 1 {
		return "1 ply"
	}
	return fmt.Sprint(n, " plies")
}
