package tictactoe

import "github.com/asynkron/protoactor-go/actor"

// request is a message to a square. Each has a higher stamp than the last.
type request struct {
	stamp uint64
	body  any
}

// The bodies of requests.
type (
	sync    struct{ mark Mark } // hold this, whatever you held
	claim   struct{ mark Mark } // hold this, if you are free
	whatAmI struct{}
	crash   struct{}
)

// answer says what a square holds after the request of the same stamp.
type answer struct {
	stamp   uint64
	mark    Mark
	refused bool
}

// square is the actor. It knows its own mark, and neither the turn nor the lines.
type square struct {
	mark   Mark
	stamp  uint64
	synced bool // a new square is stale until it is told what it holds
}

func (s *square) isLate(m request) bool { return m.stamp <= s.stamp }

func (s *square) Receive(ctx actor.Context) {
	m, ok := ctx.Message().(request)
	if !ok || s.isLate(m) {
		return // news of its own life, or a request that is late or repeated
	}
	s.stamp = m.stamp
	refused := false
	switch body := m.body.(type) {
	case sync:
		s.mark, s.synced = body.mark, true
	case claim:
		if refused = s.mark != Nobody; !refused {
			s.mark = body.mark
		}
	case crash:
		panic("on purpose")
	}
	if s.synced { // a stale square looks free, and must not say so
		ctx.Respond(answer{m.stamp, s.mark, refused})
	}
}
