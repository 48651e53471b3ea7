// Package bubble runs code on the fake clock of [testing/synctest], outside any
// test, under a watchdog that keeps real time.
package bubble

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Work is stuck if it is in the same wait at this many looks in a row.
// Counting looks, and not time, forgives a machine that stalls as a whole.
const (
	lookEvery  = 50 * time.Millisecond
	stuckLooks = 40
	abandoned  = -1
)

// Watchdog notices a bubble whose goroutines never all come to rest, because
// one spins, or blocks on a lock or on the world outside.
type Watchdog struct {
	// Leaks counts the bubbles that have ended with a goroutine still blocked. Go cannot stop those.
	Leaks int

	wait    atomic.Int64 // odd during a wait
	looks   atomic.Int64 // so far
	calls   chan func()
	replies chan error
}

// Watch runs work, and returns early if it is stuck. The work then never goes on.
func Watch(work func(*Watchdog) error) (stuck bool, err error) {
	w := &Watchdog{calls: make(chan func()), replies: make(chan error)}
	done := guard(func() error { return work(w) })
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for last, looks := int64(0), 0; ; {
		select {
		case err := <-done:
			return false, err
		case call := <-w.calls:
			w.replies <- <-guard(func() error {
				call()
				return nil
			})
			continue
		case <-ticker.C:
		}
		looks++
		w.looks.Add(1)
		if wait := w.wait.Load(); wait != last || wait%2 == 0 {
			last, looks = wait, 0
		}
		if looks >= stuckLooks && w.wait.CompareAndSwap(last, abandoned) {
			return true, nil
		}
	}
}

// guard runs a function on a goroutine of its own, and turns every way in which it can end into an error.
func guard(f func() error) <-chan error {
	done := make(chan error, 1)
	go func() {
		err := errors.New("the program ended its goroutine, as t.Fatal does; a check must return its error")
		defer func() {
			if reason := recover(); reason != nil {
				err = fmt.Errorf("the program panicked outside an actor, at %s: %v", Culprit(), reason)
			}
			done <- err
		}()
		err = f()
	}()
	return done
}

// Run calls a function in a new bubble, whose clock moves only while the function sleeps.
func (w *Watchdog) Run(f func() error) error {
	err := errors.New("the program blocks for ever outside an actor")
	var reason any
	done := make(chan struct{})
	// Test ends its goroutine if the race detector has reported anything meanwhile, even in another test.
	go func() {
		defer close(done)
		defer func() { reason = recover() }()
		synctest.Test(new(testing.T), func(*testing.T) { err = <-guard(f) })
	}()
	<-done
	w.exitIfAbandoned()
	if reason != nil && !strings.Contains(fmt.Sprint(reason), "deadlock") {
		return fmt.Errorf("the workbench cannot start its clock: %v", reason)
	}
	if reason != nil {
		w.Leaks++
	}
	return err
}

// Outside calls a function on the real clock, while the bubble stands still.
func (w *Watchdog) Outside(f func()) error {
	w.calls <- f
	return <-w.replies
}

// Wait returns when every other goroutine of the bubble has ended or is blocked.
func (w *Watchdog) Wait() { w.Sleep(0, nil) }

// Sleep lets time pass, until it is up or there is a signal, and then does as Wait does.
func (w *Watchdog) Sleep(d time.Duration, signal <-chan struct{}) {
	w.exitIfAbandoned()
	wait := w.wait.Add(1)
	if d > 0 {
		timer := time.NewTimer(d)
		select {
		case <-timer.C:
		case <-signal:
			timer.Stop()
		}
	}
	synctest.Wait()
	if !w.wait.CompareAndSwap(wait, wait+1) {
		runtime.Goexit() // The caller of Watch has been answered, and owns the results.
	}
}

// Slow calls a function, and reports whether that took a tenth of a second or more of real time.
func (w *Watchdog) Slow(f func()) bool {
	before := w.looks.Load()
	f()
	return w.looks.Load()-before > int64(time.Second/10/lookEvery)
}

func (w *Watchdog) exitIfAbandoned() {
	if w.wait.Load() == abandoned {
		runtime.Goexit()
	}
}
