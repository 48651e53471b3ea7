package coordinator

import (
	"cmp"
	"fmt"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// Phase is what a coordinator is waiting for.
type Phase string

// The phases. The comment on each says what is awaited.
const (
	Idle    Phase = "idle"    // a call
	Loading Phase = "loading" // the journal's last entry, and a new epoch
	Syncing Phase = "seating" // the reports of stale squares; printed as "seating", since a sync is a Replace with Seat set

	Testing   Phase = "testing"   // the origin's verdict on a move
	Moving    Phase = "moving"    // the reports of the squares that a move changes
	Lifting   Phase = "lifting"   // the reports that a castling king and rook have left their squares
	Placing   Phase = "placing"   // the reports that they have arrived
	Replacing Phase = "replacing" // the reports of the squares that an undo changes
	Appending Phase = "appending" // the journal's word that the change is stored

	Asking   Phase = "asking"   // a square's answer to a client's question
	Relaying Phase = "relaying" // the answers to a [Relay]
)

// Config is what a coordinator is told when it is made.
type Config struct {
	Incarnation uint32
	MaxAttempts int // at one call
}

// State is all that a coordinator knows. Nothing that it points to ever
// changes, so a copy of it is a snapshot.
type State struct {
	config Config

	last  *Entry         // has the committed game; nil until the journal has been opened
	epoch uint64         // that appends must show
	stale board.Bitboard // squares that may not hold their committed piece

	call     *Call  // the one being served, or nil
	answered uint64 // the ID of the last call that was answered
	failures int    // attempts at the call that have failed

	// These describe the open exchange.
	phase    Phase
	stamp    *actorv1.Stamp // nil while no exchange is open
	sequence uint64         // of the latest stamp
	owed     board.Bitboard // the squares that have yet to answer

	attempt
}

// attempt is one try at a call. Dropping it discards the draft.
// The squares keep their changes, so they must be synced afterwards.
type attempt struct {
	draft    game.Game           // the game as it will be if the attempt commits
	intent   board.Intent        // the move being tested
	written  board.Bitboard      // squares that were told to change
	reported board.Quad          // the changes that squares have reported, joined by XOR
	lifted   [2]*actorv1.Changed // the reports of a castling king and rook
	entry    *Entry              // being appended
}

// New returns a coordinator that will open the journal on its first message.
func New(config Config) State { return State{config: config, phase: Idle, stale: game.AllSquares} }

// step is a State while Step handles one message, with the letters so far.
// If one of its methods returns an error, that ends the attempt.
type step struct {
	*State
	out []square.Letter
}

// Step handles one message. It returns the next state, and out with the letters to send
// appended. An error means that the coordinator cannot go on, and must be replaced.
func (s State) Step(message any, out []square.Letter) (State, []square.Letter, error) {
	out, fatal := s.StepInPlace(message, out)
	return s, out, fatal
}

// StepInPlace is Step for a caller that has no use for the old state. That saves copying it.
func (s *State) StepInPlace(message any, out []square.Letter) ([]square.Letter, error) {
	next := step{s, out}
	fatal := next.recoverFrom(next.receive(message))
	// If no exchange is open now, the coordinator starts whatever work is left. After a failure, that is the retry.
	for fatal == nil && next.stamp == nil && (next.call != nil || next.stale != 0) {
		fatal = next.recoverFrom(next.begin())
	}
	if next.stamp == nil {
		next.phase = Idle
	}
	return next.out, fatal
}

// receive ignores late and repeated messages, so that no function after it need think of them.
func (s *step) receive(message any) error {
	if s.Ignores(message) != "" {
		return nil
	}
	switch m := message.(type) {
	case *Call:
		s.call = m
		s.failures = max(s.failures, m.Failures)
		return nil
	case *Restarted:
		return s.onRestarted(m)
	case fromSquare:
		s.owed.Clear(piece.Square(m.GetSquare()))
	}
	if s.owed == 0 {
		// This is the last square's answer, or the journal's only one, so the
		// exchange is over. The phase still says which it was.
		s.stamp = nil
	}
	return s.onAnswer(message)
}

func (s *step) onAnswer(answer any) error {
	if _, timedOut := answer.(*Deadline); timedOut {
		return s.onDeadline()
	}
	if s.phase == Relaying {
		s.onRelayed(answer)
		return nil
	}
	switch m := answer.(type) {
	case *actorv1.Verdict:
		return s.onVerdict(m)
	case *actorv1.Changed:
		return s.onChanged(m)
	case *Appended:
		return s.onAppended(m)
	case *Opened:
		return s.onOpened(m)
	case *actorv1.IAm:
		return s.onIAm(m)
	default:
		panic(fmt.Sprintf("no exchange is answered by a %T", m))
	}
}

// begin starts the most urgent work. No call is served while any square is stale.
func (s *step) begin() error {
	switch {
	case s.last == nil:
		s.open()
		return nil
	case s.stale != 0:
		s.sync()
		return nil
	case s.last.Call == s.call.ID:
		// The change was stored, but the news of that was lost. It must not be made twice.
		// Calls are served one at a time, so no earlier entry can be this call's.
		s.reply(s.last, nil)
		return nil
	}
	s.send(Observer, Serving{})
	s.draft = *cmp.Or(s.call.Draft, &s.last.Game) // The rest of the attempt is empty, as a reply or a rollback has left it.
	return s.serve(s.call.Request)
}

// serve begins an attempt at a request.
func (s *step) serve(request any) error {
	err := check(request)
	if err != nil {
		return err
	}
	switch r := request.(type) {
	case MakeMove:
		return s.makeMove(r.Move)
	case MoveTo:
		return s.moveTo(r.Intent)
	case MakeMoves, Redo:
		return s.nextPly()
	case Undo:
		return s.undo(r)
	case Put:
		return s.put(r)
	case StoreDraft:
		s.replace(r.Changed)
	case GetGame:
		s.reply(s.last, nil)
	case WhatAmI:
		s.askWhatAmI(r)
	case TestMove:
		s.test(Asking, r.Intent, r.Capture, r.Xtra)
	case Relay:
		s.relay(r)
	default:
		return fmt.Errorf("a coordinator takes no request of type %T", r)
	}
	return nil
}

// await opens an exchange in which each given square must answer once. If no square is
// given, the journal must answer. It returns the stamp for the messages of the exchange.
func (s *step) await(phase Phase, squares board.Bitboard) *actorv1.Stamp {
	s.sequence++
	s.phase = phase
	s.owed = squares
	s.stamp = &actorv1.Stamp{Incarnation: s.config.Incarnation, Sequence: s.sequence}
	return s.stamp
}

func (s *step) send(to square.Address, message any) {
	s.out = append(s.out, square.Letter{To: to, Message: message})
}

// reply ends the call, if there is one.
func (s *step) reply(result any, err error) {
	if s.call != nil {
		s.send(Client, &Reply{s.call, result, err})
		s.answered = s.call.ID
	}
	s.call = nil
	s.failures = 0
	s.attempt = attempt{}
}

// Phase returns what the coordinator is waiting for.
func (s *State) Phase() Phase { return s.phase }

// Awaits returns the stamp of the open exchange, which a [Deadline] must carry. It is nil when idle.
func (s *State) Awaits() *actorv1.Stamp { return s.stamp }

// Owed returns the squares that have yet to answer in the open exchange.
func (s *State) Owed() board.Bitboard { return s.owed }

// Last returns the entry that has the committed game. It is nil until the journal has been opened.
func (s *State) Last() *Entry { return s.last }

// IsCurrent reports whether a stamp is that of the open exchange.
func (s *State) IsCurrent(stamp *actorv1.Stamp) bool {
	return s.stamp != nil && stamp.GetIncarnation() == s.stamp.Incarnation && stamp.GetSequence() == s.stamp.Sequence
}

// Loaded reports whether the coordinator knows the game. If not, the next call has it open the journal.
func (s *State) Loaded() bool { return s.last != nil }
