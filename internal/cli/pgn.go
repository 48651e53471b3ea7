package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/board/pgn"
)

func pgnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "pgn", Short: "Work with PGN files, without a server", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(pgnCheckCommand())
	return cmd
}

func pgnCheckCommand() *cobra.Command {
	var check pgnCheck
	cmd := &cobra.Command{
		Use: "check FILE...", Short: "Play through every game of PGN files, and report the bad ones", Args: arguments(1, math.MaxInt),
		Long: "Play through every game of PGN files, and report the bad ones.\n\n" +
			"A file may be compressed with gzip or zstd, and \"-\" is standard input.\n" +
			"The exit code is 1 if a game is bad, or a file cannot be read or holds no game.",
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := within("threads", check.threads, 1, maxThreads); err != nil {
				return err
			}
			if os.Getenv("GOGC") == "" {
				// So little stays alive that the collector would run every few hundred games.
				defer debug.SetGCPercent(debug.SetGCPercent(400))
			}
			if err := check.files.connect(cmd); err != nil {
				return err
			}
			check.stdout, check.stderr = bufio.NewWriter(cmd.OutOrStdout()), cmd.ErrOrStderr()
			return check.run(cmd.Context(), files)
		},
	}
	cmd.Flags().BoolVar(&check.json, "json", false, "print a line of JSON for each game, with its tags and its final FEN and result, or its error")
	cmd.Flags().IntVar(&check.threads, "threads", 1, "how many threads play the games")
	check.files.addFlags(cmd)
	return cmd
}

// pgnCheck is one run of "pgn check".
type pgnCheck struct {
	json    bool
	threads int

	files  gameFiles
	stdout *bufio.Writer
	stderr io.Writer

	good, bad, plies int
}

func (c *pgnCheck) run(ctx context.Context, files []string) error {
	failed := false
	for _, name := range files {
		err := c.checkFile(ctx, name)
		if err := errors.Join(c.stdout.Flush(), ctx.Err()); err != nil {
			return err
		}
		if err != nil {
			fmt.Fprintf(c.stderr, "boardd: %s: %v\n", name, err)
			failed = true
		}
	}
	if !c.json {
		fmt.Fprintf(c.stdout, "games: %d good, %d bad; plies: %d\n", c.good, c.bad, c.plies)
	}
	if err := c.stdout.Flush(); err != nil || !failed && c.bad == 0 {
		return err
	}
	return errReported
}

func (c *pgnCheck) checkFile(ctx context.Context, name string) error {
	return c.files.eachGame(name, c.threads, func(game *pgn.Game, bad *pgn.Error) error {
		if bad != nil {
			return errors.Join(c.reportBad(name, bad), ctx.Err())
		}
		return errors.Join(c.reportGood(name, game), ctx.Err())
	})
}

// checkedGame is a line of the output in JSON.
type checkedGame struct {
	File    string            `json:"file"`
	Game    int               `json:"game"`
	Line    int               `json:"line"`
	Tags    map[string]string `json:"tags"`
	FEN     string            `json:"fen,omitempty"`
	Result  string            `json:"result,omitempty"`
	Warning string            `json:"warning,omitempty"`
	Error   string            `json:"error,omitempty"`
}

func (c *pgnCheck) reportGood(file string, game *pgn.Game) error {
	c.good++
	c.plies += len(game.Moves)
	if warnOf(c.stderr, file, game.Line, game.Number, game.Warning); !c.json {
		return nil
	}
	return c.printJSON(checkedGame{File: file, Game: game.Number, Line: game.Line, FEN: game.Final().FEN(), Result: game.Outcome().Result, Warning: game.Warning}, game.Tags)
}

func (c *pgnCheck) reportBad(file string, bad *pgn.Error) error {
	c.bad++
	if c.json {
		return c.printJSON(checkedGame{File: file, Game: bad.Number, Line: bad.Line, Error: bad.Err.Error()}, bad.Tags)
	}
	_, err := fmt.Fprintf(c.stdout, "%s:%d: game %d: %v\n", file, bad.Line, bad.Number, bad.Err)
	return err
}

func (c *pgnCheck) printJSON(line checkedGame, tags pgn.Tags) error {
	line.Tags = make(map[string]string, len(tags))
	for _, tag := range tags {
		if _, repeated := line.Tags[tag.Name]; !repeated {
			line.Tags[tag.Name] = tag.Value
		}
	}
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}
