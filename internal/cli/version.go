package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/postgres"
)

// version is what the Go tools have stamped on the binary: a tag, or else the commit and its time.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return "(devel)"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version, and the data formats that it reads", Args: arguments(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "boardd %s\nbuilt with %s for %s/%s\nreads data folders up to format %d, and PostgreSQL up to schema %d\n",
				version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, layout.Format, postgres.Schema)
		},
	}
}
