package cli

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/heap"
	"github.com/boardd/boardd/internal/sim"
)

func simCommand() *cobra.Command {
	var seed uint64
	var runs, threads int
	cmd := &cobra.Command{
		Use: "sim", Short: "Run the actors through a seeded storm of faults, and check the guarantees", Args: arguments(0, 0),
		Long: "Run the actors through a seeded storm of faults, and check the guarantees.\n\n" +
			"One run prints every message, and the same seed always prints the same. With --runs, only the totals are printed.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(within("runs", runs, 1, math.MaxInt32), within("threads", threads, 1, maxThreads))
			if err != nil {
				return err
			}
			heap.Pace()
			out := bufio.NewWriter(cmd.OutOrStdout())
			var tally sim.Tally
			if runs == 1 {
				tally, err = sim.Run(actors.NewSystem(), seed, out)
			} else {
				tally, err = sim.RunMany(cmd.Context(), seed, uint64(runs), threads, func(done uint64) {
					if done%5000 == 0 {
						fmt.Fprintf(cmd.ErrOrStderr(), "%d of %d runs\n", done, runs)
					}
				})
			}
			for _, name := range slices.Sorted(maps.Keys(tally)) {
				fmt.Fprintf(out, "%10d  %s\n", tally[name], name)
			}
			if err == nil {
				fmt.Fprintln(out, "the guarantees held")
			}
			return errors.Join(err, out.Flush())
		},
	}
	cmd.Flags().Uint64Var(&seed, "seed", 1, "the first run's seed")
	cmd.Flags().IntVar(&runs, "runs", 1, "how many seeds to run")
	cmd.Flags().IntVar(&threads, "threads", runtime.GOMAXPROCS(0), "how many to run at once")
	return cmd
}
