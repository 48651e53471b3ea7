// Package hosting wraps a coordinator in all that a server adds to a game: who may
// call, repeated requests, clocks, offers, the arbiter, and the stored entries.
//
// It is a pure step too. It stands between the coordinator and the world, where it
// is both the coordinator's client and its journal. The squares' messages pass through unchanged.
//
//	            api.Call      coordinator.Call
//	host ----------------> hosting ----------> coordinator <----> squares
//	journal <-------------    ^   <----------
//	          journalv1.Entry     coordinator.Entry
//
// A call that hosting makes of the coordinator is an order. One call from
// outside needs no order if it is a query, one if it is a move, and at times several.
package hosting

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/state"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	"github.com/boardd/boardd/square"
)

// Config is what a hosted coordinator is told when it is made.
type Config struct {
	coordinator.Config
	GameID     string
	MaxVersion uint64 // past which a game takes only endings
	Shared     bool   // other processes use the journal too
}

// State is a coordinator, and all that the server knows of its game. Nothing
// that it points to ever changes, so a copy of it is a snapshot.
type State struct {
	config      Config
	coordinator coordinator.State

	game     *state.Game // as committed; nil until the journal has been read
	epoch    uint64
	refusals refusals

	replay *state.Replay // under way, for the coordinator or for an audit

	call     *api.Call // the one being served, or nil
	answered uint64    // the ID of the last call that was answered
	failures int       // attempts that have failed, in all orders of the call

	order   *coordinator.Call // that the coordinator has yet to answer, or nil
	orders  uint64            // how many there have been
	retries bool              // The coordinator's next attempt is not its first at the order.

	attempt
}

// attempt is what has been done for a call since it was last checked.
type attempt struct {
	draft    state.Game          // the game as it will be if the order commits
	pending  state.Change        // how the draft differs
	entry    *journalv1.Entry    // being appended
	revision *journalv1.Revision // set if the change is part of an import's update
	audit    audit
	entries  *Entries // the journal's answer to a Read
}

// New returns a hosted coordinator that will read the journal on its first message.
func New(config Config) State {
	return State{config: config, coordinator: coordinator.New(config.Config)}
}

// Clock tells a step the time. Most steps do not ask, and only those of a timed game ask for the uptime.
type Clock func(withUptime bool) clocks.Instant

// step is a State in the middle of one Step.
type step struct {
	*State
	clock Clock
	out   []square.Letter
	fatal error
}

// Step handles one message, and changes the state in place. It returns out with the letters
// to send appended. An error means that the coordinator cannot go on, and must be replaced.
func (s *State) Step(clock Clock, message any, out []square.Letter) ([]square.Letter, error) {
	next := step{State: s, clock: clock, out: out}
	next.receive(message)
	for next.fatal == nil && s.call != nil && s.order == nil && s.replay == nil {
		next.refuseIf(next.begin())
	}
	return next.out, next.fatal
}

func (s *step) receive(message any) {
	switch m := message.(type) {
	case *api.Call:
		if s.ignoresCall(m) == "" {
			s.call = m
		}
	case *Opened:
		s.onOpened(m)
	case *coordinator.Appended:
		s.onAppended(m)
	case Continue:
		if s.ignoresContinue() == "" {
			s.replayMore()
		}
	default:
		s.tell(message)
	}
}

// begin starts the next piece of work for a call. The call is checked afresh
// each time, since the game may have changed since it was last checked.
func (s *step) begin() error {
	switch {
	case !s.coordinator.Loaded() || s.coordinator.Awaits() != nil:
		s.give(coordinator.GetGame{}, nil) // The reply comes when the journal is read and no square is stale.
		return nil
	case s.audit.surveyed:
		s.readForAudit()
		return nil
	default:
		s.send(coordinator.Observer, Serving{s.call})
		s.attempt = attempt{draft: *s.game}
		return s.precheck()
	}
}

// give gives the coordinator an order. The draft is what the coordinator is to start from.
func (s *step) give(request any, draft *game.Game) {
	s.orders++
	s.order = &coordinator.Call{ID: s.orders, Request: request, Draft: draft, Failures: s.failures}
	s.retries = false
	s.tell(s.order)
}

// tell steps the coordinator, and passes on its letters in the server's terms.
func (s *step) tell(message any) {
	first := len(s.out)
	letters, fatal := s.coordinator.StepInPlace(message, s.out)
	s.fatal = fatal
	if s.game != nil && !s.coordinator.Loaded() {
		s.forget()
	}
	// Each letter gives at most one, so none is overwritten before it has been read.
	s.out = letters[:first]
	for _, letter := range letters[first:] {
		if letter.To < coordinator.Self {
			s.out = append(s.out, letter)
		} else {
			s.translate(letter)
		}
	}
}

// translate handles a letter of the coordinator's that is for no square.
func (s *step) translate(letter square.Letter) {
	switch m := letter.Message.(type) {
	case *coordinator.Open:
		s.replay = nil // An earlier one has taken too long.
		s.send(letter.To, m)
	case *coordinator.Append:
		s.append(m)
	case coordinator.Committed:
		s.onCommitted()
	case *coordinator.Reply:
		s.order = nil
		s.refuseIf(s.onReply(m))
	case *actorv1.IAm:
		s.audit.Add(m, s.game.Core)
	case *Entries:
		s.entries = m
	case *coordinator.Failed:
		s.onFailed(m)
	case coordinator.Serving:
		if s.retries {
			s.send(coordinator.Observer, Serving{s.call})
		}
	case coordinator.Rested:
		if s.call == nil {
			s.send(letter.To, m)
		}
	default:
		s.send(letter.To, m)
	}
}

func (s *step) onFailed(m *coordinator.Failed) {
	if s.call != nil {
		s.failures = m.Attempt
	}
	if s.order != nil && !s.isWaiting() {
		s.retries = true
		s.audit = audit{}
	}
	s.send(coordinator.Observer, m)
}

// isWaiting reports whether the order only waits for the coordinator to be ready.
func (s *step) isWaiting() bool {
	_, waits := s.order.Request.(coordinator.GetGame)
	return waits
}

func (s *step) now() clocks.Instant { return s.clock(s.game.Timed()) }

func (s *step) send(to square.Address, message any) {
	s.out = append(s.out, square.Letter{To: to, Message: message})
}

// answer ends the call with a response, or passes on the error that there is instead.
func (s *step) answer(response proto.Message, err error) error {
	if err == nil {
		s.reply(response, nil)
	}
	return err
}

// refuseIf ends the call with an error, if there is one.
func (s *step) refuseIf(err error) {
	if err != nil {
		err = refusalOf(err)
		s.noteRefusal(err)
		s.reply(nil, err)
	}
}

func (s *step) reply(response proto.Message, err error) {
	s.send(coordinator.Client, &Reply{s.call, response, err})
	s.answered = s.call.ID
	s.call = nil
	s.failures = 0
	s.attempt = attempt{}
}

// Coordinator returns the coordinator inside, to be looked at.
func (s *State) Coordinator() *coordinator.State { return &s.coordinator }
