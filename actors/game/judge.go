package game

import (
	"errors"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// unfinished returns the game as the one type that takes moves.
func (g *Game) unfinished() (board.Unfinished, error) {
	switch chess := g.chess.(type) {
	case board.Unfinished:
		return chess, nil
	case board.Finished:
		return nil, refuse("GAME_OVER", "the game is over: %v", chess.Outcome())
	default:
		return nil, refuse("LAB_BOARD", "a lab board has no turns")
	}
}

// Read works out which squares a written move means, such as "Nf3" or "g1f3".
func (g *Game) Read(text string) (board.Intent, error) {
	read := board.ParseCoordinates
	if !g.IsLab() {
		chess, err := g.unfinished()
		if err != nil {
			return board.Intent{}, err
		}
		read = chess.Position().ReadIntent
	}
	intent, err := read(text)
	if err != nil {
		return intent, refuseMove(err)
	}
	return intent, nil
}

// ErrWrongVerdict says that a square has allowed a move that its piece cannot make.
var ErrWrongVerdict = errors.New("the mirror disagrees with the square's verdict")

// Judge decides a move by its origin's verdict, and by what no square can know.
//
// The verdict says whether the piece moves like that, and which squares must be
// empty. A square's no is final. If the mirror finds that a yes is wrong, the
// square is faulty, and the error is [ErrWrongVerdict]. Any other error is a [*Refusal].
// If it is the piece's closures themselves that differ from the mirror's rules, the refusal says so.
func (g *Game) Judge(intent board.Intent, verdict *actorv1.Verdict) (Action, error) {
	return g.judge(intent, verdict, piece.Piece.Closures)
}

// judge is told where to look closures up, so that a test can try others.
func (g *Game) judge(intent board.Intent, verdict *actorv1.Verdict, closures func(piece.Piece) piece.Closures) (Action, error) {
	if g.IsLab() {
		if !verdict.Yes {
			return Action{}, squareSaidNo(intent, piece.Piece(verdict.Piece))
		}
		return g.LabAction(intent), nil
	}
	chess, err := g.unfinished()
	if err != nil {
		return Action{}, err
	}
	position := chess.Position()
	move, err := position.Judge(intent)
	var broken board.IllegalMoveError
	if illegal, ok := errors.AsType[*board.IllegalMoveError](err); ok {
		broken = *illegal
	}
	blocker, blocked := g.blocker(intent, verdict)
	if broken.Rule == board.WrongTurn || broken.Rule == board.NoCastlingRight {
		return Action{}, refuseMove(err) // A player would want to be told this first.
	}
	if err != nil || !verdict.Yes || blocked || intent.Castle { // A castling also needs the rook's closure, which gives no verdict.
		disagreement := comparison{g.mirror, intent, move, broken, closures}.disagreement()
		if disagreement != nil {
			return Action{}, disagreement
		}
	}
	switch {
	case !verdict.Yes && broken.Rule == board.CannotReach: // The mirror agrees, and explains it better.
		return Action{}, refusedBy(intent.From.String(), broken.Rule, broken.Squares, "%v", err)
	case !verdict.Yes:
		return Action{}, squareSaidNo(intent, piece.Piece(verdict.Piece))
	case blocked:
		return Action{}, refusedBy(coordinator, board.Blocked, board.BitboardOf(blocker), "the %v on %v is blocked by the %v on %v",
			g.mirror.At(intent.From).Kind(), intent.From, g.mirror.At(blocker).Kind(), blocker)
	case contradicts(intent, verdict, broken):
		return Action{}, ErrWrongVerdict
	case err != nil:
		return Action{}, refuseMove(err)
	default:
		return LegalAction(position, move), nil
	}
}

// blocker returns the first piece on the way that a verdict gives. The way of a
// castling depends on the rook too, of which the king's square knows nothing.
func (g *Game) blocker(intent board.Intent, verdict *actorv1.Verdict) (piece.Square, bool) {
	if intent.Castle {
		return 0, false
	}
	occupied := g.mirror.Occupied()
	for _, passed := range verdict.Traversed {
		if occupied.Test(piece.Square(passed)) {
			return piece.Square(passed), true
		}
	}
	return intent.To, occupied.Test(intent.To) && !g.mirror.Captures(intent)
}

// contradicts reports whether the mirror objects to a move for a reason that the verdict should have shown.
func contradicts(intent board.Intent, verdict *actorv1.Verdict, broken board.IllegalMoveError) bool {
	if !intent.Castle {
		return broken.Rule == board.NoPiece || broken.Rule == board.CannotReach || broken.Rule == board.Blocked
	}
	if broken.Rule != board.Blocked {
		return false
	}
	// A castling may be blocked where the king does not pass, as by a knight on b1, and the verdict need
	// not show that. But it must list each square between the king and its target, such as f1.
	for _, passed := range verdict.Traversed {
		broken.Squares.Clear(piece.Square(passed))
	}
	for s := min(intent.From, intent.To) + 1; s < max(intent.From, intent.To); s++ {
		if broken.Squares.Test(s) {
			return true
		}
	}
	return false
}
