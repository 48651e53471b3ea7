package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/heap"
	"github.com/boardd/boardd/internal/lessons"
)

const (
	maxFaults     = 8
	firstProgress = 1000 // states
	progressEvery = 128_000
)

type exploration struct {
	workbench.Options
	fen, dashboard                  string
	moves                           []string
	broken, chess960, retry, asJSON bool
}

func exploreCommand() *cobra.Command {
	var e exploration
	cmd := &cobra.Command{
		Use: "explore [SCENE]", Short: "Search every ordering of a scene or a move for a bad run", Args: arguments(0, 1),
		Long: "Search every ordering of a scene or a move for a bad run. It needs no server.\n\n" +
			"The exit code is 0 only if the search was complete and every check holds.",
		Example: "  boardd explore late --break\n  boardd explore --fen '4k3/8/8/8/8/8/8/4K2R w K - 0 1' --move O-O --faults 2",
		RunE: func(cmd *cobra.Command, args []string) error {
			start, err := e.start(args)
			if err = errors.Join(err, within("faults", e.Faults, 0, maxFaults), within("states", e.States, 1, math.MaxInt32)); err != nil {
				return err
			}
			scene, err := lessons.Find(start)
			if err != nil && len(args) > 0 {
				return fmt.Errorf("%w; %q lists the scenes", err, cmd.Root().Name()+" scene")
			} else if err != nil {
				return err
			}
			if err := e.checkMoves(cmd, scene.Program); err != nil {
				return err
			}
			return e.search(cmd, start, scene.Program)
		},
	}
	cmd.ValidArgs = sceneNames()
	flags := cmd.Flags()
	flags.BoolVar(&e.broken, "break", false, "turn the scene's safeguard off")
	flags.IntVar(&e.Faults, "faults", 1, "the most faults in one run")
	flags.IntVar(&e.States, "states", 10*workbench.DefaultStates, "stop after this many states")
	flags.StringVar(&e.fen, "fen", "", "the position before the moves (default the usual start)")
	flags.StringArrayVar(&e.moves, "move", nil, "a move, undo or audit; repeat it for several")
	flags.BoolVar(&e.chess960, "chess960", false, "castle as in Chess960")
	flags.BoolVar(&e.retry, "retry", false, "send each move again, late, under its request id")
	flags.BoolVar(&e.asJSON, "json", false, "print the result as JSON")
	flags.StringVar(&e.dashboard, "dashboard", "http://127.0.0.1:8064/", "the server that a bad run's link opens")
	return cmd
}

// start returns the flags as the start of a run.
func (e *exploration) start(scene []string) (string, error) {
	query := url.Values{"fen": {e.fen}, "move": e.moves}
	switch {
	case len(scene) > 0 && (e.fen != "" || e.moves != nil || e.chess960 || e.retry):
		return "", errors.New("a scene has its own position and moves")
	case len(scene) > 0:
		query = url.Values{"scene": scene}
	case e.moves == nil:
		return "", errors.New("name a scene, or a move with --move")
	case e.broken:
		return "", errors.New("only a scene of the lessons has a safeguard for --break to turn off; for moves of your own, make a teacher's scene in the dashboard")
	}
	for name, set := range map[string]bool{"break": e.broken, "chess960": e.chess960, "retry": e.retry} {
		if set {
			query.Set(name, "1")
		}
	}
	return query.Encode(), nil
}

// checkMoves makes the moves once, so that a slip of the pen does not pass for a proof.
func (e *exploration) checkMoves(cmd *cobra.Command, program workbench.Program) error {
	moves := slices.DeleteFunc(slices.Clone(e.moves), lessons.IsAudit)
	if len(moves) == 0 {
		return nil
	}
	trace, err := workbench.Play(program, workbench.InOrder)
	var refusals []string
	var call string // the latest
	left := moves
	for _, step := range trace.Steps {
		for _, m := range step.Seen {
			if m.Name == "call" {
				call = m.Detail
			}
			if m.Name == "answer" && !lessons.IsAudit(call) && len(left) > 0 {
				if m.Detail != "ok" {
					refusals = append(refusals, fmt.Sprintf("%.20q is refused: %s", left[0], m.Detail))
				}
				left = left[1:]
			}
		}
	}
	if len(refusals) == len(moves) || (len(refusals) > 0 && !e.retry) { // a refusal that is sent again is worth a search
		return errors.New(refusals[0])
	}
	for _, refusal := range refusals {
		fmt.Fprintln(cmd.ErrOrStderr(), refusal)
	}
	return err
}

func (e *exploration) search(cmd *cobra.Command, start string, program workbench.Program) error {
	heap.Pace()
	e.NoFaults = e.Faults == 0
	next := firstProgress
	e.Progress = func(states, steps int) {
		if states >= next {
			fmt.Fprintf(cmd.ErrOrStderr(), "searching: over %d states, with runs of %d steps\n", next, steps)
			next += min(next, progressEvery)
		}
	}
	result, err := workbench.Search(cmd.Context(), program, e.Options)
	if err != nil {
		return err
	}
	var link string
	if result.Broken != nil {
		link = workbench.Run{Start: start, Decisions: result.Run}.Link(strings.TrimSuffix(e.dashboard, "/") + "/")
	}
	switch out := cmd.OutOrStdout(); {
	case e.asJSON:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(struct {
			workbench.Result
			Start string `json:"start"`
			Link  string `json:"link,omitempty"`
		}{result, start, link})
	case link != "":
		_, err = fmt.Fprintf(out, "%v\nWith a server running, this opens it:\n%s\n", result, link)
	default:
		_, err = fmt.Fprintln(out, result)
	}
	if result.Broken != nil {
		return fmt.Errorf("a run breaks %q", result.Broken.Name)
	} else if !result.Holds {
		return errors.New("the search was not complete: raise --states, or lower --faults")
	}
	return err
}
