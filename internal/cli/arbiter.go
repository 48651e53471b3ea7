package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var arbiterVerbs = []verb{
	{name: "abort", summary: "Call a game off; a seat may until both have moved", run: (*client).abort, flags: changeFlags},
	{name: "adjudicate", args: "1-0|0-1|1/2-1/2", least: 1, most: 1, summary: "Decide a game in play", more: resultHelp, run: (*client).adjudicate, flags: changeFlags},
	{name: "correct", args: "RESULT", least: 1, most: 1, summary: "Give a finished game another result", more: resultHelp + ` So may 0-0, 1/2-0, 0-1/2, and * to annul the game.`, run: (*client).correct, flags: changeFlags},
	{name: "clock", args: "ACTION [SIDE TIME]", least: 1, most: 3, summary: "Change a side's time, or stop or restart the clocks", more: clockHelp, run: (*client).clock, flags: changeFlags},
	{name: "edit", summary: "Change the players' names or the tags", run: (*client).edit, flags: []flagSet{onceFlags, versionFlags, editFlags}},
	{name: "lock", summary: "Refuse all changes but the arbiter's", run: (*client).lock, flags: changeFlags},
	{name: "unlock", summary: "Take changes again", run: (*client).unlock, flags: changeFlags},
	{name: "reissue", args: "white|black", least: 1, most: 1, summary: "Replace a side's token", run: (*client).reissue, flags: changeFlags},
}

const (
	resultHelp = `The result may also be given as white, black or draw.`
	clockHelp  = `The actions are "add white 2m", "subtract black 30s", "set white 1h30m", "stop" and "restart".`
)

func (c *client) abort(ctx context.Context, _ []string) error {
	return c.printChange(c.admin.AbortGame(ctx, &boarddv1.AbortGameRequest{
		GameId: c.game, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}

func parseResult(word string) (string, error) {
	if result, named := map[string]string{"white": "1-0", "black": "0-1", "draw": "1/2-1/2"}[strings.ToLower(word)]; named {
		return result, nil
	}
	return pgn.ParseResult(word)
}

func (c *client) adjudicate(ctx context.Context, args []string) error {
	result, _ := parseResult(args[0])
	winner, known := map[string]boarddv1.Color{"1-0": boarddv1.Color_COLOR_WHITE, "0-1": boarddv1.Color_COLOR_BLACK, "1/2-1/2": 0}[result]
	if !known {
		return fmt.Errorf("the result must be 1-0, 0-1, 1/2-1/2, white, black or draw, not %q; \"correct\" gives a finished game any other", args[0])
	}
	return c.printChange(c.admin.AdjudicateGame(ctx, &boarddv1.AdjudicateGameRequest{
		GameId: c.game, Winner: winner, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}

func (c *client) correct(ctx context.Context, args []string) error {
	result, err := parseResult(args[0])
	if err != nil {
		return err
	}
	return c.printChange(c.admin.CorrectResult(ctx, &boarddv1.CorrectResultRequest{
		GameId: c.game, Result: result, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}

func (c *client) clock(ctx context.Context, args []string) error {
	id, version := c.newRequestID(), c.expectedVersion()
	switch action := args[0]; {
	case action == "stop" && len(args) == 1:
		return c.printChange(c.admin.StopClocks(ctx, &boarddv1.StopClocksRequest{GameId: c.game, RequestId: id, ExpectedVersion: version}))
	case action == "restart" && len(args) == 1:
		return c.printChange(c.admin.RestartClocks(ctx, &boarddv1.RestartClocksRequest{GameId: c.game, RequestId: id, ExpectedVersion: version}))
	case len(args) != 3 || (action != "add" && action != "subtract" && action != "set"):
		return errors.New("t" + strings.TrimSuffix(clockHelp[1:], "."))
	}
	color, err := parseSide(args[1:2])
	if err != nil {
		return err
	}
	span, err := parseSpan(args[2])
	if err != nil {
		return fmt.Errorf("the time needs a unit, as in 30s, 2m, 1h30m or 3d, not %q", args[2])
	}
	if args[0] == "subtract" {
		span = -span
	}
	request := &boarddv1.AdjustClockRequest{GameId: c.game, Color: color, RequestId: id, ExpectedVersion: version}
	if request.Adjustment = (&boarddv1.AdjustClockRequest_Add{Add: durationpb.New(span)}); args[0] == "set" {
		request.Adjustment = &boarddv1.AdjustClockRequest_Set{Set: durationpb.New(span)}
	}
	return c.printChange(c.admin.AdjustClock(ctx, request))
}

func editFlags(flags *pflag.FlagSet, c *client) {
	c.edits = nil
	for name, tag := range map[string]string{"white": "White", "black": "Black"} {
		flags.Func(name, tag+"'s `name`", func(value string) error {
			c.edits = append(c.edits, tag+"="+value)
			return nil
		})
	}
	flags.Func("tag", "set a PGN tag, as `NAME=VALUE`, or with no value remove it", func(tag string) error {
		c.edits = append(c.edits, tag)
		return nil
	})
}

func (c *client) edit(ctx context.Context, _ []string) error {
	tags, err := parseTags(c.edits)
	if err != nil || len(tags) == 0 {
		return cmp.Or(err, errors.New("say what to change, with --white, --black or --tag"))
	}
	return c.printChange(c.admin.EditGame(ctx, &boarddv1.EditGameRequest{
		GameId: c.game, Tags: tags, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	}))
}

func (c *client) lock(ctx context.Context, _ []string) error {
	return c.printChange(c.admin.LockGame(ctx, &boarddv1.LockGameRequest{GameId: c.game, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion()}))
}

func (c *client) unlock(ctx context.Context, _ []string) error {
	return c.printChange(c.admin.UnlockGame(ctx, &boarddv1.UnlockGameRequest{GameId: c.game, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion()}))
}

func (c *client) reissue(ctx context.Context, args []string) error {
	color, err := parseSide(args)
	if err != nil {
		return err
	}
	response, err := c.admin.ReissueSeat(ctx, &boarddv1.ReissueSeatRequest{
		GameId: c.game, Color: color, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	})
	return c.print(response, err, func() { c.printf("%s now plays with --token %s\n", side(color), response.Token) })
}
