package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"

	"github.com/boardd/boardd/internal/rescue"
)

func verifyCommand() *cobra.Command {
	var save string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "verify FOLDER", Short: "Check a backup, or the data of a stopped server", Args: arguments(1, 1),
		Long: "Check a backup, or the data folder of a stopped server.\n\nIt reads every file and replays every game, and changes nothing. If anything is\ndamaged, it says what and exits with 1.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			var report *rescue.Report
			if save == "" {
				report, err = rescue.Verify(ctx, vfs.Default, args[0])
			} else {
				report, err = rescue.Save(ctx, vfs.Default, args[0], save)
			}
			switch {
			case err != nil:
				return err
			case asJSON:
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
			default:
				printVerdict(cmd.OutOrStdout(), report, args[0], save)
			}
			if err == nil && !report.Whole() {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().StringVar(&save, "save", "", "also copy the games that can be read to this new `folder`")
	refuseEmpty(cmd.Flags(), "save")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as a line of JSON")
	return cmd
}

func printVerdict(out io.Writer, report *rescue.Report, folder, saved string) {
	if report.Refusal != "" {
		fmt.Fprintf(out, "a server refuses %s: %s\n", folder, report.Refusal)
	}
	printDamage(out, report)
	if report.Unfinished != "" {
		fmt.Fprintf(out, "%s ends in an unfinished write, which is dropped; unless the server crashed, the file was cut short and its last changes are lost\n", report.Unfinished)
	}
	if report.Refusal == "" || saved != "" {
		fmt.Fprintln(out, countGames(report))
	}
	switch {
	case saved != "":
		games := report.Healthy
		for _, game := range report.Damaged {
			if game.Mendable {
				games++
			}
		}
		fmt.Fprintf(out, "saved %d of them to %s; serve it with --data\n", games, saved)
		if report.Refusal != "" {
			fmt.Fprintln(out, "changes that were only in a damaged or missing file are lost, so a game may lack its last moves")
		}
	case report.Whole() && report.Unfinished != "":
		fmt.Fprintf(out, "the rest of %s is whole\n", folder)
	case report.Whole():
		fmt.Fprintf(out, "%s is whole\n", folder)
	default:
		fmt.Fprintf(out, "to copy what can be read: boardd verify %s --save NEW-FOLDER\n", folder)
	}
}

func printDamage(out io.Writer, report *rescue.Report) {
	for _, name := range report.Files {
		fmt.Fprintf(out, "the file %s is damaged\n", name)
	}
	for _, game := range report.Damaged {
		if game.Mendable {
			fmt.Fprintf(out, "game %s: %s; its moves can be saved\n", game.ID, game.Cause)
		} else {
			fmt.Fprintf(out, "game %s: %s\n", game.ID, game.Cause)
		}
	}
	for _, problem := range report.Records {
		fmt.Fprintln(out, problem)
	}
}

func countGames(report *rescue.Report) string {
	return fmt.Sprintf("games: %d healthy, %d damaged", report.Healthy, len(report.Damaged))
}
