// Package value hashes and prints any Go value, so that a program on the
// workbench needs no code for either.
package value

import (
	"encoding/binary"
	"log/slog"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"
)

// A value with more parts than this is not worth walking at every step.
const maxParts = 1 << 17

// From this depth on pointers are remembered, which ends a cycle and costs shallow values nothing.
const cycleDepth = 24

// Mix folds a number into a hash. The two do not commute, and do not cancel.
func Mix(hash, n uint64) uint64 { return scramble(scramble(hash+0x2545f4914f6cdd1d) ^ n) }

func scramble(n uint64) uint64 {
	n = (n ^ n>>32) * 0x9e3779b97f4a7c15
	n = (n ^ n>>29) * 0xd6e8feb86659fd93
	return n ^ n>>32
}

// Text hashes a string. It has no seed, so that a search goes the same way each time.
func Text(text string) uint64 {
	hash := uint64(len(text))
	for ; text != ""; text = text[min(8, len(text)):] {
		var word [8]byte
		copy(word[:], text)
		hash = Mix(hash, binary.LittleEndian.Uint64(word[:]))
	}
	return hash
}

// Hash hashes all that a value holds and points to. It gives up at what it
// cannot see into or cannot expect twice: a function, a channel, a lock, a time.
func Hash(v any) (hash uint64, ok bool) {
	h := hasher{}
	h.walk(reflect.ValueOf(&v).Elem(), 0)
	return h.hash, !h.opaque
}

// HashState is Hash for a value that will change, in which it matters which parts are the same memory.
func HashState(v any) (hash uint64, ok bool) {
	h := hasher{aliases: true}
	h.walk(reflect.ValueOf(&v).Elem(), 0)
	return h.hash, !h.opaque
}

// HashData is Hash for a value whose owner vouches that its times are exact, and that the other such parts do not matter.
func HashData(v any) (hash uint64, ok bool) {
	h := hasher{lenient: true}
	h.walk(reflect.ValueOf(&v).Elem(), 0)
	return h.hash, !h.opaque
}

type hasher struct {
	hash    uint64
	parts   int
	lenient bool
	aliases bool
	opaque  bool
	visited map[reference]uint64
}

type reference struct {
	address uintptr
	of      reflect.Type
}

func (h *hasher) add(n uint64) { h.hash = Mix(h.hash, n) }

func (h *hasher) walk(v reflect.Value, depth int) {
	if h.parts++; h.opaque || h.parts > maxParts {
		h.opaque = true
		return
	}
	if h.aliases && v.Type() == reflect.TypeFor[actor.PID]() { // one is as good as its copy
		h.aliases = false
		defer func() { h.aliases = true }()
	}
	if h.aliases && (v.CanAddr() && v.Type().Size() > 0 && h.revisits(v.Addr()) || v.Kind() == reflect.Map && !v.IsNil() && h.revisits(v)) {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		h.add(Bit(v.Bool()))
	case v.CanInt():
		h.add(uint64(v.Int()))
	case v.CanUint():
		h.add(v.Uint())
	case v.CanFloat():
		h.add(math.Float64bits(v.Float()))
	case kind == reflect.String:
		h.add(Text(v.String()))
	case kind == reflect.Struct:
		h.walkStruct(v, depth)
	case kind == reflect.Slice || kind == reflect.Array:
		h.add(uint64(v.Len())<<1 | Bit(kind == reflect.Slice && v.IsNil()))
		for i := range v.Len() {
			h.walk(v.Index(i), depth+1)
		}
	case !v.CanComplex() && v.IsNil():
		h.add(0)
	case kind == reflect.Interface:
		h.add(planOf(v.Elem().Type()).hash)
		h.walk(v.Elem(), depth+1)
	case kind == reflect.Pointer:
		if h.add(1); h.aliases || depth < cycleDepth || !h.revisits(v) {
			h.walk(v.Elem(), depth+1)
		}
	case kind == reflect.Map && h.aliases:
		h.walkMapInOrder(v, depth)
	case kind == reflect.Map:
		h.walkMap(v, depth)
	default:
		h.opaque = !h.lenient
	}
}

func (h *hasher) revisits(pointer reflect.Value) bool {
	if h.visited == nil {
		h.visited = map[reference]uint64{}
	}
	key := reference{pointer.Pointer(), pointer.Type()}
	number, seen := h.visited[key]
	if seen {
		h.add(^number)
	} else {
		h.visited[key] = uint64(len(h.visited))
	}
	return seen
}

func (h *hasher) walkStruct(v reflect.Value, depth int) {
	plan := planOf(v.Type())
	h.opaque = plan.opaque && (!h.lenient || v.Type() == reflect.TypeFor[sync.Map]())
	for _, i := range plan.fields {
		h.walk(v.Field(i), depth+1)
	}
}

// walkMap sums the entries, since their order is random.
func (h *hasher) walkMap(v reflect.Value, depth int) {
	sum := uint64(1) // an empty map is not a nil one
	for entries := v.MapRange(); !h.opaque && entries.Next(); {
		entry := hasher{parts: h.parts, lenient: h.lenient}
		entry.walk(entries.Key(), depth+1)
		entry.walk(entries.Value(), depth+1)
		sum, h.parts, h.opaque = sum+entry.hash, entry.parts, entry.opaque
	}
	h.add(sum)
}

// walkMapInOrder goes by the keys' hashes, so that shared parts are numbered alike each time.
func (h *hasher) walkMapInOrder(v reflect.Value, depth int) {
	entries := map[uint64][2]reflect.Value{}
	for key, value := range v.Seq2() {
		k := hasher{parts: h.parts}
		k.walk(key, depth+1)
		entries[k.hash], h.parts, h.opaque = [2]reflect.Value{key, value}, k.parts, h.opaque || k.opaque
	}
	h.add(uint64(v.Len()) + 1)
	h.opaque = h.opaque || len(entries) < v.Len()
	for _, k := range slices.Sorted(maps.Keys(entries)) {
		h.walk(entries[k][0], depth+1)
		h.walk(entries[k][1], depth+1)
	}
}

// Bit returns 1 for true.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// plan is what counts in values of one type.
type plan struct {
	hash   uint64
	fields []int
	opaque bool
}

var plans sync.Map

func isRuntime(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[actor.PID]().PkgPath() || strings.HasSuffix(t.PkgPath(), "/actors/workbench")
}

func planOf(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := &plan{hash: Text(t.PkgPath() + t.String())}
	switch pointer := reflect.PointerTo(t); {
	case t.Kind() != reflect.Struct:
	case t == reflect.TypeFor[time.Time]():
		p.opaque, p.fields = true, []int{0, 1} // the instant, without its zone
	case t == reflect.TypeFor[actor.Future](), t.PkgPath() == "sync":
		p.opaque = true
	case t == reflect.TypeFor[actor.ActorSystem](), t == reflect.TypeFor[slog.Logger](), isRuntime(t) && pointer.Implements(reflect.TypeFor[actor.SenderContext]()):
		// The runtime is no part of an actor's state.
	default:
		generated := pointer.Implements(reflect.TypeFor[proto.Message]()) && t.NumField() > 0 && t.Field(0).Name == "state"
		for i := range t.NumField() {
			if !generated || t.Field(i).IsExported() { // the rest is protobuf's caches
				p.fields = append(p.fields, i)
			}
		}
	}
	plans.Store(t, p)
	return p
}
