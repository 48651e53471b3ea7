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
		removeFirst := post.Intercept(func(Parcel) Fate { return fate })
		removeSecond := post.Intercept(func(Parcel) Fate { return Fate{Note: "second"} })
		stopObserving := post.Observe(func(p Parcel) { seen = append(seen, p.Fate.Note) })
		post.Send(0, 1, "a", &got)
		removeFirst()
		post.Send(0, 1, "b", &got)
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
		post.Intercept(func(Parcel) Fate { return fate })
		post.Intercept(func(Parcel) Fate { return Fate{} })
		if post.Send(0, 1, "a", &got); fmt.Sprint(got) != want {
			t.Errorf("%+v delivers %v", fate, got)
		}
	}
}
