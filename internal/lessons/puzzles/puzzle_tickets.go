package puzzles

import (
	"fmt"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// The messages of a sale.
type (
	buy    struct{}
	charge struct{}
	paid   struct{}

	read  struct{}
	count struct{ N int }
	write struct{ N int }
	add   struct{ N int }
)

// ticketCounter holds the number of tickets that are sold.
type ticketCounter struct{ Sold int }

func (c *ticketCounter) receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case read:
		ctx.Respond(count{c.Sold})
	case write:
		c.Sold = m.N
	case add:
		c.Sold += m.N
	}
}

// bank accepts every card. It makes the sale on the web the slower one, so that in order the two do not overlap.
type bank struct{}

func (*bank) receive(ctx actor.Context) {
	if ctx.Message() == (charge{}) {
		ctx.Respond(paid{})
	}
}

// seller sells one ticket.
type seller struct {
	counter, bank *actor.PID
	isPaid        bool
	last          *count // the counter's latest answer, or nil
}

func (s seller) String() string {
	switch {
	case s.last != nil:
		return fmt.Sprintf("has read %d", s.last.N)
	case s.isPaid:
		return "has sold a ticket"
	default:
		return "has sold nothing"
	}
}

const bothCounted = "Both tickets are counted"

func ticketOffice(countSale func(*seller, actor.Context)) (workbench.Program, error) {
	receive := func(s *seller, ctx actor.Context) {
		switch m := ctx.Message().(type) {
		case buy:
			ctx.Request(s.bank, charge{})
		case paid:
			s.isPaid = true
			countSale(s, ctx)
		case count:
			countSale(s, ctx)
			s.last = &m
		}
	}
	return func(b *workbench.Bench) {
		idle := seller{
			counter: spawnRuled(b, "counter", ticketCounter{}, (*ticketCounter).receive),
			bank:    spawnRuled(b, "bank", bank{}, (*bank).receive),
		}
		b.Send(spawnRuled(b, "desk", idle, receive), paid{})
		b.Send(spawnRuled(b, "web", idle, receive), buy{})
		b.AtRest(bothCounted, func() error {
			if sold := stateOf[ticketCounter](b, "counter").Sold; sold != 2 {
				return fmt.Errorf("2 tickets are sold, but the counter says %d", sold)
			}
			return nil
		})
	}, nil
}

func tickets() Puzzle {
	version := versionsOf("countSale", ticketOffice)
	return Puzzle{
		Name: "tickets", Title: "The lost update", Level: easy, Lesson: 1, Check: bothCounted, Faults: 0,
		Story: "Two sellers each sell one ticket. The buyer at the `desk` pays cash, and the buyer on the `web` pays through the `bank`. " +
			"The `counter` holds the number of tickets sold. A seller runs this function when it is paid, and when the counter answers it.\n\n" +
			"Make the counter end at 1.",
		Version: version(func(s *seller, ctx actor.Context) {
			switch m := ctx.Message().(type) {
			case paid:
				ctx.Request(s.counter, read{})
			case count:
				ctx.Send(s.counter, write{m.N + 1})
			}
		}),
		Hints: []string{
			"Time passes between a seller's `read` and its `write`. What can happen in that time?",
			"What does each seller write, if both have read 0?",
			"Hold back the desk's `write` until the web's `read` has reached the counter.",
		},
		Fixes: []Fix{{
			Label: "Read again, and write only when two answers agree.",
			Version: version(func(s *seller, ctx actor.Context) {
				switch m := ctx.Message().(type) {
				case paid:
					ctx.Request(s.counter, read{})
				case count:
					if s.last != nil && s.last.N == m.N {
						ctx.Send(s.counter, write{m.N + 1})
					} else {
						ctx.Request(s.counter, read{})
					}
				}
			}),
			Why: "There is still a gap between the last `read` and the `write`. Both sellers can read 0 twice, and then both write 1.",
		}, {
			Label: "Let the counter do the adding.",
			Version: version(func(s *seller, ctx actor.Context) {
				if ctx.Message() == (paid{}) {
					ctx.Send(s.counter, add{1})
				}
			}),
			Why: "The counter now reads and writes its number in one turn. An actor handles one message at a time, so nothing can come between the two.",
		}, {
			Label: "Wait for the answer, and write in the same turn.",
			Version: version(func(s *seller, ctx actor.Context) {
				if ctx.Message() == (paid{}) {
					question := ctx.RequestFuture(s.counter, read{}, forEver)
					answer, _ := question.Result()
					ctx.Send(s.counter, write{answer.(count).N + 1})
				}
			}),
			Why: "Waiting stops only this seller. The counter does not wait, so it can still answer the other seller between the `read` and the `write`.",
		}},
		Moral: "An actor makes each message safe, but not a pair of messages. So send the whole change to the actor that owns the data. " +
			"If you read a value and write it back, you erase the changes that others make in between.",
	}
}
