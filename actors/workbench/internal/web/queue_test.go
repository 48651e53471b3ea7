package web

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkTakesHalfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := newQueue(), time.Now()
		for range 3 {
			_ = q.work(t.Context(), func() error {
				time.Sleep(time.Second)
				return nil
			})
		}
		if took := time.Since(began); took != 5*time.Second {
			t.Errorf("three seconds of work, with rests between, took %v", took)
		}
	})
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := newQueue(), time.Now()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_ = q.enter(ctx)
		for range maxWaiting {
			go func() { _ = q.enter(ctx) }()
		}
		synctest.Wait()
		if err := q.enter(ctx); !errors.Is(err, errBusy) || time.Since(began) > 0 {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}
