package sim

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// weather is how likely each fault is: per message, per disk write, and per turn.
type weather struct {
	crash, hang, stop, drop, delay, repeat float64
	diskError, diskFull                    float64
	powerLoss                              float64
}

// forecast switches each fault off in half of the runs, so that rare
// combinations of the others get their turn.
func forecast(random *rand.Rand) weather {
	rate := func(most float64) float64 { return float64(random.IntN(2)*(1+random.IntN(8))) * most / 8 }
	return weather{
		crash: rate(0.02), hang: rate(0.02), stop: rate(0.02), drop: rate(0.06), delay: rate(0.3), repeat: rate(0.2),
		diskError: rate(0.15), diskFull: rate(0.1), powerLoss: rate(0.08),
	}
}

// server is one life of the process, from boot to loss of power.
type server struct {
	*run
	games *actors.Games
	life  context.Context //nolint:containedctx // the process's lifetime
	die   context.CancelFunc
}

func (r *run) boot() {
	s := &server{run: r}
	s.life, s.die = context.WithCancel(context.Background())
	store, err := journal.New(&faultyDisk{Memory: &r.disk, server: s}, journal.Options{Now: r.Now, Go: r.Go})
	if err != nil {
		panic(err) // the oracle has opened this disk, and a new one works until it is used
	}
	config := actors.DefaultConfig(store)
	config.System, config.Clock, config.OnWake = r.system, &r.scheduler, s.onWake
	config.Overloaded = nil // the real machine must have no say
	// Small limits, so that games also sleep, wake and are set aside.
	config.MaxLiveGames, config.Idle, config.SetAside = 2+r.random.IntN(2), 4*time.Second, 3*time.Second
	config.Dispatcher = func() actor.Dispatcher { return dispatch.NewRunQueue(r.Go) }
	if r.chance(0.5) {
		config.Dispatcher = func() actor.Dispatcher { return &r.scheduler }
	}
	s.games, r.server = actors.New(config), s
}

// kill cuts the process off from the disk and the clients, and only then tidies it away.
func (s *server) kill() {
	s.die()
	_ = s.games.Close(s.life) // says that the calls were cut short, as intended
	stats := s.games.Stats()
	s.tally["restarts"] += int(stats.Restarts)
	s.tally["timeouts"] += int(stats.Timeouts)
	s.tally["rollbacks"] += int(stats.Rollbacks)
	s.tally["rebuilds"] += int(stats.Rebuilds)
	s.tally["games set aside"] += int(stats.SetAside)
}

func (r *run) losePower() {
	r.note("the power fails")
	r.tally["power losses"]++
	r.server.kill()
	r.boot()
}

func (s *server) onWake(id string, post *delivery.Post) {
	post.Intercept(s.fate)
	if s.log != nil {
		post.Observe(func(letter delivery.Letter, fate delivery.Fate) {
			m := actors.Describe(letter, fate)
			if m.Fate != "" {
				m.Detail += " [" + m.Fate + "]"
			}
			s.note("%s  %-7s %11s -> %-11s %s %s", id, m.Stamp, m.Sender, m.Receiver, m.Name, m.Detail)
		})
	}
}

func (s *server) fate(letter delivery.Letter) delivery.Fate {
	w := &s.weather
	for _, risk := range [...]struct {
		fault boarddv1.Fault
		rate  float64
	}{
		{boarddv1.Fault_FAULT_CRASH, w.crash}, {boarddv1.Fault_FAULT_HANG, w.hang}, {boarddv1.Fault_FAULT_STOP, w.stop},
		{boarddv1.Fault_FAULT_DROP, w.drop}, {boarddv1.Fault_FAULT_DELAY, w.delay}, {boarddv1.Fault_FAULT_REPEAT, w.repeat},
	} {
		if s.chance(risk.rate) {
			return s.strike(risk.fault, letter)
		}
	}
	return delivery.Fate{}
}

func (s *server) strike(fault boarddv1.Fault, letter delivery.Letter) delivery.Fate {
	d := s.upTo(4 * time.Second)
	if fault == boarddv1.Fault_FAULT_HANG && s.chance(0.3) {
		d = 0 // for ever
	}
	fate := actors.FaultFate(s.life, &s.scheduler, fault, d, letter.Message)
	s.tally[fate.Note]++
	switch harm, _ := fate.Instead.(*supervisor.Fault); {
	case harm == nil:
	case s.chance(0.2):
		fate.Delay = s.upTo(time.Second) // and so at any moment, at rest too
	case fault == boarddv1.Fault_FAULT_STOP && s.chance(0.5):
		harm.Then = letter.Message // it answers first
	}
	return fate
}

// faultyDisk is slow, and fails before or after it has stored a batch.
type faultyDisk struct {
	*journal.Memory
	server *server
	opened bool
}

var errDisk = errors.New("simulated disk error")

func (d *faultyDisk) Update(change func(journal.Writer) error) error {
	if !d.opened {
		d.opened = true
		return d.Memory.Update(change)
	}
	if err := d.pass("before"); err != nil {
		return err
	}
	if err := d.Memory.Update(change); err != nil {
		return err
	}
	return d.pass("after")
}

func (d *faultyDisk) pass(when string) error {
	s := d.server
	s.Sleep(s.life, s.upTo(2*time.Second)>>(8*min(s.random.IntN(20), 1)))
	if s.life.Err() != nil {
		return errDisk
	}
	if s.chance(s.weather.diskError / 2) {
		s.tally["disk errors"]++
		s.note("the disk fails %s it stores a batch", when)
		return errDisk
	}
	return nil
}

func (d *faultyDisk) Room() error {
	if d.server.chance(d.server.weather.diskFull) {
		return fmt.Errorf("%w: simulated", actors.ErrFull)
	}
	return nil
}
