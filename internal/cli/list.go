package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/spf13/pflag"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// filter is the flags that choose games.
type filter struct {
	player, color, from, to, age string
	status, results, tags        []string
}

func filterFlags(flags *pflag.FlagSet, c *client) {
	f := &c.filter
	flags.StringVar(&f.player, "player", "", "only games of a player with this `name`, in any order, case or accents")
	flags.StringVar(&f.color, "color", "", "only games in which that player had this `side`: white or black")
	flags.StringSliceVar(&f.status, "status", nil, "only games in this `state`: ongoing, finished, checkmate, timeout, ...")
	flags.StringSliceVar(&f.results, "result", nil, "only games with this `result`: 1-0, 0-1, 1/2-1/2, *, ...")
	flags.StringVar(&f.from, "from", "", "only games from this `date` on: 1858, 1858-11 or 1858-11-02")
	flags.StringVar(&f.to, "to", "", "only games up to and including this `date`")
	flags.StringVar(&f.age, "older-than", "", "only games created or imported longer ago than this `age`: 90d, 12h")
	flags.StringArrayVar(&f.tags, "tag", nil, "only games with this tag, as `NAME=VALUE`")
}

func (f *filter) given() bool {
	return strings.TrimSpace(f.player+f.color+f.from+f.to+f.age) != "" || len(f.status)+len(f.results)+len(f.tags) > 0
}

func (f *filter) request() (*boarddv1.ListGamesRequest, error) {
	tags, tagsErr := parseTags(f.tags)
	color, colorErr := parseSide(strings.Fields(f.color))
	request := &boarddv1.ListGamesRequest{PageSize: 1000, Player: f.player, Color: color, Results: f.results, DateFrom: f.from, DateTo: f.to, Tags: tags}
	if f.age != "" {
		age, err := parseSpan(f.age)
		if err != nil || age < 0 {
			return nil, fmt.Errorf("--older-than wants an age such as 90d or 12h, not %q", f.age)
		}
		request.CreatedBefore = timestamppb.New(time.Now().Add(-age))
	}
	for _, word := range f.status {
		statuses, err := parseStatus(word)
		if err != nil {
			return nil, err
		}
		request.Status = append(request.Status, statuses...)
	}
	return request, cmp.Or(tagsErr, colorErr)
}

// parseStatus gives the states that a word stands for.
func parseStatus(word string) (statuses []boarddv1.Status, _ error) {
	wanted := "STATUS_" + strings.ToUpper(strings.NewReplacer(" ", "_", "-", "_").Replace(strings.TrimSpace(word)))
	for name, number := range boarddv1.Status_value {
		status := boarddv1.Status(number)
		if name == wanted && status != boarddv1.Status_STATUS_UNSPECIFIED || wanted == "STATUS_FINISHED" && status > boarddv1.Status_STATUS_ONGOING {
			statuses = append(statuses, status)
		}
	}
	if len(statuses) == 0 {
		return nil, fmt.Errorf("--status wants a state such as ongoing, finished, checkmate or fifty-moves, not %q", word)
	}
	return statuses, nil
}

// eachPage lists the games that the filter flags choose.
func (c *client) eachPage(ctx context.Context, visit func(*boarddv1.ListGamesResponse) error) error {
	request, err := c.filter.request()
	for err == nil {
		var page *boarddv1.ListGamesResponse
		if page, err = c.games.ListGames(ctx, request); err == nil {
			err = visit(page)
		}
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			break
		}
	}
	return err
}

func (c *client) list(ctx context.Context, _ []string) error {
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	if !c.json {
		fmt.Fprintln(table, "GAME\tCREATED\tPLIES\tSTATE\tPLAYERS\tRESULT\tDATE\tEVENT")
	}
	return c.eachPage(ctx, func(page *boarddv1.ListGamesResponse) error {
		err := c.print(page, nil, func() {
			for _, game := range page.Games {
				created := game.CreateTime.AsTime().Local().Format(time.DateTime)
				if game.CreateTime == nil {
					created = "?" // a damaged game
				}
				fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t%s\t%s\t%s\n",
					game.Id, created, game.Ply, state(game), players(game), game.Result, printable(game.Date), printable(game.Event))
			}
		})
		return errors.Join(err, table.Flush())
	})
}
