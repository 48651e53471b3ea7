package stepper

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// maxHeld bounds the messages that a pause holds. Any more are dropped, which actors must survive anyway.
const maxHeld = 4096

// Stepper is a [Log] that can hold messages back, and let them go one by one.
//
// Its owner must guard all methods but Paused. Delivering runs actors, so the
// methods that let messages go return a function to call without the lock.
type Stepper[O comparable] struct {
	Log[O]
	// LastID is the highest id given out. Set it before use, to begin somewhere else than at 1.
	LastID uint64

	paused   atomic.Bool
	pausedBy string
	held     []held[O]
	breaks   func(delivery.Parcel) bool // nil while there is no breakpoint
	brokenBy string                     // whose breakpoints they are
}

type held[O any] struct {
	Record[O]
	original delivery.Parcel
}

// NewID returns an id that no record has.
func (s *Stepper[O]) NewID() uint64 {
	s.LastID++
	return s.LastID
}

// Take logs a parcel that is due now as a message of an operation, or reports
// that it holds the parcel back. Kept is what the log keeps of the message.
func (s *Stepper[O]) Take(parcel delivery.Parcel, kept any, operation O) (holds bool) {
	h := held[O]{Record[O]{Extra: operation, ID: s.NewID(), From: parcel.From, To: parcel.To, Message: kept, Fate: parcel.Fate.Note}, parcel}
	if parcel.CanHold() && !s.Paused() && s.breaks != nil && s.breaks(parcel) {
		s.Pause(s.brokenBy)
	}
	if !parcel.CanHold() || !s.Paused() || parcel.Fate.Drop {
		s.letGo(h)
		return false
	}
	s.hold(h)
	return true
}

func (s *Stepper[O]) hold(h held[O]) {
	if len(s.held) < maxHeld {
		s.held = append(s.held, h)
	} else {
		s.drop(h)
	}
}

// letGo logs a message that is about to be delivered.
func (s *Stepper[O]) letGo(h held[O]) {
	s.Write(h.Record)
	s.awaitReceipt(h.original)
}

func (s *Stepper[O]) drop(h held[O]) {
	h.Fate = "dropped"
	s.Write(h.Record)
}

// FirstWhole returns the cursor of the oldest operation that is in the log from its start.
func (s *Stepper[O]) FirstWhole() (cursor uint64) {
	if s.written <= LogSize {
		return 0
	}
	cursor = s.written - LogSize
	for cut := s.at(cursor).Extra; cursor < s.written && s.at(cursor).Extra == cut; {
		cursor++
	}
	return cursor
}

// Held returns the messages that wait, in order.
func (s *Stepper[O]) Held() (records []Record[O]) {
	for _, h := range s.held {
		records = append(records, h.Record)
	}
	return records
}

// Paused reports whether messages are being held back.
func (s *Stepper[O]) Paused() bool { return s.paused.Load() }

// Pause holds back all messages from now on, in some debugger's name.
func (s *Stepper[O]) Pause(debugger string) {
	s.pausedBy = debugger
	s.paused.Store(true)
}

// Break has the first parcel that matches pause the actors. It replaces any earlier breakpoints.
func (s *Stepper[O]) Break(debugger string, matches func(delivery.Parcel) bool) {
	s.breaks, s.brokenBy = matches, debugger
}

// Leave takes away a debugger's breakpoints. It reports whether it had set any, and whether the pause is its own.
func (s *Stepper[O]) Leave(debugger string) (hadBreakpoints, hasPaused bool) {
	if hadBreakpoints = s.brokenBy == debugger; hadBreakpoints {
		s.Break("", nil)
	}
	return hadBreakpoints, s.pausedBy == debugger
}

// Resume ends the pause, and lets all held messages go.
func (s *Stepper[O]) Resume() (deliver func()) {
	all := s.held
	s.held, s.pausedBy = nil, ""
	s.paused.Store(false)
	for _, h := range all {
		s.letGo(h)
	}
	return func() {
		for _, h := range all {
			h.original.Deliver()
		}
	}
}

// Step acts on the held message with some id, or with 0 on the first. It
// returns the parcel if that is now to be delivered, and false if there is no such message.
func (s *Stepper[O]) Step(id uint64, action boarddv1.StepAction) (deliver *delivery.Parcel, found bool) {
	i := slices.IndexFunc(s.held, func(h held[O]) bool { return id == 0 || h.ID == id })
	if i < 0 {
		return nil, false
	}
	h := s.held[i]
	s.held = slices.Delete(s.held, i, i+1)
	switch action {
	case boarddv1.StepAction_STEP_ACTION_DROP:
		s.drop(h)
		return nil, true
	case boarddv1.StepAction_STEP_ACTION_DELAY:
		h.Fate = cmp.Or(h.Fate, "delayed") // A copy is still a copy, and a fault still strikes.
		s.hold(h)
		return nil, true
	case boarddv1.StepAction_STEP_ACTION_REPEAT:
		twin := h
		twin.ID, twin.Fate = s.NewID(), "repeated"
		twin.original.Fate = delivery.Fate{} // A fault strikes only the first of the two.
		s.hold(twin)
	default:
	}
	s.letGo(h)
	return &h.original, true
}
