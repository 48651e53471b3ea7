// Package sim runs the real actors and the real journal logic under a seeded
// scheduler and a fake clock, breaks them, and checks the guarantees.
//
// A run has two halves. In the storm, messages are lost, late and repeated,
// actors crash, hang and stop, the disk fails, the power goes and games change
// hands between two nodes, while clients play and check every answer against the
// disk. In the calm nothing breaks, and every client must get its answer and
// every game pass its audit. The seed decides everything, so it replays a run exactly.
package sim

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
)

const (
	// calmLimit is how long the games may take to finish once faults stop.
	calmLimit = 2 * time.Minute
	maxSteps  = 2_000_000
)

// Tally counts what happened, by name.
type Tally map[string]int

// run is one simulation.
type run struct {
	scheduler
	system *actor.ActorSystem
	log    io.Writer // nil for none
	tally  Tally

	weather  weather
	disk     journal.Memory
	oracle   *journal.Store // reads the disk at once, and without faults
	shared   bool           // two nodes use the journal
	server   *server
	allNodes []*actors.Games // the dead ones too
	tables   []*table

	requests  int // made so far, which names the next
	turnsLeft int // of the storm
	playing   int // clients that have not finished
	calmSince time.Duration
	violation error
}

// Run simulates one seed on an actor system that nothing else is using. It
// writes every message to log, unless that is nil, and returns the first violation.
func Run(system *actor.ActorSystem, seed uint64, log io.Writer) (Tally, error) {
	r := &run{system: system, log: log, tally: Tally{}}
	r.random = rand.New(rand.NewPCG(seed, 64))
	r.weather, r.shared = forecast(r.random), r.chance(1.0/3)
	others := registered(system)
	var err error
	if r.oracle, err = journal.New(&r.disk, journal.Options{Now: r.Now, Go: func(f func()) { f() }}); err != nil {
		return nil, err
	}
	r.Go(r.begin)
	r.work(func() bool { return r.violation != nil || (r.server != nil && r.playing == 0) })
	if r.violation == nil && r.playing > 0 {
		r.fail("%d clients wait for ever", r.playing)
	}

	// Nothing may be left behind in the actor system, nor any goroutine stuck.
	r.log, r.weather = nil, weather{}
	r.server.kill()
	r.work(func() bool { return len(r.runnable)+len(r.sleepers) == 0 })
	r.log = log
	for _, games := range r.allNodes {
		r.count(games.Stats())
	}
	if left := registered(system) - others; left != 0 {
		r.fail("%d actors are left behind", left)
	}
	r.tasks.Close()
	if r.violation != nil {
		return r.tally, fmt.Errorf("seed %d: %w", seed, r.violation)
	}
	return r.tally, nil
}

func registered(system *actor.ActorSystem) (count int) {
	for _, bucket := range system.ProcessRegistry.LocalPIDs.LocalPIDs {
		count += bucket.Count()
	}
	return count
}

// count adds up the figures of a node that has ended.
func (r *run) count(stats actors.Stats) {
	r.tally["restarts"] += int(stats.Restarts)
	r.tally["timeouts"] += int(stats.Timeouts)
	r.tally["rollbacks"] += int(stats.Rollbacks)
	r.tally["rebuilds"] += int(stats.Rebuilds)
	r.tally["games set aside"] += int(stats.SetAside)
	if stats.Abandoned != 0 {
		r.fail("%d goroutines are left behind", stats.Abandoned)
	}
}

func (r *run) work(done func() bool) {
	for steps := 0; !done() && r.step(); steps++ {
		if steps > maxSteps {
			r.fail("no end after %d steps", maxSteps)
			return
		}
		if r.calmSince > 0 && r.elapsed-r.calmSince > calmLimit {
			r.fail("no progress: %d clients still wait %v after the last fault", r.playing, calmLimit)
		}
	}
}

func (r *run) begin() {
	r.note("weather: %+.4v", r.weather)
	r.boot()
	r.turnsLeft = 20 + r.random.IntN(60)
	for i := range 1 + r.random.IntN(3) {
		t := newTable(r, fmt.Sprintf("g%d", i+1))
		r.tables = append(r.tables, t)
		for range 1 + r.random.IntN(3) {
			r.playing++
			c := &client{run: r, table: t}
			c.send(call{request: t.creation}, c.turn)
		}
	}
}

// calm ends the storm.
func (r *run) calm() {
	if r.calmSince == 0 {
		r.note("the faults stop")
		r.weather, r.calmSince = weather{}, r.elapsed
	}
}

func (r *run) chance(p float64) bool { return p > 0 && r.random.Float64() < p }

// upTo returns a time from 1 µs to limit, with each order of magnitude as likely as the next.
func (r *run) upTo(limit time.Duration) time.Duration {
	return max(time.Duration(r.random.Int64N(int64(limit)))>>r.random.IntN(12), time.Microsecond)
}

func (r *run) note(format string, args ...any) {
	if r.log != nil {
		fmt.Fprintf(r.log, "%10.6f  %s\n", r.elapsed.Seconds(), fmt.Sprintf(format, args...))
	}
}

func (r *run) fail(format string, args ...any) {
	if r.violation == nil {
		r.note("VIOLATION: "+format, args...)
	}
	r.violation = cmp.Or(r.violation, fmt.Errorf(format, args...))
}
