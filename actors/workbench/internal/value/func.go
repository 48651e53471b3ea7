package value

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Canceller is the code of a function that only cancels a timer, and so hides no state.
// It is set once, before any value is read.
var Canceller uintptr

// code is what a function's name says about the variables that it has captured.
type code struct {
	hash     uint64
	static   bool // It has none.
	isMethod bool // It has one, which is its receiver and a pointer.
}

var codes sync.Map

func codeAt(pc uintptr) code {
	if known, ok := codes.Load(pc); ok {
		return known.(code)
	}
	name := runtime.FuncForPC(pc).Name()
	bound := strings.HasSuffix(name, "-fm")
	c := code{
		hash:     Text(name),
		static:   pc == Canceller || name != "" && !bound && !strings.Contains(name, ".func") && !strings.HasPrefix(name, "reflect."),
		isMethod: bound && strings.Contains(name, ".(*"),
	}
	codes.Store(pc, c)
	return c
}

// walkFunc reads a function. Reflection cannot see what a closure has captured, so that is opaque.
// But an actor.Behavior holds methods of the actor itself, and those hide nothing.
func (w *walker) walkFunc(f reflect.Value, closure unsafe.Pointer) {
	if f.IsNil() {
		w.add(0)
		return
	}
	c := codeAt(f.Pointer())
	w.add(c.hash)
	if c.static {
		return
	}
	number := -1
	if c.isMethod {
		receiver := (*[2]unsafe.Pointer)(closure)[1] // A closure is its code, and then its variables.
		number = slices.IndexFunc(w.blocks, func(b block) bool { return b.at == receiver })
	}
	w.add(uint64(number))
	w.Opaque = w.Opaque || number < 0
}
