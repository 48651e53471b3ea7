package actors

import (
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
	"github.com/boardd/boardd/supervisor"
)

// A caller's raw orders to one square. A refereed game takes only moveto, as a
// move like any other. A lab board passes each on unchecked.

func (c *coordinator) moveTo(request *boarddv1.MoveToRequest) error {
	intent, err := parseIntent(request, request.Promotion)
	if err != nil {
		return err
	}
	if !c.draft.isLab() {
		return c.move(intent, c.commitMove)
	}
	a := labAction(c.draft.mirror, intent)
	return c.carryOut(&a, func() error { return c.commitMove(&a) })
}

// blameOrder fails the call when a lab square crashes on it. Trying again
// would only crash the next square.
func (c *coordinator) blameOrder(exit supervisor.Exit) step {
	bad, ok := exit.Reason.(*square.BadOrder)
	if !ok || !c.draft.isLab() || !c.exchange.matches(bad.Stamp) {
		return nil
	}
	return func() error {
		code := codes.FailedPrecondition
		if bad.Reason == square.UnknownMessage {
			code = codes.InvalidArgument
		}
		return refusal(code, strings.ToUpper(bad.Reason), "%v crashed with %v; the supervisor has restarted it", bad.Square, bad).
			with("refused_by", bad.Square.String())
	}
}

func (c *coordinator) labSquare(text string) (piece.Square, error) {
	if !c.draft.isLab() {
		return 0, refusal(codes.FailedPrecondition, "LAB_ONLY", "only a lab board takes this message, and %q is a refereed game", c.tree.game.id)
	}
	return parseSquare("square", text)
}

func (c *coordinator) replace(request *boarddv1.ReplaceRequest) error {
	if _, err := c.labSquare(request.Square); err != nil {
		return err
	}
	if request.Kind == boarddv1.Kind_KIND_UNSPECIFIED && request.Color != boarddv1.Color_COLOR_UNSPECIFIED {
		return badField("kind", "is missing; KIND_NONE blanks a square")
	}
	a, err := c.draft.replacement(request.Square, request.Kind, request.Color)
	if err == nil {
		_, err = c.draft.play(&a)
	}
	if err != nil {
		return err
	}
	return c.write(a.squares(), c.ledger.mirror, func() error {
		return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_REPLACED})
	})
}

func (c *coordinator) done(request *boarddv1.DoneRequest) error {
	s, err := c.labSquare(request.Square)
	if err != nil {
		return err
	}
	stamp := c.await(board.BitboardOf(s), nil)
	c.exchange.onExit = func(supervisor.Exit) step {
		return func() error { return c.answer(&boarddv1.DoneResponse{}, nil) }
	}
	c.tell(s, &actorv1.Done{Stamp: stamp})
	return nil
}

func (c *coordinator) sendUnknown(request *boarddv1.SendUnknownRequest) error {
	s, err := c.labSquare(request.Square)
	if err == nil {
		err = checkToken("name", request.Name)
	}
	if err != nil {
		return err
	}
	stamp := c.await(board.BitboardOf(s), nil)
	c.exchange.onExit = c.blameOrder
	c.tell(s, &actorv1.Unknown{Stamp: stamp, Name: request.Name})
	return nil
}
