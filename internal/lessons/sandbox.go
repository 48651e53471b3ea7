package lessons

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxSteps     = 1000
	maxHeldShown = 8
)

// sandbox holds every message of a scene until the script lets it go.
type sandbox struct {
	run    *Run
	clock  *clock
	system *actor.ActorSystem
	games  *actors.Games   // nil in a scene with actors of its own
	stuck  func() []string // names the actors that are inside Receive

	sabotage sabotage // nil while all safeguards are on

	inFlight, delayed []*delivery.Parcel
	squares           board.Quad // by their own reports
	newest            uint64     // the highest sequence number sent
	step              Step       // the one being taken
	err               error
}

func (r *Run) playInSandbox() error {
	s := &sandbox{run: r, clock: newClock(), system: actors.NewSystem(), stuck: func() []string { return nil }}
	defer s.system.Shutdown()
	if r.Game != nil {
		s.playGame()
	} else {
		r.script(s)
	}
	r.picture = draw(s.squares)
	return s.err
}

func (s *sandbox) fail(err error) { s.err = errors.Join(s.err, err) }

// hold sees each letter as it is sent.
func (s *sandbox) hold(parcel delivery.Parcel) bool {
	if m, ok := parcel.Message.(interface{ GetStamp() *actorv1.Stamp }); ok {
		s.newest = max(s.newest, m.GetStamp().GetSequence())
	}
	if changed, ok := parcel.Message.(*actorv1.Changed); ok {
		s.squares = s.squares.With(piece.Square(changed.Square), piece.Piece(changed.After))
	}
	if parcel.CanHold() {
		s.inFlight = append(s.inFlight, &parcel)
	} else {
		s.step.Seen = append(s.step.Seen, describe(&parcel))
	}
	return parcel.CanHold()
}

func describe(parcel *delivery.Parcel) *boarddv1.Message {
	return actors.Describe(parcel.Letter, parcel.Fate)
}

// take does one step, lets the actors do all that they can, and notes what came of it.
func (s *sandbox) take(action string, do func()) {
	s.step.Action = action
	do()
	s.clock.settle()
	held := slices.Concat(s.inFlight, s.delayed)
	for _, parcel := range held[:min(len(held), maxHeldShown)] {
		s.step.Held = append(s.step.Held, describe(parcel))
	}
	s.step.Stuck = s.stuck()
	s.step.Placement = s.squares.Placement()
	s.run.Steps, s.step = append(s.run.Steps, s.step), Step{}
	if len(s.run.Steps) == maxSteps {
		s.fail(errors.New("the scene does not end"))
	}
}

// aside does something that is no part of the story.
func (s *sandbox) aside(do func()) {
	steps := len(s.run.Steps)
	do()
	s.clock.settle()
	s.deliverAll()
	s.run.Steps, s.step = s.run.Steps[:steps], Step{}
}

// say comments on the next step.
func (s *sandbox) say(note string) { s.step.Note = note }

func (s *sandbox) deliver(parcel *delivery.Parcel) {
	s.take(actionDeliver, func() {
		s.step.Message = describe(parcel)
		if s.sabotage != nil {
			if forged, how := s.sabotage(s, parcel.To, parcel.Message); forged != nil {
				parcel.Message, parcel.Fate.Note = forged, how
			}
		}
		s.step.Seen = append(s.step.Seen, describe(parcel))
		parcel.Deliver()
	})
}

func (s *sandbox) next() *delivery.Parcel {
	parcel := s.inFlight[0]
	s.inFlight = s.inFlight[1:]
	return parcel
}

// deliverUntil delivers messages in the order they were sent, until one of a name is next.
func (s *sandbox) deliverUntil(name string) {
	for s.err == nil && len(s.inFlight) > 0 && describe(s.inFlight[0]).Name != name {
		s.deliver(s.next())
	}
}

func (s *sandbox) deliverAll() { s.deliverUntil("") }

// delay sets the next message aside, for release.
func (s *sandbox) delay() {
	if len(s.inFlight) == 0 {
		s.fail(errors.New("the scene has no message to delay"))
		return
	}
	s.take(actionDelay, func() {
		parcel := s.next()
		s.step.Message, parcel.Fate.Note = describe(parcel), "delayed"
		s.delayed = append(s.delayed, parcel)
	})
}

// release delivers what was delayed, and all that follows from it.
func (s *sandbox) release() {
	s.inFlight, s.delayed = append(s.inFlight, s.delayed...), nil
	s.deliverAll()
}

// deadline lets time pass until somebody says something.
func (s *sandbox) deadline() {
	const tick, limit = 10 * time.Millisecond, 5 * time.Second
	s.take(actionDeadline, func() {
		for waited := time.Duration(0); len(s.step.Seen) == 0; waited += tick {
			if s.clock.advance(tick); waited > limit {
				s.fail(fmt.Errorf("nothing happens in %v", limit))
				return
			}
		}
	})
}
