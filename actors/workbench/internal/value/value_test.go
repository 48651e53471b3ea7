package value

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
)

type order struct {
	item  string
	count int
	next  *order
	wait  time.Duration
	to    *actor.PID
	tags  map[string]bool
}

var now = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func ring(item string) *order {
	o := &order{item: item}
	o.next = o
	return o
}

func TestMixHasNoEasyCollisions(t *testing.T) {
	numbers := []uint64{0, 1, 2, 3, 1 << 32, 1 << 63, Text(""), Text("a"), Text("b"), Text("ab"), Text("ba"), Mix(0, 1), Mix(1, 0)}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	seen := map[uint64][2]uint64{}
	for _, a := range numbers {
		for _, b := range numbers {
			if other, taken := seen[Mix(a, b)]; taken {
				t.Errorf("%x and %x", other, [2]uint64{a, b})
			}
			seen[Mix(a, b)] = [2]uint64{a, b}
		}
	}
}

func TestValuesHashAlikeOnlyIfTheyAreEqual(t *testing.T) {
	type other order
	type keeper struct {
		actor.Context
		n int
	}
	values := func() []any {
		return []any{
			nil, 0, 1, uint(1), 1.0, "", "1", true, order{}, other{}, &order{}, order{count: 1}, order{next: &order{}}, ring("a"), ring("b"),
			keeper{n: 1}, keeper{n: 2}, map[int]int(nil), map[int]int{}, []int(nil), []int{}, []int{0}, []int{1, 2}, []int{2, 1}, [][]int{{1}, {2}}, [][]int{{1, 2}, {}},
			map[int]int{1: 2, 3: 4}, map[int]int{1: 4, 3: 2}, actor.NewPID("here", "a"), actor.NewPID("here", "b"), durationpb.New(1),
			time.Time{}, time.Unix(1, 0), &guarded{n: 1}, &guarded{n: 2}, pointerTo(1), pointerTo(2), syncMapOf(1), syncMapOf(2),
			map[*int]int{new(0): 1, new(0): 2}, map[*int]int{new(0): 1, new(0): 3},
		}
	}
	for i, a := range values() {
		if m, ok := a.(proto.Message); ok {
			proto.Size(m) // which fills its caches
		}
		for j, b := range values() {
			for _, digest := range []func(any, time.Time) Digest{Message, State} {
				first, second := digest(a, now), digest(b, now)
				if first.Opaque || (first.Hash == second.Hash) != (i == j) {
					t.Errorf("%s and %s: %+v and %+v", Print(a), Print(b), first, second)
				}
			}
		}
	}
}

type door struct{ behavior actor.Behavior }

func (*door) open(actor.Context) {}
func (*door) shut(actor.Context) {}

func TestAnActorsOwnMethodsHideNothing(t *testing.T) {
	hashes := map[uint64]bool{}
	for i := range 4 {
		d := &door{}
		d.behavior.Become([]actor.ReceiveFunc{d.open, d.shut, d.open, new(door).open}[i])
		digest := State(d, now)
		hashes[digest.Hash] = true
		if digest.Opaque != (i == 3) {
			t.Errorf("behavior %d: %+v", i, digest)
		}
	}
	if len(hashes) != 3 {
		t.Errorf("three behaviors have %d hashes", len(hashes))
	}
}

type guarded struct {
	sync.Mutex
	n int
}

func pointerTo(n int) *atomic.Pointer[int] {
	var p atomic.Pointer[int]
	p.Store(&n)
	return &p
}

func syncMapOf(n int) *sync.Map {
	var m sync.Map
	m.Store("n", n)
	return &m
}

func TestWhatCannotBeReadIsOpaque(t *testing.T) {
	for _, v := range []any{func() {}, make(chan int), []any{t.Context(), 1}, map[int]any{1: func() {}}} {
		digest, image := Save(v, now)
		if !digest.Opaque || image != nil || Snapshot(v, now).Opaque {
			t.Errorf("%T: %+v, and as a snapshot %+v", v, digest, Snapshot(v, now))
		}
	}
	if !Snapshot(make([]string, maxParts), now).Opaque {
		t.Error("it takes its owner's word for a value that is too large to read")
	}
}

func TestTimesNearThePresentAreListed(t *testing.T) {
	early, late := State(now, now), State(now.Add(time.Hour), now)
	if early.Hash != late.Hash || !slices.Equal(late.Times, []int64{now.Add(time.Hour).UnixNano()}) {
		t.Errorf("%+v and %+v", early, late)
	}
}

type ledger struct {
	chosen   *int
	accounts []int
	owners   map[string]*order
	note     any
}

func TestAStateKnowsWhichPartsAreTheSameMemory(t *testing.T) {
	states, messages := map[uint64]bool{}, map[uint64]bool{}
	for i := range 3 {
		l := &ledger{chosen: new(0), accounts: []int{0, 0}}
		if i < len(l.accounts) {
			l.chosen = &l.accounts[i]
		}
		states[State(l, now).Hash], messages[Message(l, now).Hash] = true, true
	}
	if len(states) != 3 || len(messages) != 1 {
		t.Errorf("they are %d states and %d messages, and should be 3 and 1", len(states), len(messages))
	}
}

func TestAnImageIsWrittenBackInPlace(t *testing.T) {
	tea := &order{item: "tea", tags: map[string]bool{"hot": true}}
	l := &ledger{accounts: []int{1, 2}, owners: map[string]*order{"a": tea}, note: &guarded{n: 1}}
	l.chosen = &l.accounts[1]
	before, image := Save(l, now)
	for _, instance := range []*ledger{l, {}} {
		*l.chosen, tea.count, tea.tags["hot"], l.note.(*guarded).n = 7, 3, false, 5
		l.accounts, l.owners["b"] = append(l.accounts, 3), ring("b")
		delete(l.owners, "a")
		moved := image.Restore(instance)
		if State(instance, now).Hash != before.Hash || instance.owners["a"] != tea || moved != (instance != l) {
			t.Errorf("moved: %v, and it holds %s", moved, Print(instance))
		}
	}
}

func TestWords(t *testing.T) {
	for want, message := range map[string]any{
		"order|item: \"tea\", count: 0":                        &order{item: "tea"},
		"order|count: 2, wait: 1s, to: a, tags: [\"x\": true]": order{count: 2, wait: time.Second, to: actor.NewPID("here", "a"), tags: map[string]bool{"x": true}},
		"Duration|Seconds: 2":                                  durationpb.New(2 * time.Second),
		"error|ouch":                                           errors.New("ouch"),
		"hello|":                                               "hello",
		"nil|":                                                 nil,
		"order|nil":                                            (*order)(nil),
	} {
		if name, detail := Words(message); name+"|"+detail != want {
			t.Errorf("got %s|%s, want %s", name, detail, want)
		}
	}
	for _, long := range []any{ring("a"), make([]int, 1000), strings.Repeat("é", 1000)} {
		if text := Print(long); !strings.Contains(text, "…") || len([]rune(text)) > maxLetters+1 {
			t.Errorf("not cut short: %s", text)
		}
	}
}
