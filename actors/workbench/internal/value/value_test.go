package value

import (
	"errors"
	"slices"
	"strings"
	"sync"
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
		}
	}
	for i, a := range values() {
		if m, ok := a.(proto.Message); ok {
			proto.Size(m) // which fills its caches
		}
		for j, b := range values() {
			first, ok := Hash(a)
			if second, _ := Hash(b); !ok || (first == second) != (i == j) {
				t.Errorf("%s and %s: %x and %x, %v", Print(a), Print(b), first, second, ok)
			}
		}
	}
}

func TestHashGivesUpAtWhatItCannotSee(t *testing.T) {
	for _, v := range []any{func() {}, make(chan int), &sync.Mutex{}, []any{time.Now(), 1}, map[int]any{1: func() {}}} {
		if _, ok := Hash(v); ok {
			t.Errorf("it hashes a %T", v)
		}
		if _, ok := HashData(v); !ok {
			t.Errorf("it does not take its owner's word for a %T", v)
		}
	}
}

func TestHashDataTellsTimesApart(t *testing.T) {
	early, _ := HashData(time.Unix(1, 0))
	if late, _ := HashData(time.Unix(2, 0)); early == late {
		t.Error("two times hash alike")
	}
	if _, ok := HashData(&sync.Map{}); ok {
		t.Error("it passes over what a sync.Map holds")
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
