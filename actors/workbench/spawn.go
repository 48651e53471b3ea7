package workbench

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// spawn gives an actor the workbench's mailbox and context.
func (h *host) spawn(name string, props *actor.Props, next func(*actor.Props) (*actor.PID, error)) (*actor.PID, error) {
	if changes(props, actor.WithMailbox(nil)) {
		h.fail(fmt.Errorf("%s has a mailbox of its own, whose order and losses the workbench cannot follow: "+
			"leave WithMailbox out here, and admit Drop or Reorder for what that mailbox may do", plainName(name)))
	}
	// An option with nothing to add builds its chain again, which shows whether there is one.
	bare := !changes(props, actor.WithReceiverMiddleware()) && !changes(props, actor.WithContextDecorator())
	wrapped := !bare || changes(props, actor.WithSenderMiddleware())
	props = props.Clone(
		actor.WithMailbox(func() actor.Mailbox { return &mailbox{host: h, bare: bare, bookkeeping: bookkeeping{wrapped: wrapped}} }),
		actor.WithSpawnMiddleware(h.spawnChild),
		actor.WithContextDecorator(func(next actor.ContextDecoratorFunc) actor.ContextDecoratorFunc {
			return func(ctx actor.Context) actor.Context {
				return next(&benchContext{ctx, h.mailbox(plainName(ctx.Self().Id))})
			}
		}),
	)
	if !changes(props, actor.WithSpawnFunc(nil)) {
		return next(props)
	}
	// A router names its routees by the system's counter, which depends on the order of other actors' steps.
	counter := &h.system.ProcessRegistry.SequenceID
	defer atomic.StoreUint64(counter, atomic.SwapUint64(counter, 0))
	defer h.scanRegistry()
	return next(props)
}

// changes reports whether an option makes a difference to some props, which have no way to be asked.
func changes(props *actor.Props, option actor.PropsOption) bool {
	return !value.Identical(props, new(*props).Configure(option))
}

// spawnChild also numbers the children that have no name, for each parent by itself.
func (h *host) spawnChild(next actor.SpawnFunc) actor.SpawnFunc {
	return func(system *actor.ActorSystem, name string, props *actor.Props, parent actor.SpawnerContext) (*actor.PID, error) {
		atomic.AddUint64(&system.ProcessRegistry.SequenceID, ^uint64(0))
		prefix, unnamed := strings.CutSuffix(name, system.ProcessRegistry.NextId())
		m := h.mailbox(plainName(parent.Self().Id))
		for taken := unnamed; taken; _, taken = system.ProcessRegistry.GetLocal(name) {
			m.children++
			name = fmt.Sprint(prefix, m.children)
		}
		return h.spawn(name, props, func(props *actor.Props) (*actor.PID, error) { return next(system, name, props, parent) })
	}
}

// scanRegistry finds the processes that were made without passing through spawn, as a router's are.
func (h *host) scanRegistry() {
	h.foreign = h.foreign[:0]
	var unseen []string
	h.registry.IterCb(func(name string, process any) {
		_, isActor := process.(*actor.ActorProcess)
		_, isFuture := process.(*future)
		m := h.mailbox(plainName(name))
		switch {
		case isActor && (m == nil || m.unregistered):
			unseen = append(unseen, name)
		case isActor || isFuture || name == "deadletter" || name == "eventstream":
		case !strings.HasPrefix(name, "future$") && !strings.HasPrefix(name, "guardian$"):
			h.foreign = append(h.foreign, process)
		}
	})
	slices.Sort(unseen)
	for _, name := range unseen {
		m := &mailbox{host: h, pid: h.system.NewLocalPID(name), bookkeeping: bookkeeping{wrapped: true, foreign: true, generation: 1}}
		m.forward, _ = h.system.ProcessRegistry.GetLocal(name)
		h.system.ProcessRegistry.Remove(m.pid)
		h.system.ProcessRegistry.Add(actor.NewActorProcess(m), name)
		h.register(m)
	}
	h.registered = h.registry.Count()
}

// readRouting hashes what passes messages on without being an actor. All who use it share it.
func (h *host) readRouting(running *mailbox) uint64 {
	if h.spawned || h.registry.Count() != h.registered {
		h.scanRegistry()
	}
	subscribers := h.system.EventStream.Length()
	if subscribers != h.subscribers {
		h.subscribers, h.subscriptions = subscribers, value.Mix(h.subscriptions+1, uint64(subscribers))
		if running != nil {
			h.subscriptions += h.bench.names.hashes[running.id]
		}
	}
	hash := h.subscriptions
	for _, process := range h.foreign {
		hash += value.Snapshot(process, time.Now()).Hash
	}
	if hash != 0 {
		h.bench.discover(entangled | unrestorable)
	}
	return hash
}
