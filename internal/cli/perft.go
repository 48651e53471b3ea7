package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/perft"
)

const (
	maxPerftDepth = 13 // from the start, the next count overflows 64 bits
	maxThreads    = 1024
)

func perftCommand() *cobra.Command {
	var (
		fen, via         string
		depth, threads   int
		chess960, divide bool
	)
	cmd := &cobra.Command{
		Use: "perft --depth N", Short: "Count the sequences of legal moves, to test the rules", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			parse := board.ParseFEN
			if chess960 {
				parse = board.ParseChess960FEN
			}
			position, err := parse(fen)
			if depth == -1 {
				return errors.New("perft needs --depth, such as --depth 5")
			}
			if err := errors.Join(err, within("depth", depth, 0, maxPerftDepth), within("threads", threads, 1, maxThreads)); err != nil {
				return err
			}
			var branches []perft.Branch
			switch {
			case via != "mirror" && via != "squares":
				err = fmt.Errorf("--via must be mirror or squares, not %q", via)
			case depth == 0:
				branches, divide = []perft.Branch{{Nodes: 1}}, false
			case via == "squares":
				branches, err = perft.Squares(cmd.Context(), actors.NewSystem(), position, depth, threads)
			default:
				branches = perft.Mirror(position, depth, threads)
			}
			if err != nil {
				return err
			}
			slices.SortFunc(branches, func(a, b perft.Branch) int { return strings.Compare(a.Move, b.Move) })
			for i := 0; divide && i < len(branches); i++ {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %d\n", branches[i].Move, branches[i].Nodes)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Nodes searched: %d\n", perft.Total(branches))
			return nil
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&depth, "depth", -1, "the length of the sequences, in `plies`")
	flags.Lookup("depth").DefValue = "0" // so that the help names no default
	flags.StringVar(&fen, "fen", board.StartPosition().FEN(), "the `position`")
	flags.BoolVar(&chess960, "chess960", false, "read the position as Chess960")
	flags.IntVar(&threads, "threads", 1, "how many threads count")
	flags.StringVar(&via, "via", "mirror", "\"mirror\": the move generator; \"squares\": messages to the actors")
	flags.BoolVar(&divide, "divide", false, "also print the count for each first move")
	return cmd
}
