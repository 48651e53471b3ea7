package value

import (
	"log"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/eventstream"
	"github.com/asynkron/protoactor-go/scheduler"
	"google.golang.org/protobuf/proto"
)

// treatment is how the values of a type are read.
type treatment int

const (
	byKind  treatment = iota
	asBytes           // It holds only numbers, with no padding between them.
	ignored
	opaque
	asPID
	asTime
	asSyncMap
	asAtomicValue
	asAtomicPointer
	asCancel
	asLock
)

// plan is what counts in values of one type.
type plan struct {
	of        reflect.Type
	kind      reflect.Kind
	size      uintptr
	hash      uint64
	treatment treatment
	fields    []field
	// These are functions because a type may contain itself.
	element, key func() *plan
	slice        func() reflect.Type // of this type
}

type field struct {
	index  int
	offset uintptr
	*plan
}

var plans sync.Map

func planOf(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := &plan{of: t, kind: t.Kind(), size: t.Size(), hash: Text(t.PkgPath() + t.String()), treatment: treatmentOf(t)}
	p.element = sync.OnceValue(func() *plan { return planOf(t.Elem()) })
	p.key = sync.OnceValue(func() *plan { return planOf(t.Key()) })
	p.slice = sync.OnceValue(func() reflect.Type { return reflect.SliceOf(t) })
	if p.kind == reflect.Struct && p.treatment == byKind {
		generated := reflect.PointerTo(t).Implements(reflect.TypeFor[proto.Message]()) && t.NumField() > 0 && t.Field(0).Name == "state"
		for i := range t.NumField() {
			if f := t.Field(i); !generated || f.IsExported() { // The other fields are protobuf's caches.
				p.fields = append(p.fields, field{i, f.Offset, planOf(f.Type)})
			}
		}
	}
	if p.treatment == byKind && p.isDense() {
		p.treatment = asBytes
	}
	plans.Store(t, p)
	return p
}

func (p *plan) isDense() bool {
	switch p.kind {
	case reflect.Array:
		return p.element().treatment == asBytes
	case reflect.Struct:
		var filled uintptr
		for _, f := range p.fields {
			filled += f.size * uintptr(Bit(f.treatment == asBytes))
		}
		return filled == p.size
	default:
		return p.kind <= reflect.Complex128
	}
}

var treatments = map[reflect.Type]treatment{
	reflect.TypeFor[actor.PID]():            asPID,
	reflect.TypeFor[time.Time]():            asTime,
	reflect.TypeFor[atomic.Value]():         asAtomicValue,
	reflect.TypeFor[sync.Map]():             asSyncMap,
	reflect.TypeFor[scheduler.CancelFunc](): asCancel,
	reflect.TypeFor[actor.Future]():         opaque,

	reflect.TypeFor[sync.Mutex]():   asLock,
	reflect.TypeFor[sync.RWMutex](): asLock,

	// These hold no data, and the workbench looks at timers in its own way.
	reflect.TypeFor[sync.Cond]():   ignored,
	reflect.TypeFor[sync.Pool]():   ignored,
	reflect.TypeFor[time.Timer]():  ignored,
	reflect.TypeFor[time.Ticker](): ignored,

	// The runtime and its logs are no part of an actor's state.
	reflect.TypeFor[actor.ActorSystem]():        ignored,
	reflect.TypeFor[actor.Props]():              ignored,
	reflect.TypeFor[actor.RestartStatistics]():  ignored,
	reflect.TypeFor[eventstream.EventStream]():  ignored,
	reflect.TypeFor[eventstream.Subscription](): ignored,
	reflect.TypeFor[time.Location]():            ignored,
	reflect.TypeFor[slog.Logger]():              ignored,
	reflect.TypeFor[log.Logger]():               ignored,
}

// The types of these packages hold addresses and handles, which differ from replay to replay.
var handlePackages = []string{"context", "database", "internal", "net", "os", "reflect", "runtime", "google.golang.org/grpc"}

func treatmentOf(t reflect.Type) treatment {
	path := t.PkgPath()
	ours := strings.HasSuffix(path, "/actors/workbench")
	within := func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") }
	switch {
	case treatments[t] != byKind:
		return treatments[t]
	case t.Kind() != reflect.Struct:
		return byKind
	case path == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		return asAtomicPointer
	case path == "testing", ours && t.Name() == "Bench":
		return ignored
	case (ours || path == reflect.TypeFor[actor.PID]().PkgPath()) && reflect.PointerTo(t).Implements(reflect.TypeFor[actor.SenderContext]()):
		return ignored
	case slices.ContainsFunc(handlePackages, within) && holdsHandle(t):
		return opaque
	default:
		return byKind
	}
}

// holdsHandle is false for plain data, such as the background context, a URL, an address or a runtime error.
func holdsHandle(t reflect.Type) bool {
	return t.Size() > 0 && !slices.Contains([]string{"net/url", "net/netip", "net/mail"}, t.PkgPath()) &&
		!strings.HasPrefix(t.Name(), "Null") && !reflect.PointerTo(t).Implements(reflect.TypeFor[error]())
}
