package cli

import (
	"cmp"
	"context"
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

func (c *client) export(ctx context.Context, ids []string, stderr io.Writer) (err error) {
	var skipped error
	if len(ids) == 0 {
		err = c.eachPage(ctx, func(page *boarddv1.ListGamesResponse) error {
			for _, game := range page.Games {
				if !game.Lab {
					ids = append(ids, game.Id)
				}
			}
			return nil
		})
		if status.Code(err) == codes.DataLoss { // the games that were listed can still be had
			skipped, err = err, nil
		}
		slices.Reverse(ids)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		var response *boarddv1.ExportGameResponse
		response, err = c.games.ExportGame(ctx, &boarddv1.ExportGameRequest{GameId: ids[i]})
		switch code := status.Code(err); {
		case code == codes.NotFound || code == codes.DataLoss || code == codes.FailedPrecondition: // this game's own trouble
			fmt.Fprintf(stderr, "boardd: %s: %s\n", ids[i], status.Convert(err).Message())
			skipped, err = cmp.Or(skipped, errReported), nil
		case err != nil:
		case c.json:
			err = c.print(response, nil, nil)
		default:
			_, err = c.out.Write([]byte(response.Pgn)) // this output is the data, so a full disk must show
		}
	}
	return cmp.Or(err, skipped)
}
