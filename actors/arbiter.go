package actors

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

const (
	// While any clock runs the arbiter looks at least this often. Each look
	// stores the uptime, so this is also the most that a crash gives back to a player.
	lookEvery = time.Second
	lookAgain = 100 * time.Millisecond // while a fallen flag is not yet dealt with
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
		switch {
		case err != nil:
			a.lookWithin(lookEvery)
		case len(fallen) > 0:
			a.lookWithin(lookAgain)
			for _, id := range fallen {
				a.call(id)
			}
		}
		if next != 0 {
			a.expect(next)
		}
	})
}

func (a *arbiter) call(id string) {
	a.mu.Lock()
	already := a.calling[id]
	if a.calling == nil {
		a.calling = map[string]bool{}
	}
	a.calling[id] = true
	a.mu.Unlock()
	if !already {
		a.games.Submit(context.Background(), &boarddv1.GetGameRequest{GameId: id}, func(proto.Message, error) {
			a.mu.Lock()
			defer a.mu.Unlock()
			delete(a.calling, id)
		})
	}
}

func (a *arbiter) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped = true; a.timer != nil {
		a.timer.Stop()
	}
}
