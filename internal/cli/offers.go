package cli

import (
	"context"
	"fmt"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const offerHelp = `An offer is the token's side's, or else that of the side that moved last. "white" or "black" names it.`

func isAnswer(args []string) bool { return optional(args) == "accept" || optional(args) == "decline" }

func parseOfferer(args []string) (boarddv1.Color, error) {
	color, err := parseSide(args)
	if err != nil {
		return color, fmt.Errorf("say accept, decline, white, black or nothing, not %q", args[0])
	}
	return color, nil
}

func (c *client) draw(ctx context.Context, args []string) error {
	if isAnswer(args) {
		return c.printChange(c.games.AnswerDraw(ctx, &boarddv1.AnswerDrawRequest{
			GameId: c.game, Accept: args[0] == "accept", RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
		}))
	}
	color, err := parseOfferer(args)
	if err != nil {
		return err
	}
	return c.printChange(c.games.OfferDraw(ctx, &boarddv1.OfferDrawRequest{
		GameId: c.game, Color: color, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}

func (c *client) takeback(ctx context.Context, args []string) error {
	if isAnswer(args) {
		return c.printChange(c.games.AnswerTakeback(ctx, &boarddv1.AnswerTakebackRequest{
			GameId: c.game, Accept: args[0] == "accept", RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
		}))
	}
	color, err := parseOfferer(args)
	if err != nil {
		return err
	}
	return c.printChange(c.games.OfferTakeback(ctx, &boarddv1.OfferTakebackRequest{
		GameId: c.game, Color: color, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}
