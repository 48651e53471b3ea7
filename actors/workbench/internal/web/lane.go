package web

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// lane holds one job at a time, for up to a budget of work. Its waiting jobs hold only their requests.
type lane struct {
	name       string // of its jobs, for a refusal
	budget     int
	slice      time.Duration // for which its job keeps the core
	maxWaiting int
	// newestFirst is for a lane of first tries. Nobody knows yet which of its jobs
	// are long, and in this order a short one does not wait for the tries of a backlog.
	newestFirst bool

	mutex   sync.Mutex
	taken   bool
	waiting []*waiter // the next one first
}

type waiter struct {
	arrived  time.Time // at the server, and not at this lane
	admitted chan bool
}

// tryEnter takes the lane only if it is free.
func (l *lane) tryEnter() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	wasFree := !l.taken
	l.taken = true
	return wasFree
}

// enter waits for the lane, until [maxWait] after the job's arrival.
func (l *lane) enter(ctx context.Context, arrived time.Time) error {
	w := &waiter{arrived, make(chan bool, 1)}
	l.add(w)
	ctx, cancel := context.WithDeadline(ctx, arrived.Add(maxWait))
	defer cancel()
	defer context.AfterFunc(ctx, func() { l.withdraw(w) })()
	if admitted := <-w.admitted; !admitted {
		return fmt.Errorf("%w with other %s", errBusy, l.name)
	}
	return nil
}

// add admits a waiter, or puts it in its place. If too many wait, the last of them is refused.
func (l *lane) add(w *waiter) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.taken {
		l.taken = true
		w.admitted <- true
		return
	}
	place := len(l.waiting)
	for l.newestFirst && place > 0 && !l.waiting[place-1].arrived.After(w.arrived) {
		place--
	}
	l.waiting = slices.Insert(l.waiting, place, w)
	if len(l.waiting) > l.maxWaiting {
		l.answer(l.maxWaiting, false)
	}
}

func (l *lane) withdraw(w *waiter) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	place := slices.Index(l.waiting, w)
	if place >= 0 {
		l.answer(place, false)
	}
}

func (l *lane) leave() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.taken = len(l.waiting) > 0
	if l.taken {
		l.answer(0, true)
	}
}

func (l *lane) answer(place int, admitted bool) {
	l.waiting[place].admitted <- admitted
	l.waiting = slices.Delete(l.waiting, place, place+1)
}
