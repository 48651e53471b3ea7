package conformance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/router"

	"github.com/boardd/boardd/actors/workbench"
)

// spawners are the ways to start some props, and send them a number of jobs.
var spawners = []struct {
	name  string
	start func(b *workbench.Bench, props *actor.Props, jobs int)
}{
	{"by SpawnProps", func(b *workbench.Bench, props *actor.Props, jobs int) {
		pid := b.SpawnProps("workers", props)
		for range jobs {
			b.Send(pid, "job")
		}
	}},
	{"as a child", func(b *workbench.Bench, props *actor.Props, jobs int) {
		b.Send(b.Spawn("parent", on("go", func(ctx actor.Context) {
			pid := ctx.Spawn(props)
			for range jobs {
				ctx.Send(pid, "job")
			}
		})), "go")
	}},
}

// worker reports, after each job, how many it has done.
type worker struct {
	Listener *actor.PID
	Jobs     int
}

func (w *worker) Receive(ctx actor.Context) {
	if ctx.Message() == "job" {
		w.Jobs++
		ctx.Send(w.Listener, fmt.Sprint(w.Jobs))
	}
}

type mailboxMiddleware struct{}

func (mailboxMiddleware) MailboxStarted()     {}
func (mailboxMiddleware) MessagePosted(any)   {}
func (mailboxMiddleware) MessageReceived(any) {}
func (mailboxMiddleware) MailboxEmpty()       {}

func TestAMailboxOfTheUsersOwnIsRefused(t *testing.T) {
	for _, c := range []struct {
		name    string
		mailbox actor.MailboxProducer
	}{
		{"bounded", actor.Bounded(4)},
		{"dropping", actor.BoundedDropping(4)},
		{"with middleware", actor.Unbounded(mailboxMiddleware{})},
		{"unbounded", actor.Unbounded()},
	} {
		t.Run(c.name+" by Spawn", func(t *testing.T) {
			wantRefused(t, func(b *workbench.Bench) {
				b.Spawn("a", copies(listener{}), actor.WithMailbox(c.mailbox))
			}, defaults, "mailbox")
		})
		for _, spawner := range spawners {
			t.Run(c.name+" "+spawner.name, func(t *testing.T) {
				wantRefused(t, func(b *workbench.Bench) {
					spawner.start(b, actor.PropsFromProducer(copies(listener{}), actor.WithMailbox(c.mailbox)), 1)
				}, defaults, "mailbox")
			})
		}
	}
}

func TestTheDefaultMailboxLosesNothingAndReceiverMiddlewareIsCalled(t *testing.T) {
	for _, spawner := range spawners {
		t.Run(spawner.name, func(t *testing.T) {
			wantOutcomes(t, func(b *workbench.Bench) func() string {
				pid, heard := spawnListener(b)
				doubling := actor.WithReceiverMiddleware(func(next actor.ReceiverFunc) actor.ReceiverFunc {
					return func(ctx actor.ReceiverContext, envelope *actor.MessageEnvelope) {
						next(ctx, envelope)
						if envelope.Message == "job" {
							next(ctx, envelope)
						}
					}
				})
				spawner.start(b, actor.PropsFromProducer(copies(worker{Listener: pid}), doubling), 2)
				return heard
			}, defaults, "1 2 3 4")
		})
	}
}

func TestAPoolSharesOutItsJobs(t *testing.T) {
	for _, c := range []struct {
		name    string
		newPool func(int, ...actor.PropsOption) *actor.Props
		reports string
	}{
		{"round robin", router.NewRoundRobinPool, "1 1"},
		{"broadcast", router.NewBroadcastPool, "1 1 2 2"},
	} {
		for _, spawner := range spawners {
			pool := experiment(func(b *workbench.Bench) func() string {
				pid, heard := spawnListener(b)
				spawner.start(b, c.newPool(2, actor.WithProducer(copies(worker{Listener: pid}))), 2)
				return func() string { return strings.Join(slices.Sorted(strings.FieldsSeq(heard())), " ") }
			})
			t.Run(c.name+" "+spawner.name, func(t *testing.T) {
				const check = "One routee does all the jobs"
				wantBadRun(t, pool.expecting(check, "1 2"), defaults, check)
				wantHolds(t, pool.expecting("Both routees work", c.reports), defaults)
			})
		}
	}
}

// A router has no mailbox. Its senders share its turn, so their order matters although they touch no actor in common.
func TestSendersRaceForARoutersTurn(t *testing.T) {
	wantOutcomes(t, func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		group := b.SpawnProps("group", router.NewRoundRobinGroup(pid, b.Spawn("other", copies(listener{}))))
		for _, name := range []string{"a", "b"} {
			b.Send(b.Spawn(name, on("go", func(ctx actor.Context) { ctx.Send(group, name) })), "go")
		}
		return heard
	}, defaults, "a", "b")
}
