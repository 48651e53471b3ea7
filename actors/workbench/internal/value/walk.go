package value

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/asynkron/protoactor-go/actor"
)

const (
	// A value with more parts than this is not worth reading at every step.
	maxParts = 1 << 17
	// Where aliases do not count, pointers are remembered only from this depth on, to end a cycle.
	cycleDepth = 24
	// A time further than this from the present is a constant, and was not read from the clock.
	nearTime = 10 * 365 * 24 * time.Hour
)

// walker reads a value through its address, since reflection will not hand out unexported fields.
type walker struct {
	Digest
	now     time.Time
	aliases bool
	shallow bool // It stays out of maps, as it only puts the entries of one in order.
	parts   int
	depth   int
	blocks  []block
	visited map[block]int // the same, once they are too many to scan
	image   *Image
	locks   []tryLocker
}

type tryLocker interface {
	TryLock() bool
	Unlock()
}

// block is memory that a pointer, a slice or a map refers to.
type block struct {
	at    unsafe.Pointer
	of    *plan
	count int
}

func (w *walker) digest(v any) Digest {
	w.walkValue(reflect.ValueOf(v))
	// No other goroutine is running. But the race detector does not know that one
	// which a timer wakes comes after this read, unless its lock has been held since.
	for _, lock := range w.locks {
		if lock.TryLock() {
			lock.Unlock()
		} else if w.image != nil { // Whether it is held is no part of the hash, so it could not be put back.
			w.image.partial = true
		}
	}
	if w.parts > maxParts {
		return Digest{Opaque: true}
	}
	if w.aliases {
		w.addOverlaps()
	}
	return w.Digest
}

// add is cheaper than Mix, and as good here, since the hash begins with that of a type.
func (w *walker) add(n uint64) { w.Hash = scramble(w.Hash^n) + 1 }

// addBytes reads memory that holds only numbers. Some may be atomic, and for
// the same reason as with locks, the race detector would report a later write to one.
//
//go:norace
func (w *walker) addBytes(at unsafe.Pointer, size uintptr) {
	w.parts += int(size / 64)
	bytes := unsafe.Slice((*byte)(at), size)
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		w.add(uint64(bytes[0]) | uint64(bytes[1])<<8 | uint64(bytes[2])<<16 | uint64(bytes[3])<<24 |
			uint64(bytes[4])<<32 | uint64(bytes[5])<<40 | uint64(bytes[6])<<48 | uint64(bytes[7])<<56)
	}
	var rest uint64
	for _, b := range bytes {
		rest = rest<<8 | uint64(b)
	}
	if len(bytes) > 0 {
		w.add(rest)
	}
}

func (w *walker) addText(text string) {
	w.add(uint64(len(text)))
	w.addBytes(unsafe.Pointer(unsafe.StringData(text)), uintptr(len(text)))
}

// walkValue reads what an interface holds.
func (w *walker) walkValue(v reflect.Value) {
	if !v.IsValid() {
		w.add(0)
		return
	}
	p := planOf(v.Type())
	w.add(p.hash)
	if p.kind == reflect.Pointer {
		w.walkBlock(block{v.UnsafePointer(), p.element(), 1})
		return
	}
	copied := reflect.New(p.of)
	copied.Elem().Set(v)
	w.walk(p, copied.UnsafePointer())
}

func (w *walker) walk(p *plan, at unsafe.Pointer) {
	w.parts++
	if w.parts > maxParts {
		return
	}
	switch p.treatment {
	case byKind:
		w.walkKind(p, at)
	case asBytes:
		w.addBytes(at, p.size)
	case opaque:
		w.Opaque = true
	case asPID:
		pid := (*actor.PID)(at)
		w.addText(pid.Id)
		w.addText(pid.Address)
		w.add(uint64(pid.RequestId))
	case asTime:
		w.walkTime(*(*time.Time)(at))
	case asLock:
		w.locks = append(w.locks, reflect.NewAt(p.of, at).Interface().(tryLocker))
	case asCancel:
		w.add(Bit(*(*unsafe.Pointer)(at) != nil))
	case asAtomicValue:
		w.walkValue(reflect.ValueOf((*atomic.Value)(at).Load()))
	case asAtomicPointer:
		w.walkValue(reflect.NewAt(p.of, at).MethodByName("Load").Call(nil)[0])
	case asSyncMap:
		entries := map[any]any{}
		for key, value := range (*sync.Map)(at).Range {
			entries[key] = value
		}
		w.walkValue(reflect.ValueOf(entries))
		if w.image != nil {
			w.image.partial = true
		}
	}
}

func (w *walker) walkKind(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case reflect.String:
		w.addText(*(*string)(at))
	case reflect.Struct:
		for _, f := range p.fields {
			w.walk(f.plan, unsafe.Add(at, f.offset))
		}
	case reflect.Array:
		w.walkElements(block{at, p.element(), p.of.Len()})
	case reflect.Slice:
		slice := *(*[]byte)(at) // Slices of all types have the same header.
		w.walkBlock(block{unsafe.Pointer(unsafe.SliceData(slice)), p.element(), len(slice)})
	case reflect.Pointer:
		w.walkBlock(block{*(*unsafe.Pointer)(at), p.element(), 1})
	case reflect.Interface:
		w.walkValue(reflect.NewAt(p.of, at).Elem().Elem())
	case reflect.Map:
		w.walkMap(p, reflect.NewAt(p.of, at).Elem())
	case reflect.Func:
		w.walkFunc(reflect.NewAt(p.of, at).Elem(), *(*unsafe.Pointer)(at))
	case reflect.Chan, reflect.UnsafePointer:
		v := reflect.NewAt(p.of, at).Elem()
		w.add(Bit(v.IsNil()))
		w.Opaque = w.Opaque || !v.IsNil()
		if p.kind == reflect.Chan {
			w.add(uint64(v.Len()))
			w.HasChannel = w.HasChannel || !v.IsNil()
		}
	}
}

func (w *walker) walkTime(t time.Time) {
	if t.Sub(w.now).Abs() < nearTime {
		w.Times = append(w.Times, t.UnixNano())
		w.add(1)
	} else {
		w.add(Mix(uint64(t.Unix()), uint64(t.Nanosecond())))
	}
}

func (w *walker) walkBlock(b block) {
	if b.at == nil {
		w.add(0)
		return
	}
	w.add(uint64(b.count) + 1)
	if b.of.treatment == ignored || b.of.treatment == opaque || b.of.treatment == asPID {
		w.walkElements(b) // This memory is the runtime's, so it is neither shared state nor copied.
		return
	}
	if b.count == 0 || b.of.size == 0 || w.revisits(b) {
		return
	}
	if w.image != nil {
		w.image.keepBlock(b)
	}
	w.depth++
	w.walkElements(b)
	w.depth--
}

func (w *walker) walkElements(b block) {
	if b.of.treatment == asBytes {
		w.addBytes(b.at, uintptr(b.count)*b.of.size)
		return
	}
	for i := 0; i < b.count && w.parts <= maxParts; i++ {
		w.walk(b.of, unsafe.Add(b.at, uintptr(i)*b.of.size))
	}
}

// revisits remembers a block. If it was met before, its number is hashed in place of its content.
func (w *walker) revisits(b block) bool {
	const fewBlocks = 32
	if !w.aliases && w.depth < cycleDepth {
		return false
	}
	number := slices.Index(w.blocks[:min(len(w.blocks), fewBlocks)], b)
	if later, seen := w.visited[b]; seen {
		number = later
	}
	if number >= 0 {
		w.add(^uint64(number))
		return true
	}
	if len(w.blocks) == fewBlocks {
		w.visited = map[block]int{}
	}
	if w.visited != nil {
		w.visited[b] = len(w.blocks)
	}
	w.blocks = append(w.blocks, b)
	return false
}

// addOverlaps hashes where one block lies inside another, as a pointer to an element of a slice does.
func (w *walker) addOverlaps() {
	type span struct{ start, end, number uintptr }
	spans := make([]span, 0, 16)
	for i, b := range w.blocks {
		spans = append(spans, span{uintptr(b.at), uintptr(b.at) + uintptr(b.count)*b.of.size, uintptr(i)})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.number, b.number)) })
	var outer span
	var sum uint64
	for _, s := range spans {
		if s.start < outer.end {
			sum += Mix(Mix(uint64(outer.number), uint64(s.number)), uint64(s.start-outer.start))
		}
		if s.end > outer.end {
			outer = s
		}
	}
	w.add(sum)
}

// walkMap reads the entries in the order of their keys' hashes, since a map's own order is random.
func (w *walker) walkMap(p *plan, m reflect.Value) {
	if m.IsNil() {
		w.add(0)
		return
	}
	w.add(uint64(m.Len()) + 1)
	if w.shallow || w.revisits(block{m.UnsafePointer(), p, 0}) {
		return
	}
	e := entriesOf(p, m)
	if w.image != nil {
		w.image.maps = append(w.image.maps, e)
	}
	type entry struct {
		key, value unsafe.Pointer
		hash       uint64
	}
	order := make([]entry, m.Len())
	for i := range order {
		key := e.keys.Index(i).Addr().UnsafePointer()
		order[i] = entry{key, e.values.Index(i).Addr().UnsafePointer(), w.rank(p.key(), key)}
	}
	slices.SortFunc(order, func(a, b entry) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Compare(w.rank(p.element(), a.value), w.rank(p.element(), b.value))
	})
	w.depth++
	for _, entry := range order {
		w.walk(p.key(), entry.key)
		w.walk(p.element(), entry.value)
	}
	w.depth--
}

// rank hashes a key or a value by itself.
func (w *walker) rank(p *plan, at unsafe.Pointer) uint64 {
	alone := walker{Digest: Digest{Hash: p.hash}, now: w.now, shallow: true, parts: w.parts}
	alone.walk(p, at)
	w.parts = alone.parts
	for _, t := range alone.Times {
		alone.add(uint64(t - w.now.UnixNano()))
	}
	return alone.Hash
}
