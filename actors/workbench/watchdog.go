package workbench

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// An actor is stuck if it is in the same Receive at this many looks in a row.
// Counting looks, and not time, forgives a machine that stalls as a whole.
const (
	lookEvery  = 50 * time.Millisecond
	stuckLooks = 40
	abandoned  = -1
)

// watchdog notices an actor that blocks on something other than a future, or
// never ends. Go cannot stop it, so its goroutine is left behind.
type watchdog struct {
	turn   atomic.Int64 // odd while an actor runs
	inside atomic.Pointer[cell]
}

func (w *watchdog) enter(c *cell) {
	w.inside.Store(c)
	w.turn.Add(1)
}

func (w *watchdog) leave() {
	if turn := w.turn.Load(); turn == abandoned || !w.turn.CompareAndSwap(turn, turn+1) {
		runtime.Goexit() // the caller has been answered, and owns the results
	}
}

// watch runs work, and returns early with a verdict if an actor is stuck.
func watch(work func(*watchdog) error) (stuck *Verdict, err error) {
	w, done := &watchdog{}, make(chan error, 1)
	go func() {
		err := errors.New("the program ended its goroutine, as t.Fatal does; a check must return its error")
		defer func() {
			if reason := recover(); reason != nil {
				err = fmt.Errorf("the program panicked outside an actor, at %s: %v", culprit(stacks(false)), reason)
			}
			done <- err
		}()
		err = work(w)
	}()
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for last, looks := int64(0), 0; ; {
		select {
		case err := <-done:
			return nil, err
		case <-ticker.C:
		}
		if turn := w.turn.Load(); turn != last || turn%2 == 0 {
			last, looks = turn, 0
		} else if looks++; looks >= stuckLooks && w.turn.CompareAndSwap(turn, abandoned) {
			return &Verdict{noWaiting, broken, describeStuck(w.inside.Load())}, nil
		}
	}
}

func describeStuck(c *cell) string {
	text := fmt.Sprintf("hang: %s does not return from Receive", c.name)
	for stack := range strings.SplitSeq(stacks(true), "\n\n") {
		if strings.Contains(stack, fmt.Sprintf("(*cell).invoke(%p", c)) {
			_, state, _ := strings.Cut(stack, "[")
			return fmt.Sprintf("%s (%s, at %s)", text, state[:strings.IndexAny(state, ",]")], culprit(stack))
		}
	}
	return text
}

func stacks(all bool) string {
	buffer := make([]byte, 1<<22)
	return string(buffer[:runtime.Stack(buffer, all)])
}

var (
	stackFrame = regexp.MustCompile(`(?m)^(\S.*)\n\t(?:.*/)?([^/\s]+:\d+)`)
	notTheirs  = regexp.MustCompile(`^(panic\(|runtime|sync|time\.|internal/|github.com/asynkron/|.*/actors/workbench\.)`)
)

// culprit returns the innermost line of a stack that is the program's own.
func culprit(stack string) string {
	for _, frame := range stackFrame.FindAllStringSubmatch(stack, -1) {
		if !notTheirs.MatchString(frame[1]) {
			return frame[2]
		}
	}
	return "an unknown line"
}
