package value

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// outline writes a tree on one line, and requires of each node what [Node] promises.
func outline(t *testing.T, nodes []*Node) string {
	t.Helper()
	var parts []string
	names := map[string]bool{}
	for _, n := range nodes {
		if names[n.Name] || (n.Text == "") == (len(n.Children) == 0) {
			t.Errorf("%q is there twice, or has both or neither of a text and children", n.Name)
		}
		names[n.Name] = true
		if n.Text != "" {
			parts = append(parts, n.Name+"="+n.Text)
		} else {
			parts = append(parts, n.Name+"{"+outline(t, n.Children)+"}")
		}
	}
	return strings.Join(parts, " ")
}

type chain struct {
	N    int
	next *chain
}

func (*chain) String() string { return "a summary" }

func TestTrees(t *testing.T) {
	ring, shared := &chain{N: 1}, &chain{N: 2}
	ring.next = ring
	loop := []any{nil}
	loop[0] = loop
	guarded := &struct {
		mutex sync.Mutex
		count atomic.Int32
		all   sync.Map
	}{}
	guarded.mutex.Lock()
	guarded.count.Store(3)
	guarded.all.Store("k", 4)
	const cycle = "(a cycle: this leads back to a part above)"
	for _, c := range []struct {
		state any
		want  string
	}{
		{nil, ""},
		{struct{}{}, ""},
		{7, "state=7"},
		{"", `state=""`},
		{[]string{"a"}, `state{0="a"}`},
		{time.Unix(0, 0).UTC(), "state=1970-01-01 00:00:00 +0000 UTC"},
		{struct{ on, off bool }{on: true}, "on=true off=false"},
		{struct{ m map[int]chain }{map[int]chain{10: {N: 1}, 9: {}}}, "m{9{N=0 next=nil} 10{N=1 next=nil}}"},
		{struct{ m map[any]int }{map[any]int{1: 5, uint(1): 6}}, "m{1=5 1 (entry 1)=6}"},
		{struct{ none []int }{}, "none=empty"},
		{struct{ to *actor.PID }{actor.NewPID("here", "bank")}, "to=bank"},
		{struct{ wait time.Duration }{time.Second}, "wait=1s"},
		{struct{ err error }{errors.New("no")}, "err=no"},
		{struct{ data []byte }{[]byte("a\n")}, `data="a\n"`},
		{struct{ f func(string) string }{strings.ToUpper}, "f=func strings.ToUpper"},
		{guarded, `count=3 all{"k"=4}`},
		{ring, "N=1 next=" + cycle},
		{loop, "state{0=" + cycle + "}"},
		{struct{ a, b *chain }{shared, shared}, "a{N=2 next=nil} b{N=2 next=nil}"},
	} {
		if got := outline(t, Tree(c.state)); got != c.want {
			t.Errorf("a %T gives %s, want %s", c.state, got, c.want)
		}
	}
}

func TestATreeSaysWhatItLeavesOut(t *testing.T) {
	var deep *chain
	for range 2 * maxTreeDepth {
		deep = &chain{next: deep}
	}
	var doubling any
	for range 60 {
		doubling = []any{doubling, doubling}
	}
	texts := make([]string, maxChildren)
	for i := range texts {
		texts[i] = strings.Repeat("x", maxLeafLetters/2)
	}
	for want, large := range map[string]any{
		"…=and 120 more":            make([]int, maxChildren+120),
		"… and 102 more characters": strings.Repeat("é", maxLeafLetters+100),
		"next=… 2 left out":         deep,
		"0=… 2 left out":            doubling,
		"…=and 900 more":            texts,
	} {
		got := outline(t, Tree(struct{ Large, Small any }{large, 1}))
		if !strings.Contains(got, want) || !strings.HasSuffix(got, "Small=1") || len(got) > 2*maxTreeText {
			t.Errorf("%q is not in these %d bytes: %.200s", want, len(got), got)
		}
	}
}
