package bot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

const (
	maxEngineLine = 64 << 10
	maxUnread     = 16 // commands; an engine has stalled long before
)

// process is a program that is talked to in lines, and cannot block whoever talks to it.
type process struct {
	kill  context.CancelFunc
	input chan string
	lines chan string // closed when the program's output ends
	exit  error       // set before that
}

func startProcess(program string, args []string) (*process, error) {
	path, err := exec.LookPath(program)
	if err != nil { // Debian puts engines in a folder that is not on every PATH
		if path, _ = exec.LookPath("/usr/games/" + program); path == "" {
			return nil, fmt.Errorf("cannot find the engine %q: %w", program, errors.Unwrap(err))
		}
	}
	life, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(life, path, args...)
	output, outputErr := command.StdoutPipe()
	input, inputErr := command.StdinPipe()
	if err := cmp.Or(outputErr, inputErr, command.Start()); err != nil {
		kill()
		return nil, fmt.Errorf("cannot start the engine %s: %w", program, err)
	}
	// A child of the program may keep the pipe open after the program is killed.
	context.AfterFunc(life, func() { _ = output.Close() })
	p := &process{kill: kill, input: make(chan string, maxUnread), lines: make(chan string)}
	go p.write(input)
	go p.read(output, command)
	return p, nil
}

func (p *process) write(input io.WriteCloser) {
	for text := range p.input {
		_, _ = io.WriteString(input, text+"\n") // if the program has ended, its output says so
	}
	_ = input.Close()
}

func (p *process) read(output io.Reader, command *exec.Cmd) {
	lines := bufio.NewScanner(output)
	lines.Split(scanLines)
	for lines.Buffer(nil, maxEngineLine); lines.Scan(); {
		p.lines <- lines.Text()
	}
	if lines.Err() != nil {
		p.kill()
	}
	p.exit = cmp.Or(lines.Err(), command.Wait(), errors.New("exit status 0"))
	close(p.lines)
}

// scanLines ends a line at CR too, as UCI allows.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (p *process) send(text string) {
	select {
	case p.input <- text:
	default:
	}
}

// end closes the program's input, and kills it if it has not ended after a while.
func (p *process) end(within time.Duration) {
	close(p.input)
	defer p.kill()
	defer time.AfterFunc(within, p.kill).Stop()
	for range p.lines { // drained, so that its reader can end
	}
}
