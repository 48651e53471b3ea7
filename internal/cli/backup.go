package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/rescue"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func backupCommand() *cobra.Command {
	cmd, _ := clientCommand(&cobra.Command{
		Use: "backup FOLDER", Short: "Copy a running server's games to a new data folder", Args: arguments(1, 1),
		Long: "Copy a running server's games, as they stand at one instant, to a new data folder,\nand verify the copy. If games are damaged it copies the others, and exits with 1.\n\nTo restore, serve it: boardd serve --data FOLDER",
	}, func(ctx context.Context, c *client, args []string) error {
		ctx, stop := untilSignal(ctx)
		defer stop()
		return c.backup(ctx, args[0])
	})
	return cmd
}

func (c *client) backup(ctx context.Context, folder string) error {
	records := 0
	var damage error // of the server's store
	report, err := rescue.WriteBackup(ctx, vfs.Default, folder, func(set func(key, value []byte) error) error {
		stream, err := c.admin.Backup(ctx, &boarddv1.BackupRequest{})
		for err == nil {
			var chunk *boarddv1.BackupResponse
			chunk, err = stream.Recv()
			for _, record := range chunk.GetRecords() {
				records++
				err = cmp.Or(err, set(record.Key, record.Value))
			}
		}
		if status.Code(err) == codes.DataLoss {
			damage = err
		} else if !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case c.json:
		err = c.printJSON(map[string]any{"folder": folder, "records": records, "report": report})
	default:
		if !report.Whole() {
			printDamage(c.out, report)
			c.printf("%s\n", countGames(report))
		}
		c.printf("copied %d records to %s; to restore, serve it with --data\n", records, folder)
	}
	if !report.Whole() {
		return cmp.Or(err, damage, errReported)
	}
	return cmp.Or(err, damage)
}
