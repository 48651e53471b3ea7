package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// weather is how likely each fault is: per message, per disk write, and per turn.
type weather struct {
	crash, hang, stop, drop, delay, repeat float64
	diskError, diskFull                    float64
	powerLoss                              float64
	handover, lateCall                     float64 // only where nodes share the journal
}

// forecast switches each fault off in half of the runs, so that rare
// combinations of the others get their turn.
func forecast(random *rand.Rand) weather {
	rate := func(most float64) float64 { return float64(random.IntN(2)*(1+random.IntN(8))) * most / 8 }
	return weather{
		crash: rate(0.02), hang: rate(0.02), stop: rate(0.02), drop: rate(0.06), delay: rate(0.3), repeat: rate(0.2),
		diskError: rate(0.15), diskFull: rate(0.1), powerLoss: rate(0.08), handover: rate(0.4), lateCall: rate(0.3),
	}
}

func (s *server) onWake(id string, post *delivery.Post) {
	post.Intercept(s.fate)
	if s.log != nil {
		post.Observe(func(parcel delivery.Parcel) {
			m := actors.Describe(parcel)
			if m.Fate != "" {
				m.Detail += " [" + m.Fate + "]"
			}
			s.note("%s  %-7s %11s -> %-11s %s %s", id, m.Stamp, m.Sender, m.Receiver, m.Name, m.Detail)
		})
	}
}

func (s *server) fate(parcel delivery.Parcel) delivery.Fate {
	w := &s.weather
	for _, risk := range [...]struct {
		fault boarddv1.Fault
		rate  float64
	}{
		{boarddv1.Fault_FAULT_CRASH, w.crash}, {boarddv1.Fault_FAULT_HANG, w.hang}, {boarddv1.Fault_FAULT_STOP, w.stop},
		{boarddv1.Fault_FAULT_DROP, w.drop}, {boarddv1.Fault_FAULT_DELAY, w.delay}, {boarddv1.Fault_FAULT_REPEAT, w.repeat},
	} {
		if s.chance(risk.rate) {
			return s.strike(risk.fault, parcel)
		}
	}
	return delivery.Fate{}
}

func (s *server) strike(fault boarddv1.Fault, parcel delivery.Parcel) delivery.Fate {
	d := s.upTo(4 * time.Second)
	if fault == boarddv1.Fault_FAULT_HANG && s.chance(0.3) {
		d = 0 // for ever
	}
	fate := actors.FaultFate(s.life, &s.scheduler, fault, d, parcel.Message)
	s.tally[fate.Note]++
	switch harm, _ := fate.Instead.(*supervisor.Fault); {
	case harm == nil:
	case s.chance(0.2):
		fate.Delay = s.upTo(time.Second) // and so at any moment, at rest too
	case fault == boarddv1.Fault_FAULT_STOP && s.chance(0.5):
		harm.Then = parcel.Message // it answers first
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
