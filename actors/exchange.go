package actors

import (
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/supervisor"
)

// exchange is one round of messages and their answers, under one stamp.
type exchange struct {
	stamp   *actorv1.Stamp // nil while none is open
	owed    board.Bitboard // the squares that have yet to report; none if the journal is asked
	reports []report
	then    step
	// onExit, if set, may take a square's end as its answer. It returns nil to decline.
	onExit func(supervisor.Exit) step
}

// report is a square's answer: a Verdict, an IAm or a Changed.
type report interface {
	GetStamp() *actorv1.Stamp
	GetSquare() uint32
}

func (e *exchange) open() bool { return e.stamp != nil }

func (e *exchange) matches(stamp *actorv1.Stamp) bool {
	return e.open() && stamp.GetIncarnation() == e.stamp.Incarnation && stamp.GetSequence() == e.stamp.Sequence
}

// await opens an exchange in which each of some squares is to report once. It
// returns the stamp for the messages that will make them.
func (c *coordinator) await(squares board.Bitboard, then step) *actorv1.Stamp {
	c.sequence++
	clear(c.exchange.reports)
	c.exchange = exchange{
		stamp:   &actorv1.Stamp{Incarnation: uint32(c.self.Generation()), Sequence: c.sequence},
		owed:    squares,
		reports: c.exchange.reports[:0],
		then:    then,
	}
	c.expect(expectsMessages)
	return c.exchange.stamp
}

// awaitChanges is await for messages that change their squares.
func (c *coordinator) awaitChanges(squares board.Bitboard, then step) *actorv1.Stamp {
	c.written |= squares
	return c.await(squares, then)
}

func (c *coordinator) expect(what int32) {
	c.expects.Store(what)
	c.tree.Watch()
}

func (c *coordinator) tell(s piece.Square, message any) { (*sender)(c.self).Send(int(s), message) }

func (c *coordinator) onReport(r report) error {
	e, s := &c.exchange, piece.Square(r.GetSquare())
	if !e.matches(r.GetStamp()) || !e.owed.Test(s) {
		return nil // late, or a repeat
	}
	e.owed.Clear(s)
	e.reports = append(e.reports, r)
	if e.owed != 0 {
		return nil
	}
	e.stamp = nil
	return e.then()
}

// journalAnswer brings the journal's answer back into the coordinator's own turn.
type journalAnswer struct {
	stamp *actorv1.Stamp
	name  string
	then  step
}

// journalRequest stands for a call to the journal, in traces.
type journalRequest struct {
	stamp *actorv1.Stamp
	name  string
}

// consult opens an exchange with the journal. It returns a function that any
// goroutine may call, once, with the step that is to follow.
func (c *coordinator) consult(request, answer string) (resume func(step)) {
	stamp, post := c.await(0, nil), &c.tree.game.post
	c.expects.Store(expectsDisk) // a slow disk is not a lost message
	post.Show(delivery.Letter{From: coordinatorAddress, To: journalAddress, Message: &journalRequest{stamp, request}})
	return func(then step) {
		c.expect(expectsMessages)
		post.Send(delivery.Letter{From: journalAddress, To: coordinatorAddress, Message: &journalAnswer{stamp, answer, then}}, c.self)
	}
}

func (c *coordinator) onJournalAnswer(m *journalAnswer) error {
	if !c.exchange.matches(m.stamp) {
		return nil
	}
	c.exchange.stamp = nil
	return m.then()
}
