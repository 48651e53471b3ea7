package lessons

import (
	"fmt"
	"strings"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// standoff orders two rooks to capture each other at once. No coordinator would
// do that, so the scene has two squares of its own, and stands in for one.
func standoff(s *sandbox) {
	duel(s, func(d *duellists) {
		d.order(piece.A1, piece.A8)
		d.order(piece.A8, piece.A1)
	})
}

// waiter is a real square with one mistake.
type waiter struct {
	square      actor.Actor
	awaitAnswer func() any
}

func (w *waiter) Receive(ctx actor.Context) {
	w.square.Receive(ctx)
	if _, asked := ctx.Message().(*actorv1.MoveTo); asked {
		answer := w.awaitAnswer() // the mistake: until this returns, nobody reads the mailbox
		w.square.Receive(holding{ctx, answer})
	}
}

// holding is a context with another message in hand.
type holding struct {
	actor.Context
	message any
}

func (h holding) Message() any { return h.message }

// duellists are the two squares, and the post between them.
type duellists struct {
	*sandbox
	post   delivery.Post
	at     map[int]*duellist
	orders uint64
	over   bool
}

type duellist struct {
	*duellists
	address int
	pid     *actor.PID
	waiting bool
	answer  any
}

func duel(s *sandbox, orders func(*duellists)) {
	d := &duellists{sandbox: s, at: map[int]*duellist{}}
	d.post.Hold(s.hold)
	s.aside(func() {
		d.seat(piece.A1, piece.Of(piece.White, piece.Rook))
		d.seat(piece.A8, piece.Of(piece.Black, piece.Rook))
	})
	s.stuck = d.waiting
	s.take(actionCall, func() { orders(d) })
	s.deliverAll()

	stuck := d.waiting()
	s.run.Damaged, s.run.Verdict = len(stuck) > 0, "Both squares are idle, and ready for the next message."
	if s.run.Damaged {
		s.run.Verdict = fmt.Sprintf("Deadlock: %s wait inside Receive, and no message is in flight.", strings.Join(stuck, " and "))
	}
	d.over = true
	for _, q := range d.at {
		s.system.Root.Stop(q.pid)
	}
	s.clock.settle()
}

func (d *duellists) seat(at piece.Square, p piece.Piece) {
	q := &duellist{duellists: d, address: int(at)}
	a := square.NewActor(at, q)
	if d.run.Broken {
		a = &waiter{a, q.awaitAnswer}
	}
	q.pid = d.system.Root.Spawn(actor.PropsFromProducer(func() actor.Actor { return a }, actor.WithDispatcher(d.clock)))
	d.at[q.address] = q
	d.send(square.Coordinator, q.address, &actorv1.Replace{Piece: uint32(p), Seat: true})
}

func (d *duellists) order(from, to piece.Square) {
	d.orders++
	d.send(square.Coordinator, int(from), &actorv1.MoveTo{Stamp: &actorv1.Stamp{Incarnation: 1, Sequence: d.orders}, To: uint32(to)})
}

func (d *duellists) send(from, to int, message any) {
	d.post.Send(delivery.Letter{From: from, To: to, Message: message}, d.at[to])
}

func (d *duellists) waiting() (names []string) {
	for at := range square.Coordinator {
		if q := d.at[at]; q != nil && q.waiting {
			names = append(names, piece.Square(at).String())
		}
	}
	return names
}

// Send implements [square.Sender].
func (q *duellist) Send(to square.Address, message any) { q.send(q.address, to, message) }

// Deliver gives a waiting square its answer directly, as a future would, so
// that a waiter alone does work. All else goes to the mailbox.
func (q *duellist) Deliver(message any) {
	switch _, answers := message.(*actorv1.IAm); {
	case q == nil: // the coordinator's part is only to listen
	case answers && q.waiting:
		q.answer = message
	default:
		q.system.Root.Send(q.pid, message)
	}
}

func (q *duellist) awaitAnswer() any {
	q.waiting, q.answer = true, nil
	q.clock.block(func() bool { return q.answer != nil || q.over })
	if q.waiting = false; q.over {
		return &actor.Stopping{} // which a square ignores
	}
	return q.answer
}
