package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func backupCommand() *cobra.Command {
	cmd, _ := clientCommand(&cobra.Command{
		Use: "backup FOLDER", Short: "Copy a running server's games to a new data folder", Args: arguments(1, 1),
		Long: "Copy a running server's games, as they stand at one instant, to a new data folder.\n\nTo restore, serve it: boardd serve --data FOLDER",
	}, func(ctx context.Context, c *client, args []string) error {
		ctx, stop := untilSignal(ctx)
		defer stop()
		return c.backup(ctx, args[0])
	})
	return cmd
}

func (c *client) backup(ctx context.Context, folder string) error {
	records := 0
	err := journal.WriteBackup(folder, func(update func(func(journal.Writer) error) error) error {
		stream, err := c.admin.Backup(ctx, &boarddv1.BackupRequest{})
		for err == nil {
			var chunk *boarddv1.BackupResponse
			if chunk, err = stream.Recv(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				break
			}
			records += len(chunk.Records)
			err = update(func(w journal.Writer) (err error) {
				for _, record := range chunk.Records {
					err = errors.Join(err, w.Set(record.Key, record.Value))
				}
				return err
			})
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case c.json:
		return c.printJSON(map[string]any{"folder": folder, "records": records})
	default:
		c.printf("copied %d records to %s; to restore, serve it with --data\n", records, folder)
		return nil
	}
}
