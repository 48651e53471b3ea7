package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/board/pgn"
	"github.com/boardd/boardd/internal/bench"
)

const maxScripts = 10_000

type benchFlags struct {
	callers  int
	duration time.Duration
	file     string
	seed     uint64
	stream   bool
}

func benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use: "bench", Short: "Load a server with games, and print moves a second and their latency", Args: arguments(0, 0),
		Long: "Load a server with games, and print moves a second and their latency.\n\n" +
			"Each caller plays one game after another. The games are deleted afterwards, which needs the admin token if tokens are on.",
	}
	clientCommand(cmd, func(ctx context.Context, c *client, _ []string) error {
		return c.bench(ctx, f, cmd.InOrStdin(), cmd.ErrOrStderr())
	})
	cmd.Flags().IntVar(&f.callers, "callers", 64, "how many games are played at once")
	cmd.Flags().DurationVar(&f.duration, "duration", 10*time.Second, "how long to play, up to an hour")
	cmd.Flags().StringVar(&f.file, "pgn", "", "replay the first 10,000 good games of this `file`, and not random ones")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the seed of the random games")
	cmd.Flags().BoolVar(&f.stream, "stream", false, "send all calls over one Play stream, as a site's gateway would")
	return cmd
}

func (f benchFlags) scripts(stdin io.Reader) (scripts []bench.Script, err error) {
	if f.file == "" {
		for n := range uint64(1000) {
			scripts = append(scripts, bench.Seeded(f.seed+n, 80))
		}
		return scripts, nil
	}
	enough := errors.New("enough")
	err = (&gameFiles{stdin: stdin, stderr: io.Discard}).eachGame(f.file, 1, func(game *pgn.Game, bad *pgn.Error) error {
		if bad == nil && len(game.Moves) > 0 {
			scripts = append(scripts, bench.FromPGN(game))
		}
		if len(scripts) == maxScripts {
			return enough
		}
		return nil
	})
	if err == nil && len(scripts) == 0 {
		err = errors.New("it holds no good game with a move")
	}
	if err != nil && !errors.Is(err, enough) {
		return nil, fmt.Errorf("%s: %w", f.file, err)
	}
	return scripts, nil
}

func (c *client) bench(ctx context.Context, f benchFlags, stdin io.Reader, stderr io.Writer) error {
	if f.duration <= 0 || f.duration > time.Hour {
		return fmt.Errorf("--duration must be up to an hour, not %v", f.duration)
	}
	scripts, err := f.scripts(stdin)
	if err := errors.Join(err, within("callers", f.callers, 1, 10_000)); err != nil {
		return err
	}
	players := bench.NewPlayers(c.games, scripts)
	running, stop := untilSignal(ctx)
	defer stop()
	if f.stream {
		if players.Play, err = bench.OpenStream(running, c.games); err != nil {
			return err
		}
	}
	result, err := bench.Run(running, players.Callers(f.callers), f.duration, func(moves int64, elapsed time.Duration) {
		fmt.Fprintf(stderr, "%v of %v: %d moves\n", elapsed.Round(time.Second), f.duration, moves)
	})
	if failure := players.Clear(ctx); failure != nil && result.Calls > 0 {
		fmt.Fprintf(stderr, "the games called %s* are left on the server: %s\n", players.Prefix(), status.Convert(failure).Message())
	}
	if err != nil && running.Err() == nil { // an interrupt only cuts the run short
		return err
	}
	at := func(percent float64) time.Duration { return result.Percentile(percent).Round(time.Microsecond) }
	if c.json {
		return c.printJSON(map[string]any{
			"moves": result.Calls, "seconds": result.Elapsed.Seconds(), "movesPerSecond": result.Rate(),
			"p50Seconds": at(50).Seconds(), "p90Seconds": at(90).Seconds(), "p99Seconds": at(99).Seconds(), "maxSeconds": at(100).Seconds(),
		})
	}
	c.printf("%d moves in %v by %d callers: %.0f moves a second\n", result.Calls, result.Elapsed.Round(time.Millisecond), f.callers, result.Rate())
	c.printf("latency: p50 %v, p90 %v, p99 %v, max %v\n", at(50), at(90), at(99), at(100))
	return nil
}
