package cli

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/marking"
)

var markHelp = fmt.Sprintf(`Mark files of links to puzzles and scenes, by replaying them. It needs no server, and fetches nothing.

A file has plain lines, or is CSV or TSV, in UTF-8 or UTF-16. The file - is standard input.
A student's name is in the columns that the header calls name or student, or else is the text before the link.

The exit code is 0 if every line could be marked, whether or not it is solved.

A file has at most %d MiB and %d links, a line %d KiB, and a run %d steps.
A link has %v for its replay. Each search, for par or of a fix, has %v and is made once.`,
	marking.MaxFileBytes>>20, marking.MaxEntries, marking.MaxLineBytes>>10, workbench.MaxSteps, marking.MaxReplayTime, marking.MaxSearchTime)

func markCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mark FILE...", Short: "Mark students' links to puzzles and scenes", Long: markHelp, Args: arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, files []string) error {
			marker := marking.NewMarker()
			var report marking.Report
			var failure error
			for _, file := range files {
				sheet, err := readSheet(file, cmd.InOrStdin())
				if err != nil {
					fmt.Fprintln(cmd.ErrOrStderr(), "boardd:", err)
					failure = errReported
				}
				for _, warning := range sheet.Warnings {
					fmt.Fprintf(cmd.ErrOrStderr(), "boardd: warning: %s: %s\n", file, warning)
				}
				for _, entry := range sheet.Entries {
					report.Add(file, marker.Mark(cmd.Context(), entry))
				}
			}
			if err := report.Print(cmd.OutOrStdout()); err != nil {
				return err
			}
			if report.Unmarked > 0 {
				return errReported
			}
			return failure
		},
	}
}

func readSheet(name string, stdin io.Reader) (marking.Sheet, error) {
	if name == "-" {
		return marking.ReadSheet("standard input", stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return marking.Sheet{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	return marking.ReadSheet(name, file)
}
