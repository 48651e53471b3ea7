package delivery

import (
	"fmt"
	"testing"
	"time"
)

type box []any

func (b *box) Deliver(message any) { *b = append(*b, message) }

func TestFates(t *testing.T) {
	for want, fate := range map[string]Fate{
		"[a b]":   {},
		"[b]":     {Drop: true},
		"[b a]":   {Delay: time.Second},
		"[a a b]": {Repeat: true},
		"[a b a]": {Repeat: true, Delay: time.Second},
		"[x b]":   {Instead: "x"},
	} {
		var got box
		var seen []string
		later := func() {}
		post := Post{After: func(_ time.Duration, f func()) { later = f }}
		fate.Note = "first"
		removeFirst := post.Intercept(func(Letter) Fate { return fate })
		removeSecond := post.Intercept(func(Letter) Fate { return Fate{Note: "second"} })
		stopObserving := post.Observe(func(_ Letter, fate Fate) { seen = append(seen, fate.Note) })
		post.Send(Letter{Message: "a"}, &got)
		removeFirst()
		post.Send(Letter{Message: "b"}, &got)
		later()
		removeSecond()
		stopObserving()
		if fmt.Sprint(got) != want || fmt.Sprint(seen) != "[first second]" || post.hooks.Load() != nil {
			t.Errorf("%+v delivers %v, and shows %v", fate, got, seen)
		}
	}
}

func TestAFateNeedsNoNoteToBeFinal(t *testing.T) {
	for want, fate := range map[string]Fate{"[]": {Drop: true}, "[a a]": {Repeat: true}, "[[x]]": {Instead: []string{"x"}}} {
		var got box
		var post Post
		post.Intercept(func(Letter) Fate { return fate })
		post.Intercept(func(Letter) Fate { return Fate{} })
		if post.Send(Letter{Message: "a"}, &got); fmt.Sprint(got) != want {
			t.Errorf("%+v delivers %v", fate, got)
		}
	}
}
