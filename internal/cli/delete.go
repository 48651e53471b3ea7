package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const deleteHelp = `Filters spare unfinished games, unless --status or --result asks for them. They always spare the games that are locked,
have a clock or a wait for a first move running or stopped, or change meanwhile. Try them with --dry-run first.`

// deleteWindow is how many games are deleted at once, so that they share their syncs.
const deleteWindow = 16

// deleteFlags has filters that no variable sets, or BOARDD_TAG and a missing argument would delete an archive.
func deleteFlags(flags *pflag.FlagSet, c *client) {
	filters := pflag.NewFlagSet("", pflag.ContinueOnError)
	filterFlags(filters, c)
	filters.VisitAll(func(flag *pflag.Flag) {
		flag.Value, flag.Annotations = filled{flag.Value}, map[string][]string{typedOnly: {}}
	})
	flags.AddFlagSet(filters)
	flags.BoolVar(&c.dryRun, "dry-run", false, "say what would be deleted, and delete nothing")
	refuseEmpty(flags, "dry-run")
}

// filled refuses what a script's unset variable leaves, since that filter would pass nearly every game.
type filled struct{ pflag.Value }

func (f filled) Set(text string) error {
	if text := strings.TrimSpace(text); text == "" || strings.Index(text, "=") == len(text)-1 {
		return errors.New("a filter of delete needs a value; --tag NAME=? finds the games without that tag")
	}
	return f.Value.Set(text)
}

func (c *client) delete(ctx context.Context, _ []string) error {
	switch filtered := c.filter.given(); {
	case filtered == (c.game != ""):
		return errors.New("name a game or give filters, such as --older-than 90d, but not both")
	case filtered && (c.requestID != "" || c.version != 0):
		return errors.New("--request-id and --expected-version are for one game, not for filters")
	case filtered:
		return c.deleteAll(ctx)
	case c.dryRun:
		response, err := c.games.GetGame(ctx, &boarddv1.GetGameRequest{GameId: c.game})
		return c.print(response, err, func() { c.printf("would delete %s\n", c.game) })
	}
	response, err := c.games.DeleteGame(ctx, &boarddv1.DeleteGameRequest{
		GameId: c.game, RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(),
	})
	return c.print(response, err, func() { c.printf("deleted %s\n", c.game) })
}

func (c *client) deleteAll(ctx context.Context) error {
	verb, deleted, spared := map[bool]string{true: "would delete", false: "deleted"}[c.dryRun], int64(0), 0
	err := c.eachPage(ctx, func(page *boarddv1.ListGamesResponse) error {
		// A server that gives no results also ignores most filters, so this would delete games that nobody chose.
		if slices.ContainsFunc(page.Games, func(game *boarddv1.Game) bool { return game.Result == "" && game.Version > 0 }) {
			return errors.New("the server runs an older boardd, which passes over some filters: upgrade it first")
		}
		gone, err := c.deleteListed(ctx, page.Games)
		deleted, spared = deleted+int64(len(gone)), spared+len(page.Games)-len(gone)
		return errors.Join(err, c.print(&boarddv1.ListGamesResponse{Games: gone}, nil, func() {
			for _, game := range gone {
				c.printf("%s\n", strings.TrimSpace(fmt.Sprint(verb, " ", game.Id, "  ", game.Result, "  ", players(game))))
			}
		}))
	})
	if !c.json && err == nil {
		c.printf("%s %s, and spared %d locked, running, changed or damaged\n", verb, count(deleted, "game"), spared)
	}
	return err
}

// deleteListed deletes each game only at the version that passed the filters.
func (c *client) deleteListed(ctx context.Context, listed []*boarddv1.Game) ([]*boarddv1.Game, error) {
	gone := make([]*boarddv1.Game, len(listed))
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(deleteWindow)
	for i, game := range listed {
		group.Go(func() (err error) {
			if c.filter.spares(game) || failed.Err() != nil {
				return ctx.Err()
			}
			if !c.dryRun {
				_, err = c.games.DeleteGame(ctx, &boarddv1.DeleteGameRequest{GameId: game.Id, ExpectedVersion: &game.Version})
			}
			switch status.Code(err) {
			case codes.OK:
				gone[i] = game
			case codes.Aborted, codes.NotFound:
			default:
				return err
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(gone, func(game *boarddv1.Game) bool { return game == nil }), err
}

// spares reports whether a game that passes the filters is kept all the same. The dashboard has this rule too, in api/purge.ts.
func (f *filter) spares(game *boarddv1.Game) bool {
	// An unfinished game can pass a filter on its state only if that filter asks for it.
	unasked := game.Status == boarddv1.Status_STATUS_ONGOING && len(f.status)+len(f.results) == 0
	damaged := game.Version == 0
	return unasked || damaged || game.Locked || againstTime(game)
}

// againstTime does not go by which clock runs, since none does while a game is set aside.
func againstTime(game *boarddv1.Game) bool {
	timed := game.Clocks != nil
	if game.Ply < 2 {
		timed = game.FirstMoveTimeout != nil
	}
	return game.Status == boarddv1.Status_STATUS_ONGOING && (timed || game.ClocksStopped)
}
