package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func optional(args []string) string { return strings.Join(args, "") }

type gameResponse interface {
	proto.Message
	GetGame() *boarddv1.Game
}

func (c *client) printChange(response gameResponse, err error) error {
	return c.print(response, err, func() { c.printGame(response.GetGame()) })
}

func (c *client) show(ctx context.Context, _ []string) error {
	response, err := c.games.GetGame(ctx, &boarddv1.GetGameRequest{GameId: c.game})
	if err := c.printChange(response, err); err != nil || c.json {
		return err
	}
	c.printf("%s\n", response.Game.Fen)
	var moves []*boarddv1.Move
	for request := (&boarddv1.ListMovesRequest{GameId: c.game}); ; {
		page, err := c.games.ListMoves(ctx, request)
		if err != nil {
			return err
		}
		moves = append(moves, page.Moves...)
		if request.PageToken = page.NextPageToken; request.PageToken == "" {
			if len(moves) > 0 {
				c.printf("%s\n", score(page.StartFen, moves, response.Game.Lab))
			}
			return nil
		}
	}
}

// notAMove matches what stands between the moves of a pasted score.
var notAMove = regexp.MustCompile(`^(\d+\.+|\.\.+|\(?e\.?p\.?\)?[+#]?|1-0|0-1|1/2-1/2|½-½|\*)$`)

func (c *client) move(ctx context.Context, args []string) error {
	moves := slices.DeleteFunc(strings.Fields(strings.Join(args, " ")), notAMove.MatchString)
	if len(moves) == 0 {
		return errors.New("no move was given")
	}
	requestID, expected := c.newRequestID(), c.expectedVersion()
	for i, move := range moves {
		request := &boarddv1.MakeMoveRequest{GameId: c.game, Move: move, RequestId: requestID, ExpectedVersion: expected, Trace: c.trace}
		if i > 0 {
			request.RequestId += "." + strconv.Itoa(i)
		}
		response, err := c.games.MakeMove(ctx, request)
		if err != nil && i > 0 && !c.json {
			c.printf("played %s, but not %s\n", strings.Join(moves[:i], " "), move)
		}
		err = c.print(response, err, func() {
			if i == len(moves)-1 {
				c.printGame(response.Game)
			}
		})
		if err != nil {
			return err
		}
		expected = &response.Game.Version // the moves are one line, which nobody may break into
	}
	return nil
}

func (c *client) legal(ctx context.Context, args []string) error {
	response, err := c.games.ListLegalMoves(ctx, &boarddv1.ListLegalMovesRequest{GameId: c.game, Square: proto.String(optional(args))})
	return c.print(response, err, func() { c.printf("%s\n", cmp.Or(score("", response.Moves, true), "no legal moves")) })
}

func parsePlies(args []string) (uint32, error) {
	plies, err := strconv.ParseUint(cmp.Or(optional(args), "1"), 10, 32)
	if err != nil || plies == 0 {
		return 0, fmt.Errorf("the plies must be a number from 1, not %q", optional(args))
	}
	return uint32(plies), nil
}

func (c *client) undo(ctx context.Context, args []string) error {
	plies, err := parsePlies(args)
	if err != nil {
		return err
	}
	return c.printChange(c.games.Undo(ctx, &boarddv1.UndoRequest{
		GameId: c.game, Plies: plies, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(), Trace: c.trace,
	}))
}

func (c *client) redo(ctx context.Context, args []string) error {
	plies, err := parsePlies(args)
	if err != nil {
		return err
	}
	return c.printChange(c.games.Redo(ctx, &boarddv1.RedoRequest{
		GameId: c.game, Plies: plies, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(), Trace: c.trace,
	}))
}

func (c *client) claim(ctx context.Context, args []string) error {
	return c.printChange(c.games.ClaimDraw(ctx, &boarddv1.ClaimDrawRequest{
		GameId: c.game, Move: optional(args), RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}

func parseColor(word string) boarddv1.Color {
	return boarddv1.Color(boarddv1.Color_value["COLOR_"+strings.ToUpper(word)])
}

func parseSide(args []string) (boarddv1.Color, error) {
	color := parseColor(optional(args))
	if len(args) > 0 && color == boarddv1.Color_COLOR_UNSPECIFIED {
		return color, fmt.Errorf("the side must be white or black, not %q", args[0])
	}
	return color, nil
}

func (c *client) resign(ctx context.Context, args []string) error {
	color, err := parseSide(args)
	if err != nil {
		return err
	}
	return c.printChange(c.games.Resign(ctx, &boarddv1.ResignRequest{
		GameId: c.game, Color: color, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}
