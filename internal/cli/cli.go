// Package cli is boardd's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// Main runs a command line, and returns the exit code.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		printFatal(stderr, cmd, args, err)
	}
	return 1
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := serveCommand() // with no command, boardd serves
	root.Use, root.Args = "boardd", nil
	root.Short = "A chess server in which every square is an actor"
	root.Long = root.Short + ".\n\nWith no command it serves. Every flag is also an environment variable: --max-games is BOARDD_MAX_GAMES."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return readSettings(cmd.Flags()) }
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true }) // they are in "serve --help"

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Serve", serveCommand(), healthCommand(), backupCommand(), verifyCommand(), migrateCommand())
	group("Play", append(verbCommands(playVerbs), watchCommand(), shellCommand(), botCommand())...)
	group("Arbitrate, as the admin", verbCommands(arbiterVerbs)...)
	group("Files", pgnCommand(), importCommand(), exportCommand())
	group("Look inside", append(verbCommands(debugVerbs), messagesCommand(), perftCommand(), simCommand(), benchCommand())...)
	group("Learn", sceneCommand(), exploreCommand(), markCommand(), ticTacToeCommand())
	root.AddCommand(versionCommand())
	root.Version = version()
	root.SetVersionTemplate("boardd {{.Version}}\n")
	return root
}

// untilSignal ends a context at the first interrupt. A second ends the process.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// arguments checks their number, and shows the usage where it is wrong. It refuses an empty
// one, which a script's unset variable leaves, and which would pass for the current folder or for no argument.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		if slices.Contains(args, "") {
			return fmt.Errorf("an argument is empty; usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func within(flag string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("--%s must be from %d to %d, not %d", flag, least, most, value)
	}
	return nil
}
