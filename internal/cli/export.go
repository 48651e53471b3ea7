package cli

import (
	"context"
	"math"
	"slices"

	"github.com/spf13/cobra"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func exportCommand() *cobra.Command {
	cmd, c := clientCommand(&cobra.Command{
		Use: "export [GAME...]", Short: "Print games as PGN: those named, or all from the oldest", Args: arguments(0, math.MaxInt),
	}, func(ctx context.Context, c *client, ids []string) error { return c.export(ctx, ids) })
	filterFlags(cmd.Flags(), c)
	return cmd
}

func (c *client) export(ctx context.Context, ids []string) (err error) {
	if len(ids) == 0 {
		err = c.eachPage(ctx, func(page *boarddv1.ListGamesResponse) error {
			for _, game := range page.Games {
				if !game.Lab {
					ids = append(ids, game.Id)
				}
			}
			return nil
		})
		slices.Reverse(ids)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		var response *boarddv1.ExportGameResponse
		if response, err = c.games.ExportGame(ctx, &boarddv1.ExportGameRequest{GameId: ids[i]}); err != nil {
			break
		}
		if c.json {
			err = c.print(response, nil, nil)
		} else {
			_, err = c.out.Write([]byte(response.Pgn)) // this output is the data, so a full disk must show
		}
	}
	return err
}
