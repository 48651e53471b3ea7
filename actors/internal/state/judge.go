package state

import (
	"errors"
	"strings"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Read works out which squares a written move means.
func (g *Game) Read(text string) (board.Intent, error) {
	read := board.ParseCoordinates
	if !g.IsLab() {
		game, err := g.unfinished()
		if err != nil {
			return board.Intent{}, err
		}
		read = game.Position().ReadIntent
	}
	intent, err := read(text)
	if err != nil {
		return intent, refuseMove(err)
	}
	return intent, nil
}

// ErrWrongVerdict says that a square has passed a move which its piece cannot make that way.
var ErrWrongVerdict = errors.New("the mirror disagrees with the square's verdict")

// Judge decides a move by its square's verdict, and by what no square can know.
//
// The verdict decides whether the piece moves like that, and which squares must
// be empty. The mirror has only a veto there, so that no fault stores an illegal move.
func (g *Game) Judge(intent board.Intent, verdict *actorv1.Verdict) (Action, error) {
	if g.IsLab() {
		if !verdict.Yes {
			return Action{}, squareSaidNo(intent, piece.Piece(verdict.Piece))
		}
		return g.LabAction(intent), nil
	}
	game, err := g.unfinished()
	if err != nil {
		return Action{}, err
	}
	position := game.Position()
	move, err := position.Judge(intent)
	var broken board.IllegalMoveError
	if illegal, ok := errors.AsType[*board.IllegalMoveError](err); ok {
		broken = *illegal
	}
	switch blocker, blocked := g.blocker(intent, verdict); {
	case broken.Rule == board.WrongTurn, broken.Rule == board.NoCastlingRight:
		return Action{}, refuseMove(err) // a player would be told this first
	case !verdict.Yes && broken.Rule == board.CannotReach: // the mirror agrees, and has the better words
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
		return legalAction(position, move), nil
	}
}

// blocker returns the first piece on the way that a verdict gives. Castling's
// way depends on the rook too, of which the king's square knows nothing.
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

// Objection says why the referee would refuse a move that its square has passed, if it would.
func (g *Game) Objection(intent board.Intent, verdict *actorv1.Verdict) (*boarddv1.Objection, error) {
	_, err := g.Judge(intent, verdict)
	refused, ok := errors.AsType[*api.Error](err)
	switch {
	case !ok:
		return nil, err
	case refused.Reason == string(board.PromotionRequired):
		return nil, nil // a test names no piece
	default:
		return &boarddv1.Objection{Reason: refused.Reason, Message: refused.Message}, nil
	}
}

// Play records an action, timed to the arrival of its call.
func (g *Game) Play(a *Action, arrived time.Duration) (boarddv1.Effect, error) {
	if err := g.checkNotStopped(); err != nil {
		return 0, err
	}
	a.timing = g.timeMove(a.moving.Color(), arrived)
	effect, err := g.play(a)
	return effects[effect], err
}

func (g *Game) checkNotStopped() error {
	if g.clocks.stopped {
		return api.NotNow("CLOCKS_STOPPED", "the arbiter has stopped the clocks, and no move is taken until they restart")
	}
	return nil
}

const coordinator = "coordinator"

func squareSaidNo(intent board.Intent, moving piece.Piece) error {
	from, both := intent.From, board.BitboardOf(intent.From, intent.To)
	switch {
	case moving == piece.Blank:
		return refusedBy(from.String(), board.NoPiece, board.BitboardOf(from), "there is no piece on %v", from)
	case intent.Castle:
		return refusedBy(from.String(), board.CannotReach, both, "a %v cannot castle from %v to %v", moving.Kind(), from, intent.To)
	default:
		return refusedBy(from.String(), board.CannotReach, both, "a %v cannot go from %v to %v", moving.Kind(), from, intent.To)
	}
}

// refuseMove puts the mirror's reason against a move into a refusal.
func refuseMove(err error) error {
	illegal, ok := errors.AsType[*board.IllegalMoveError](err)
	if !ok {
		return api.Invalid("UNREADABLE_MOVE", "%v", err)
	}
	refused := refusedBy(coordinator, illegal.Rule, illegal.Squares, "%v", err)
	if len(illegal.Choices) == 0 {
		return refused
	}
	var choices []string
	for _, m := range illegal.Choices {
		choices = append(choices, m.String())
	}
	short := api.Invalid(refused.Reason, "%v", err) // the position allows the move; the request fell short
	short.Metadata = refused.Metadata
	return short.With("choices", strings.Join(choices, ","))
}

func refusedBy(actor string, rule board.Rule, blamed board.Bitboard, format string, args ...any) *api.Error {
	return api.NotNow(string(rule), format, args...).With("refused_by", actor).With("squares", strings.Join(squareNames(blamed), ","))
}

func squareNames(squares board.Bitboard) (names []string) {
	for s := range squares.Squares() {
		names = append(names, s.String())
	}
	return names
}
