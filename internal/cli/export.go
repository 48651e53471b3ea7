package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [GAME...]", Short: "Print games as PGN: those named, or all from the oldest", Args: arguments(0, math.MaxInt),
	}
	_, c := clientCommand(cmd, func(ctx context.Context, c *client, ids []string) error { return c.export(ctx, ids, cmd.ErrOrStderr()) })
	filterFlags(cmd.Flags(), c)
	return cmd
}

// exportWindow is how many games are asked for at once, so that an export does not wait out a round trip for each.
const exportWindow = 8

func (c *client) export(ctx context.Context, ids []string, stderr io.Writer) error {
	ids, skipped := c.chooseGames(ctx, ids, stderr)
	if skipped != nil && status.Code(skipped) != codes.DataLoss && !errors.Is(skipped, errReported) {
		return skipped // after those two, the games that were listed can still be had
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		response *boarddv1.ExportGameResponse
		err      error
	}
	var asked []chan answer
	for i, id := range ids {
		for _, ahead := range ids[i+len(asked) : min(i+exportWindow, len(ids))] {
			answered := make(chan answer, 1)
			asked = append(asked, answered)
			go func() {
				response, err := c.games.ExportGame(ctx, &boarddv1.ExportGameRequest{GameId: ahead})
				answered <- answer{response, err}
			}()
		}
		a := <-asked[0]
		asked = asked[1:]
		switch code := status.Code(a.err); {
		case code == codes.NotFound || code == codes.DataLoss || code == codes.FailedPrecondition: // this game's own trouble
			fmt.Fprintf(stderr, "boardd: %s: %s\n", id, status.Convert(a.err).Message())
			skipped, a.err = cmp.Or(skipped, errReported), nil
		case a.err != nil:
		case c.json:
			a.err = c.print(a.response, nil, nil)
		default:
			_, a.err = io.WriteString(c.out, a.response.Pgn) // this output is the data, so a full disk must show
		}
		if a.err != nil {
			return a.err
		}
	}
	return skipped
}

// chooseGames returns the games that pass the filters: of those named, or else of all.
func (c *client) chooseGames(ctx context.Context, named []string, stderr io.Writer) (ids []string, err error) {
	if len(named) > 0 && !c.filter.given() {
		return named, nil
	}
	err = c.eachPage(ctx, func(page *boarddv1.ListGamesResponse) error {
		for _, game := range page.Games {
			if !game.Lab {
				ids = append(ids, game.Id)
			}
		}
		return nil
	})
	if slices.Reverse(ids); len(named) == 0 || err != nil && status.Code(err) != codes.DataLoss {
		return ids, err
	}
	slices.Sort(ids)
	return slices.DeleteFunc(named, func(id string) bool {
		_, passes := slices.BinarySearch(ids, id)
		if !passes {
			fmt.Fprintf(stderr, "boardd: %s: no such game passes the filters\n", id)
			err = cmp.Or(err, errReported)
		}
		return !passes
	}), err
}
