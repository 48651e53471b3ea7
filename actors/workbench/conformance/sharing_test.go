package conformance_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// dispenser hands out the numbers 1, 2, 3 from memory that its users share.
type dispenser interface{ next() int }

type lockedCounter struct {
	mutex sync.Mutex
	count int
}

func (c *lockedCounter) next() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.count++
	return c.count
}

func (c *lockedCounter) load() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.count
}

func (c *lockedCounter) store(count int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.count = count
}

type plainCounter struct{ count int }

func (c *plainCounter) next() int {
	c.count++
	return c.count
}

type atomicCounter struct{ count atomic.Int64 }

func (c *atomicCounter) next() int { return int(c.count.Add(1)) }

type mapCounter map[string]int

func (c mapCounter) next() int {
	c["count"]++
	return c["count"]
}

type closureCounter func() int

func (c closureCounter) next() int { return c() }

// globalCounter has no fields, so nothing in an actor shows that it is shared.
type globalCounter struct{}

var globalCount int

func (globalCounter) next() int {
	globalCount++
	return globalCount
}

// customer takes a ticket, and then tells the next customer, if it knows one.
type customer struct {
	Dispenser dispenser
	Next      *actor.PID
	Ticket    int
}

func (c *customer) Receive(ctx actor.Context) {
	if ctx.Message() != "go" {
		return
	}
	c.Ticket = c.Dispenser.next()
	if c.Next != nil {
		ctx.Send(c.Next, "go")
	}
}

func tickets(newDispenser func() dispenser, inTurn bool) experiment {
	return func(b *workbench.Bench) func() string {
		shared := newDispenser()
		names := []string{"a", "b", "c"}
		for i, name := range names {
			first := customer{Dispenser: shared}
			if inTurn && i+1 < len(names) {
				first.Next = b.PID(names[i+1])
			}
			pid := b.Spawn(name, copies(first))
			if !inTurn || i == 0 {
				b.Send(pid, "go")
			}
		}
		return func() (taken string) {
			for _, name := range names {
				taken += fmt.Sprint(b.Actor(name).(*customer).Ticket)
			}
			return taken
		}
	}
}

func TestActorsThatShareMemoryTakeEveryOrder(t *testing.T) {
	for _, c := range []struct {
		name         string
		newDispenser func() dispenser
	}{
		{"a struct with a mutex", func() dispenser { return &lockedCounter{} }},
		{"a plain pointer", func() dispenser { return &plainCounter{} }},
		{"an atomic", func() dispenser { return &atomicCounter{} }},
		{"a map", func() dispenser { return mapCounter{} }},
		{"a closure", func() dispenser { return closureCounter(new(plainCounter).next) }},
		{"a global", func() dispenser {
			globalCount = 0
			return globalCounter{}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			const check = "The tickets are in order"
			t.Run("racing", func(t *testing.T) {
				racing := tickets(c.newDispenser, false)
				wantOutcomes(t, racing, defaults, "123", "132", "213", "231", "312", "321")
				wantBadRun(t, racing.expecting(check, "123"), defaults, check)
			})
			t.Run("in turn", func(t *testing.T) {
				wantHolds(t, tickets(c.newDispenser, true).expecting(check, "123"), defaults)
			})
		})
	}
}

// The writers remember nothing, so both orders leave them in the same state. Only the store differs.
func TestTheLastWriterWins(t *testing.T) {
	writers := func(keepNewer bool) experiment {
		return func(b *workbench.Bench) func() string {
			stored := &lockedCounter{}
			for version := 1; version <= 2; version++ {
				b.Send(b.Spawn(fmt.Sprint("writer", version), on("go", func(actor.Context) {
					if !keepNewer || version > stored.load() {
						stored.store(version)
					}
				})), "go")
			}
			return func() string { return fmt.Sprint(stored.load()) }
		}
	}
	const check = "The newer version is stored"
	t.Run("faulty", func(t *testing.T) { wantBadRun(t, writers(false).expecting(check, "2"), defaults, check) })
	t.Run("sound", func(t *testing.T) { wantHolds(t, writers(true).expecting(check, "2"), defaults) })
}

// clerk reads a shared counter at one message, and adds to it at the next.
type clerk struct {
	counter   *lockedCounter
	ReadsAnew bool
}

func (c *clerk) Receive(ctx actor.Context) {
	switch message := ctx.Message().(type) {
	case string:
		ctx.Send(ctx.Self(), c.counter.load())
	case int:
		if c.ReadsAnew {
			c.counter.next()
		} else {
			c.counter.store(message + 1)
		}
	}
}

func TestAnUpdateOfSharedMemoryIsLost(t *testing.T) {
	clerks := func(readAnew bool) experiment {
		return func(b *workbench.Bench) func() string {
			counter := &lockedCounter{}
			b.Send(b.Spawn("a", copies(clerk{counter, readAnew})), "go")
			b.Send(b.Spawn("b", copies(clerk{counter, readAnew})), "go")
			return func() string { return fmt.Sprint(counter.load()) }
		}
	}
	const check = "Both count"
	t.Run("faulty", func(t *testing.T) { wantBadRun(t, clerks(false).expecting(check, "2"), defaults, check) })
	t.Run("sound", func(t *testing.T) { wantHolds(t, clerks(true).expecting(check, "2"), defaults) })
}
