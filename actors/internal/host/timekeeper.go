package host

import (
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/storage"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

const (
	// While any clock runs the timekeeper looks at least this often. Each look
	// stores the uptime, so this is also the most that a crash gives back to a player.
	lookEvery    = time.Second
	lookAgain    = 100 * time.Millisecond
	longestPause = time.Minute // between calls to a game that fails
)

// timekeeper sees that flags fall with nobody connected. It works from the
// journal, so it knows of sleeping games too. All it does is call the game:
// a coordinator checks the clock before it serves any call.
type timekeeper struct {
	journal storage.Journal
	clock   supervisor.Clock
	shared  bool
	poke    func(gameID string, done func(*boarddv1.Game, error))

	mu      sync.Mutex
	timer   supervisor.Timer
	due     time.Time // of the timer; zero while it is not set
	calling map[string]bool
	stopped bool
}

// expect makes sure of a look by the time that a flag falls. A flag of 0 is none.
func (k *timekeeper) expect(flag time.Duration) {
	if flag != 0 {
		k.lookWithin(min(flag-k.journal.Uptime(), lookEvery))
	}
}

func (k *timekeeper) lookWithin(d time.Duration) {
	d = max(d, time.Millisecond)
	k.mu.Lock()
	defer k.mu.Unlock()
	due := k.clock.Now().Add(d)
	if k.stopped || (!k.due.IsZero() && !due.Before(k.due)) {
		return
	}
	if k.due = due; k.timer == nil {
		k.timer = k.clock.AfterFunc(d, k.look)
	} else {
		k.timer.Reset(d)
	}
}

func (k *timekeeper) look() {
	k.mu.Lock()
	k.due = time.Time{}
	k.mu.Unlock()
	k.journal.Flags(func(fallen []string, next time.Duration, err error) {
		// In a shared journal a clock may start elsewhere, on a process that then dies.
		if err != nil || len(fallen) > 0 || k.shared {
			k.lookWithin(lookEvery)
		}
		for _, id := range fallen {
			if k.call(id) && len(fallen) > 1 {
				k.lookWithin(lookAgain) // there may be more than one look gives
			}
		}
		k.expect(next)
	})
}

// call sees that a game is called until it answers. It reports whether that is new.
func (k *timekeeper) call(id string) bool {
	k.mu.Lock()
	already := k.calling[id]
	k.calling[id] = true
	k.mu.Unlock()
	if !already {
		k.retryWake(id, lookEvery)
	}
	return !already
}

// retryWake calls a game, and calls it again after a pause if that fails.
func (k *timekeeper) retryWake(id string, pause time.Duration) {
	asked := clocks.Instant{Wall: k.clock.Now(), Uptime: k.journal.Uptime()}
	k.poke(id, func(game *boarddv1.Game, err error) {
		if !clocks.TimeRuns(game) {
			k.finish(id, pause, err)
			return
		}
		// The game has been given time that its last entry does not show, as after an outage.
		flag := clocks.EarliestFlag(game, asked)
		k.journal.Postpone(id, game.Version, flag, func(err error) {
			k.finish(id, pause, err)
			k.expect(flag)
		})
	})
}

// finish ends the calling of a game, or after a failure tries again.
func (k *timekeeper) finish(id string, pause time.Duration, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err == nil || k.stopped || status.Code(err) == codes.NotFound {
		delete(k.calling, id)
		return
	}
	k.clock.AfterFunc(pause, func() { k.retryWake(id, min(2*pause, longestPause)) })
}

func (k *timekeeper) stop() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.stopped = true; k.timer != nil {
		k.timer.Stop()
	}
}
