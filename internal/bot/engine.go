package bot

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"github.com/boardd/boardd/board"
)

const maxEngineLine = 64 << 10

// Engine is a running UCI engine.
type Engine struct {
	name     string
	patience time.Duration
	process  *exec.Cmd
	stop     context.CancelFunc
	input    io.WriteCloser
	lines    chan string // closed when the engine's output ends
	exit     error       // set before that
	options  map[string]bool
}

// StartEngine runs a program and sets its options, each "Name=Value". The
// engine is given up on if an answer is later than patience.
func StartEngine(ctx context.Context, program string, options []string, patience time.Duration) (*Engine, error) {
	path, err := exec.LookPath(program)
	if err != nil { // Debian puts engines in a folder that is not on every PATH
		if path, _ = exec.LookPath("/usr/games/" + program); path == "" {
			return nil, fmt.Errorf("cannot find the engine %q: %w", program, errors.Unwrap(err))
		}
	}
	life, stop := context.WithCancel(ctx)
	e := &Engine{name: program, patience: patience, process: exec.CommandContext(life, path), stop: stop, lines: make(chan string), options: map[string]bool{}}
	output, outputErr := e.process.StdoutPipe()
	e.input, err = e.process.StdinPipe()
	if err := cmp.Or(outputErr, err, e.process.Start()); err != nil {
		stop()
		return nil, fmt.Errorf("cannot start the engine %s: %w", program, err)
	}
	// A child of the engine may keep the pipe open after the engine is killed.
	context.AfterFunc(life, func() { _ = output.Close() })
	go e.read(output)
	if err := e.greet(ctx, options); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Engine) read(output io.Reader) {
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, maxEngineLine); lines.Scan(); {
		e.lines <- lines.Text()
	}
	if lines.Err() != nil {
		e.stop()
	}
	e.exit = cmp.Or(lines.Err(), e.process.Wait(), errors.New("exit status 0"))
	close(e.lines)
}

// Close ends the engine's process.
func (e *Engine) Close() {
	e.stop()
	for range e.lines { // drained, so that its reader can end
	}
}

func (e *Engine) greet(ctx context.Context, options []string) error {
	if _, err := e.ask(ctx, "uci", "uciok", 0); err != nil {
		return err
	}
	var commands strings.Builder
	for _, option := range options {
		name, value, ok := strings.Cut(option, "=")
		if !ok || strings.ContainsFunc(option, unicode.IsControl) {
			return fmt.Errorf("an engine option is NAME=VALUE on one line, not %q", option)
		}
		if !e.options[strings.ToLower(name)] {
			return fmt.Errorf("the engine %s has no option %q", e.name, name)
		}
		fmt.Fprintf(&commands, "setoption name %s value %s\n", name, value)
	}
	_, err := e.ask(ctx, commands.String()+"ucinewgame\nisready", "readyok", 0)
	return err
}

// ask sends commands, and returns the rest of the first line that begins with a word.
func (e *Engine) ask(ctx context.Context, commands, word string, think time.Duration) ([]string, error) {
	// An engine that does not read must not block us. If it has ended, its output says so.
	go func() { _, _ = io.WriteString(e.input, commands+"\n") }()
	for overdue := time.After(think + e.patience); ; {
		select {
		case line, open := <-e.lines:
			if !open {
				return nil, cmp.Or(ctx.Err(), fmt.Errorf("the engine %s ended before it said %s: %w", e.name, word, e.exit))
			}
			if words := strings.Fields(line); len(words) > 0 && words[0] == word {
				return words[1:], nil
			}
			if rest, isOption := strings.CutPrefix(line, "option name "); isOption && len(e.options) < 1000 {
				name, _, _ := strings.Cut(rest, " type ")
				e.options[strings.ToLower(name)] = true
			}
		case <-overdue:
			return nil, fmt.Errorf("the engine %s has stalled: it did not say %s within %v", e.name, word, think+e.patience)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Choose implements [Player].
func (e *Engine) Choose(ctx context.Context, game board.Game, think time.Duration) (board.Move, error) {
	var commands strings.Builder
	position := game.Start()
	if position.IsChess960() {
		if !e.options["uci_chess960"] {
			return board.Move{}, fmt.Errorf("the engine %s does not play Chess960", e.name)
		}
		commands.WriteString("setoption name UCI_Chess960 value true\n")
	}
	commands.WriteString("position fen " + position.FEN() + " moves")
	for _, m := range game.Moves() {
		commands.WriteString(" " + position.UCI(m))
		position.Make(m)
	}
	fmt.Fprintf(&commands, "\ngo movetime %d", max(think.Milliseconds(), 1))
	answer, err := e.ask(ctx, commands.String(), "bestmove", think)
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
