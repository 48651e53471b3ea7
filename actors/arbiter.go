package actors

import (
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/supervisor"
)

const (
	// While any clock runs the arbiter looks at least this often. Each look
	// stores the uptime, so this is also the most that a crash gives back to a player.
	lookEvery    = time.Second
	lookAgain    = 100 * time.Millisecond
	longestPause = time.Minute // between calls to a game that fails
)

// arbiter sees that flags fall with nobody connected. It works from the
// journal, so it knows of sleeping games too. All it does is call the game:
// a coordinator checks the clock before it serves any call.
type arbiter struct {
	games *Games

	mu      sync.Mutex
	timer   supervisor.Timer
	due     time.Time // of the timer; zero while it is not set
	calling map[string]bool
	owed    map[string]time.Duration
	stopped bool
}

// expect makes sure of a look by the time that a flag falls.
func (a *arbiter) expect(flag time.Duration) {
	a.lookWithin(min(flag-a.games.config.Journal.Uptime(), lookEvery))
}

func (a *arbiter) lookWithin(d time.Duration) {
	clock := a.games.config.Clock
	d = max(d, time.Millisecond)
	a.mu.Lock()
	defer a.mu.Unlock()
	due := clock.Now().Add(d)
	if a.stopped || (!a.due.IsZero() && !due.Before(a.due)) {
		return
	}
	if a.due = due; a.timer == nil {
		a.timer = clock.AfterFunc(d, a.look)
	} else {
		a.timer.Reset(d)
	}
}

func (a *arbiter) look() {
	a.mu.Lock()
	a.due = time.Time{}
	a.mu.Unlock()
	a.games.config.Journal.Flags(func(fallen []string, next time.Duration, err error) {
		// In a shared journal a clock may start elsewhere, on a process that then dies.
		if err != nil || len(fallen) > 0 || a.games.config.Sharing != nil {
			a.lookWithin(lookEvery)
		}
		for _, id := range fallen {
			if a.call(id) && len(fallen) > 1 {
				a.lookWithin(lookAgain) // there may be more than one look gives
			}
		}
		if next != 0 {
			a.expect(next)
		}
	})
}

// call sees that a game is called until it answers. It reports whether that is new.
func (a *arbiter) call(id string) bool {
	a.mu.Lock()
	already := a.calling[id]
	a.calling[id] = true
	a.mu.Unlock()
	if !already {
		a.insist(id, lookEvery)
	}
	return !already
}

func (a *arbiter) insist(id string, pause time.Duration) {
	a.games.poke(id, func(err error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if err == nil || a.stopped || status.Code(err) == codes.NotFound {
			delete(a.calling, id)
			return
		}
		a.games.config.Clock.AfterFunc(pause, func() { a.insist(id, min(2*pause, longestPause)) })
	})
}

// owe notes time that a game's running clock is to get back.
func (a *arbiter) owe(id string, d time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.owed[id] += d
}

func (a *arbiter) owes(id string) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.owed[id]
}

func (a *arbiter) settle(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.owed, id)
}

func (a *arbiter) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped = true; a.timer != nil {
		a.timer.Stop()
	}
}
