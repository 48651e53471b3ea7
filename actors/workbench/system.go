package workbench

import (
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/eventstream"
	"github.com/asynkron/protoactor-go/extensions"
	cmap "github.com/orcaman/concurrent-map"
)

// A template is an actor system that is only ever copied. Making one takes
// milliseconds, nearly all of them for the 32,768 shards of its registry.
var spareTemplates = make(chan *actor.ActorSystem, 8)

func takeTemplate() *actor.ActorSystem {
	select {
	case template := <-spareTemplates:
		return template
	default:
	}
	template := actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }),
		actor.WithDeadLetterThrottleInterval(time.Nanosecond), // or a goroutine sleeps after each dead letter
	)
	template.ProcessRegistry.LocalPIDs = nil
	return template
}

func returnTemplate(template *actor.ActorSystem) {
	if template.IsStopped() { // A copy has been shut down, and they share that.
		return
	}
	select {
	case spareTemplates <- template:
	default:
	}
}

// newSystem gives a copy of the template all its parts afresh, so that nothing survives from another run.
func (h *host) newSystem(template *actor.ActorSystem) {
	system := new(*template)
	h.system, h.registry = system, cmap.New()
	system.Config = new(*template.Config)
	system.ProcessRegistry = &actor.ProcessRegistryValue{
		ActorSystem: system, Address: template.Address(), LocalPIDs: &actor.SliceMap{LocalPIDs: []cmap.ConcurrentMap{h.registry}},
	}
	system.Guardians = actor.NewGuardians(system)
	system.Extensions = extensions.NewExtensions()
	system.Extensions.Register(h)
	system.EventStream = eventstream.NewEventStream()
	system.EventStream.Subscribe(h.onEvent) // This comes first, to adopt a future before the dead letter's answer ends it.
	system.DeadLetter = actor.NewDeadLetter(system)
	system.ProcessRegistry.Add(actor.NewEventStreamProcess(system), "eventstream")
	h.subscribers = system.EventStream.Length()

	plain := actor.NewRootContext(system, actor.EmptyMessageHeader)
	system.Root = plain.Copy().WithSpawnMiddleware(func(actor.SpawnFunc) actor.SpawnFunc {
		return func(_ *actor.ActorSystem, name string, props *actor.Props, _ actor.SpawnerContext) (*actor.PID, error) {
			return h.spawn(name, props, func(props *actor.Props) (*actor.PID, error) { return plain.SpawnNamed(props, name) })
		}
	})
}

var hostExtension = extensions.NextExtensionID()

// ExtensionID lets a context's actor system lead to its host.
func (*host) ExtensionID() extensions.ExtensionID { return hostExtension }

func (h *host) onEvent(event any) {
	h.mutex.Lock()
	h.published = true
	h.mutex.Unlock()
	dead, ok := event.(*actor.DeadLetterEvent)
	if !ok {
		return
	}
	to := reservedNames[deadLetter]
	if dead.PID != nil {
		to = plainName(dead.PID.Id)
	}
	h.adoptFutureOf(dead.Message, dead.Sender, to)
	if h.bench.recording {
		a := h.newAction()
		words := h.bench.words(Letter{a.author.name, to, dead.Message})
		a.effect = func(b *Bench) { b.see(&letter{words: words}, "dead letter: nobody is there") }
		h.record(a)
	}
}
