package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

const (
	maxOptions = 1000
	grace      = time.Second // for an engine to end its search, or itself, before it is made to
)

// Engine is a running UCI engine.
type Engine struct {
	*process
	name      string
	patience  time.Duration
	options   map[string]bool // those that it has, in lower case
	chess960  string          // what UCI_Chess960 was last set to for a game
	searching bool            // it owes a bestmove
}

// StartEngine runs a program with some arguments and sets its options, each
// "Name=Value". The engine is given up on if an answer is later than patience.
func StartEngine(ctx context.Context, program string, args, options []string, patience time.Duration) (*Engine, error) {
	p, err := startProcess(program, args)
	if err != nil {
		return nil, err
	}
	e := &Engine{process: p, name: program, patience: patience, options: map[string]bool{}}
	if err := e.greet(ctx, options); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close tells the engine to quit, and kills it if it does not.
func (e *Engine) Close() {
	if e.searching {
		e.send("stop")
	}
	e.send("quit")
	e.end(grace)
}

func (e *Engine) greet(ctx context.Context, options []string) error {
	e.send("uci")
	if _, err := e.await(ctx, "uciok", 0); err != nil {
		return err
	}
	var commands strings.Builder
	for _, option := range options {
		name, value, ok := strings.Cut(option, "=")
		if !ok || strings.ContainsFunc(option, unicode.IsControl) {
			return fmt.Errorf("an engine option is NAME=VALUE on one line, not %q", option)
		}
		if name = strings.Join(strings.Fields(name), " "); !e.options[strings.ToLower(name)] {
			return fmt.Errorf("the engine %s has no option %q", e.name, name)
		}
		fmt.Fprintf(&commands, "setoption name %s value %s\n", name, value)
	}
	e.send(commands.String() + "ucinewgame\nisready")
	_, err := e.await(ctx, "readyok", 0)
	return err
}

// await returns the rest of the first line that begins with a word, which is due after some time.
func (e *Engine) await(ctx context.Context, word string, due time.Duration) ([]string, error) {
	for overdue := time.After(due + e.patience); ; {
		select {
		case line, open := <-e.lines:
			switch words := strings.Fields(line); {
			case !open:
				return nil, cmp.Or(ctx.Err(), fmt.Errorf("the engine %s ended before it said %s: %w", e.name, word, e.exit))
			case len(words) > 0 && words[0] == word:
				return words[1:], nil
			case len(words) > 2 && words[0] == "option" && words[1] == "name" && len(e.options) < maxOptions:
				end := slices.Index(append(words, "type"), "type")
				e.options[strings.ToLower(strings.Join(words[2:end], " "))] = true
			}
		case <-overdue:
			return nil, fmt.Errorf("the engine %s has stalled: it did not say %s within %v", e.name, word, due+e.patience)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Choose implements [Player].
func (e *Engine) Choose(ctx context.Context, game board.Game, budget Budget) (board.Move, error) {
	position := game.Position()
	if err := e.prepare(ctx, position.IsChess960()); err != nil {
		return board.Move{}, err
	}
	command, due, stopAt := fmt.Sprint("go movetime ", milliseconds(budget.Think)), budget.Think, budget.Think+min(e.patience/2, grace)
	if clocks := budget.Clocks; clocks != nil {
		command = fmt.Sprintf("go wtime %d btime %d winc %d binc %d",
			milliseconds(clocks.White.AsDuration()), milliseconds(clocks.Black.AsDuration()), earned(clocks, true, game).Milliseconds(), earned(clocks, false, game).Milliseconds())
		due = timeLeft(clocks, position.Turn() == piece.White) / 2 // which leaves time to move when told to stop
		stopAt = due
	}
	e.send(positionCommand(game) + "\n" + command)
	answer, err := e.awaitMove(ctx, due, stopAt)
	if err != nil {
		return board.Move{}, err
	}
	text := append(answer, "")[0]
	m, err := position.ParseMove(text)
	if err != nil {
		return m, fmt.Errorf("the engine %s played the illegal move %.20q in %v: %w", e.name, text, position, err)
	}
	return m, nil
}

func milliseconds(d time.Duration) int64 { return max(d.Milliseconds(), 1) }

// awaitMove tells the engine to stop after some time, and so before it counts as stalled.
func (e *Engine) awaitMove(ctx context.Context, due, stopAt time.Duration) ([]string, error) {
	sent := make(chan struct{})
	stop := time.AfterFunc(stopAt, func() { e.send("stop"); close(sent) })
	answer, err := e.await(ctx, "bestmove", due)
	if e.searching = err != nil; !stop.Stop() {
		<-sent // or it might stop the next search
	}
	return answer, err
}

// prepare ends any search that was given up, and sets the rules.
func (e *Engine) prepare(ctx context.Context, chess960 bool) error {
	if e.searching {
		if _, err := e.awaitMove(ctx, 0, 0); err != nil {
			return err
		}
	}
	switch value, has := strconv.FormatBool(chess960), e.options["uci_chess960"]; {
	case chess960 && !has:
		return fmt.Errorf("the engine %s does not play Chess960", e.name)
	case has && value != e.chess960:
		e.send("setoption name UCI_Chess960 value " + value)
		e.chess960 = value
	}
	return nil
}

// positionCommand begins after a game's last null move, since engines do not take those.
func positionCommand(game board.Game) string {
	start, position, moves := game.Start(), game.Start(), []string{"moves"}
	for _, m := range game.Moves() {
		moves = append(moves, position.UCI(m))
		if position.Make(m); m == (board.Move{}) {
			start, moves = position, moves[:1]
		}
	}
	if len(moves) == 1 {
		moves = nil
	}
	return strings.Join(append([]string{"position fen", start.FEN()}, moves...), " ")
}
