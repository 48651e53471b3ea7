package dispatch

import (
	"slices"
	"testing"
	"testing/synctest"
)

func TestTasksRunInOrderAndAQueueThatNeverEmptiesStaysSmall(t *testing.T) {
	q := NewRunQueue(func(f func()) { f() })
	var order []int
	var task func(n int) func()
	task = func(n int) func() {
		return func() {
			if order = append(order, n); n < 10_000 {
				q.Schedule(task(n + 3))
			}
		}
	}
	q.Schedule(func() {
		for n := range 3 {
			q.Schedule(task(n))
		}
	})
	if len(order) != 10_003 || !slices.IsSorted(order) || cap(q.waiting.all) > 16 {
		t.Errorf("%d tasks ran, sorted: %v, with room for %d", len(order), slices.IsSorted(order), cap(q.waiting.all))
	}
}

func TestHandOffLeavesAHungTaskBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, ran := NewRunQueue(Go), make(chan string, 3)
		first, second := make(chan struct{}), make(chan struct{})
		q.Schedule(func() { <-first })
		q.Schedule(func() { ran <- "second"; <-second })
		q.Schedule(func() { ran <- "third" })
		for i, step := range []struct {
			do   func()
			want int
		}{
			{func() {}, 0},
			{q.HandOff, 1},
			{func() { close(first) }, 1}, // the old goroutine wakes, and must take nothing
			{func() { close(second) }, 2},
		} {
			step.do()
			if synctest.Wait(); len(ran) != step.want {
				t.Errorf("after step %d, %d tasks have run", i, len(ran))
			}
		}
	})
}
