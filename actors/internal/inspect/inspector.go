// Package inspect is the debugger's view of a game of chess. It describes a
// game's actors and messages from outside, so it answers even if they are hung.
package inspect

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
)

// Only so many of the games that wake in one period are recorded, since recording makes a move a tenth dearer.
// Any other game is recorded from when a debugger attaches, and its last moves are replayed.
const (
	recordedWakes = 16
	recordedEvery = 10 * time.Second
)

// Inspector keeps the recorders of one host's games. Set both fields before use.
type Inspector struct {
	Host        *host.Host
	MaxRecorded int

	mu        sync.Mutex
	recorders []*recorder // the oldest first
	since     time.Time   // when the count of wakes began
	wakes     int
}

// OnWake starts to record a game, if there is room and few others have just woken.
func (in *Inspector) OnWake(g *host.Game) {
	in.mu.Lock()
	defer in.mu.Unlock()
	now := g.Clock.Now()
	if now.Sub(in.since) >= recordedEvery {
		in.since, in.wakes = now, 0
	}
	in.wakes++
	if in.wakes <= recordedWakes {
		in.record(g)
	}
}

// record gives a game a recorder, at the cost of the game that has had one
// longest and has no debugger. It needs the inspector's lock.
func (in *Inspector) record(g *host.Game) *recorder {
	if len(in.recorders) >= in.MaxRecorded {
		i := slices.IndexFunc(in.recorders, func(old *recorder) bool { return old.users == 0 })
		if i < 0 {
			return nil
		}
		in.recorders[i].stop()
		in.recorders = slices.Delete(in.recorders, i, i+1)
	}
	r := newRecorder(g, in.forget)
	in.recorders = append(in.recorders, r)
	return r
}

func (in *Inspector) forget(r *recorder) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.recorders = slices.DeleteFunc(in.recorders, func(other *recorder) bool { return other == r })
}

// open returns a game's recorder and tree, and keeps both until release.
func (in *Inspector) open(ctx context.Context, id string) (r *recorder, t *host.Tree, release func(), err error) {
	g, t, err := in.Host.Pin(ctx, id)
	if err != nil {
		return nil, nil, nil, err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if i := slices.IndexFunc(in.recorders, func(r *recorder) bool { return r.game == g }); i >= 0 {
		r = in.recorders[i]
	} else if r = in.record(g); r == nil {
		g.Unpin()
		return nil, nil, nil, api.Exhausted("TOO_MANY_WATCHERS", "%d games have debuggers already", in.MaxRecorded)
	}
	r.users++
	return r, t, func() {
		in.mu.Lock()
		r.users--
		in.mu.Unlock()
		if g.Unpin(); g.Status().Tree == nil {
			in.forget(r) // the game may have closed before the recorder could hear of it
		}
	}, nil
}
