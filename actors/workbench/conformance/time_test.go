package conformance_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/workbench"
)

const leaseTerm = 20 * time.Millisecond

// The ways in which a lease server can learn that a term is over.
const (
	byTime           = "time.Now"
	byNanoseconds    = "UnixNano"
	bySendOnce       = "SendOnce"
	bySendRepeatedly = "SendRepeatedly"
	byAfterFunc      = "time.AfterFunc"
	bySendAfter      = "SendAfter"
)

// leaseServer gives an expired lease to the next client. Only one that
// Revokes is sound, as a holder does not notice the expiry by itself.
type leaseServer struct {
	Clock           string
	Revokes         bool
	Holder, Waiting *actor.PID

	Until            time.Time
	UntilNanoseconds int64
	Rang             bool
	cancel           scheduler.CancelFunc
}

func (s *leaseServer) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "acquire":
		switch {
		case s.Holder != nil && !s.expired():
			ctx.Respond("busy")
		case s.Holder != nil && s.Revokes:
			s.Waiting = ctx.Sender()
			ctx.Request(s.Holder, "revoke")
		default:
			s.grant(ctx, ctx.Sender())
		}
	case "released":
		s.grant(ctx, s.Waiting)
	case "expire":
		s.Rang = true
		if s.cancel != nil {
			s.cancel()
		}
	}
}

func (s *leaseServer) expired() bool {
	switch s.Clock {
	case byTime:
		return time.Now().After(s.Until)
	case byNanoseconds:
		return time.Now().UnixNano() > s.UntilNanoseconds
	default:
		return s.Rang
	}
}

func (s *leaseServer) grant(ctx actor.Context, client *actor.PID) {
	s.Holder, s.Rang = client, false
	self, root := ctx.Self(), ctx.ActorSystem().Root
	switch s.Clock {
	case byTime:
		s.Until = time.Now().Add(leaseTerm)
	case byNanoseconds:
		s.UntilNanoseconds = time.Now().Add(leaseTerm).UnixNano()
	case bySendOnce:
		scheduler.NewTimerScheduler(ctx).SendOnce(leaseTerm, self, "expire")
	case bySendRepeatedly:
		s.cancel = scheduler.NewTimerScheduler(ctx).SendRepeatedly(leaseTerm, leaseTerm, self, "expire")
	case byAfterFunc:
		time.AfterFunc(leaseTerm, func() { root.Send(self, "expire") })
	case bySendAfter:
		workbench.SendAfter(ctx, leaseTerm, self, "expire")
	}
	ctx.Send(client, "granted")
}

type leaseClient struct {
	Server          *actor.PID
	Holds, Released bool
}

func (c *leaseClient) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "later":
		workbench.SendAfter(ctx, 10*leaseTerm, ctx.Self(), "now")
	case "now":
		ctx.Request(c.Server, "acquire")
	case "granted":
		c.Holds = true
	case "revoke":
		c.Holds, c.Released = false, true
		ctx.Respond("released")
	}
}

const oneHolder = "The lease has one holder"

// lease has one client ask now, and a second ask "now" or "later".
func lease(server leaseServer, second string) workbench.Program {
	return func(b *workbench.Bench) {
		pid := b.Spawn("server", copies(server))
		b.Send(b.Spawn("x", copies(leaseClient{Server: pid})), "now")
		b.Send(b.Spawn("y", copies(leaseClient{Server: pid})), second)
		client := func(name string) *leaseClient { return b.Actor(name).(*leaseClient) }
		b.Always(oneHolder, func() error {
			if client("x").Holds && client("y").Holds {
				return errors.New("both hold it")
			}
			return nil
		})
		if server.Revokes {
			b.Sometimes("The lease changes hands", func() error { return equal(client("x").Released && client("y").Holds, true) })
		}
	}
}

func TestALeaseExpires(t *testing.T) {
	for _, clock := range []string{byTime, byNanoseconds, bySendOnce, bySendRepeatedly, byAfterFunc, bySendAfter} {
		t.Run(clock, func(t *testing.T) {
			onlyLongIf(t, clock != byTime && clock != bySendOnce)
			faulty, sound := leaseServer{Clock: clock}, leaseServer{Clock: clock, Revokes: true}
			t.Run("before a later request", func(t *testing.T) {
				wantBadRun(t, lease(faulty, "later"), defaults, oneHolder)
				wantBadRun(t, lease(faulty, "later"), noFaults, oneHolder)
			})
			// Both clients ask at once, so only a clock that beats a message gives two holders.
			t.Run("while a request is on its way", func(t *testing.T) {
				wantBadRun(t, lease(faulty, "now"), defaults, oneHolder)
				wantHolds(t, lease(faulty, "now"), noFaults)
			})
			t.Run("sound", func(t *testing.T) {
				wantHolds(t, lease(sound, "later"), defaults)
				wantHolds(t, lease(sound, "now"), defaults)
			})
		})
	}
}

type payee struct {
	FirstTakes  time.Duration
	SkipsRepeat bool
	Payments    int
}

func (p *payee) Receive(ctx actor.Context) {
	if ctx.Message() != "payment" {
		return
	}
	if p.Payments == 0 {
		time.Sleep(p.FirstTakes)
	}
	if p.Payments == 0 || !p.SkipsRepeat {
		p.Payments++
	}
	ctx.Respond("thanks")
}

func TestARetryAfterATimeoutPaysTwice(t *testing.T) {
	const check, timeout = "The payee is paid once", 10 * time.Millisecond
	for _, c := range []struct {
		name   string
		sender func(actor.Context) actor.SenderContext
	}{
		{"by the actor's context", func(ctx actor.Context) actor.SenderContext { return ctx }},
		{"by the root context", func(ctx actor.Context) actor.SenderContext { return ctx.ActorSystem().Root }},
	} {
		paying := func(first payee) workbench.Program {
			return func(b *workbench.Bench) {
				pid := b.Spawn("payee", copies(first))
				b.Send(b.Spawn("payer", on("pay", func(ctx actor.Context) {
					for range 2 {
						_, err := c.sender(ctx).RequestFuture(pid, "payment", timeout).Result()
						if err == nil {
							return
						}
					}
				})), "pay")
				b.AtRest(check, func() error { return equal(b.Actor("payee").(*payee).Payments, 1) })
			}
		}
		t.Run(c.name, func(t *testing.T) {
			onlyLongIf(t, c.name == "by the root context")
			t.Run("the timeout beats the answer", func(t *testing.T) {
				wantBadRun(t, paying(payee{}), defaults, check)
				wantHolds(t, paying(payee{}), noFaults)
			})
			t.Run("the payee sleeps", func(t *testing.T) {
				wantBadRun(t, paying(payee{FirstTakes: 5 * timeout}), noFaults, check)
				wantHolds(t, paying(payee{FirstTakes: timeout / 2}), noFaults)
			})
			t.Run("sound", func(t *testing.T) {
				wantHolds(t, paying(payee{SkipsRepeat: true}), defaults)
				wantHolds(t, paying(payee{SkipsRepeat: true, FirstTakes: 5 * timeout}), defaults)
			})
		})
	}
}

// account checks its balance at once, but debits it only when a goroutine has done some work.
type account struct {
	WorkTakes         time.Duration
	Reserves          bool
	Balance, Reserved int
}

func (a *account) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "withdraw":
		if a.Balance-a.Reserved < 100 {
			return
		}
		if a.Reserves {
			a.Reserved = 100
		}
		self, root, takes := ctx.Self(), ctx.ActorSystem().Root, a.WorkTakes
		go func() {
			time.Sleep(takes)
			root.Send(self, "debit")
		}()
	case "debit":
		a.Balance -= 100
		a.Reserved = 0
	}
}

func TestAGoroutineSendsItsResultBack(t *testing.T) {
	const check = "There is no overdraft"
	for _, takes := range []time.Duration{0, 5 * time.Millisecond} {
		withdrawals := func(reserves bool) workbench.Program {
			return func(b *workbench.Bench) {
				pid := b.Spawn("account", copies(account{WorkTakes: takes, Reserves: reserves, Balance: 100}))
				b.Send(pid, "withdraw")
				b.Send(pid, "withdraw")
				balance := func() int { return b.Actor("account").(*account).Balance }
				b.Always(check, func() error { return equal(balance() < 0, false) })
				b.AtRest("The money is paid out", func() error { return equal(balance() <= 0, true) })
			}
		}
		t.Run(fmt.Sprint("after ", takes), func(t *testing.T) {
			t.Run("faulty", func(t *testing.T) { wantBadRun(t, withdrawals(false), defaults, check) })
			t.Run("sound", func(t *testing.T) { wantHolds(t, withdrawals(true), defaults) })
		})
	}
}

func TestAGoroutineKeepsNoOrderWithItsActor(t *testing.T) {
	wantOutcomes(t, func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("a", on("go", func(ctx actor.Context) {
			root := ctx.ActorSystem().Root
			go root.Send(pid, "goroutine")
			ctx.Send(pid, "actor")
		})), "go")
		return heard
	}, defaults, "actor goroutine", "goroutine actor")
}

func TestSleepMovesTheClock(t *testing.T) {
	wantOutcomes(t, func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("a", on("go", func(ctx actor.Context) {
			start := time.Now()
			time.Sleep(time.Hour)
			ctx.Send(pid, time.Since(start).Round(time.Minute).String())
		})), "go")
		return heard
	}, noFaults, "1h0m0s")
}

type quietTick struct{}

func (quietTick) NotInfluenceReceiveTimeout() {}

type idler struct{ Ticks, TimedOutAfter int }

func (i *idler) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started:
		ctx.SetReceiveTimeout(250 * time.Millisecond)
	case quietTick:
		i.Ticks++
	case *actor.ReceiveTimeout:
		i.TimedOutAfter = i.Ticks
	}
}

// protoactor looks for NotInfluenceReceiveTimeout on the envelope, so a tick that is requested does put the timeout off.
func TestNotInfluenceReceiveTimeoutIsLostInAnEnvelope(t *testing.T) {
	ticking := func(send func(actor.Context, *actor.PID, any)) experiment {
		return func(b *workbench.Bench) func() string {
			pid := b.Spawn("idler", copies(idler{}))
			b.Send(b.Spawn("ticker", does(func(ctx actor.Context) {
				number, ok := ctx.Message().(int)
				if ok && number > 0 {
					send(ctx, pid, quietTick{})
				}
				if ok && number < 4 {
					workbench.SendAfter(ctx, 100*time.Millisecond, ctx.Self(), number+1)
				}
			})), 0)
			return func() string { return fmt.Sprint(b.Actor("idler").(*idler).TimedOutAfter) }
		}
	}
	const check = "The timeout comes after the second tick"
	t.Run("Request", func(t *testing.T) {
		wantOutcomes(t, ticking(actor.Context.Request), noFaults, "4")
		wantBadRun(t, ticking(actor.Context.Request).expecting(check, "2"), defaults, check)
	})
	t.Run("Send", func(t *testing.T) { wantHolds(t, ticking(actor.Context.Send).expecting(check, "2"), noFaults) })
}

// The first search ends at a bad run, with a timer set, a goroutine asleep and a subscription in place.
func TestNothingIsLeftOverForTheNextSearch(t *testing.T) {
	const check = "Nothing is heard"
	littering := func(b *workbench.Bench) {
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("a", on("go", func(ctx actor.Context) {
			system := ctx.ActorSystem()
			timers := scheduler.NewTimerScheduler(system.Root)
			timers.SendOnce(time.Millisecond, pid, "early")
			timers.SendRepeatedly(time.Second, time.Second, pid, "timer")
			go func() {
				time.Sleep(time.Minute)
				system.Root.Send(pid, "goroutine")
			}()
			system.EventStream.Subscribe(func(event any) {
				if event == "news" {
					system.Root.Send(system.NewLocalPID("listener"), "subscription")
				}
			})
		})), "go")
		b.Always(check, func() error { return equal(heard(), "") })
	}
	innocent := experiment(func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("a", on("go", func(ctx actor.Context) {
			ctx.ActorSystem().EventStream.Publish("news")
			workbench.SendAfter(ctx, time.Hour, pid, "its own")
		})), "go")
		return heard
	}).expecting("It hears only its own message", "its own")

	before := wantHolds(t, innocent, defaults)
	wantBadRun(t, littering, defaults, check)
	after := wantHolds(t, innocent, defaults)
	if after.States != before.States {
		t.Errorf("the same search had %d states before the other, and %d after it", before.States, after.States)
	}
}
