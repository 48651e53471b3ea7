package feed

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadersTogetherTakeOnlyTheirShare(t *testing.T) {
	const processors, span, work = 2, 10 * time.Second, maxSendCost / 2
	for changesASecond, want := range map[int64]float64{0: quietShare * processors, 2000: 0.5, 10_000: busyShare * processors} {
		synctest.Test(t, func(t *testing.T) {
			p := newPacer()
			p.processors = processors
			ctx, cancel := context.WithTimeout(t.Context(), span)
			defer cancel()
			var all sync.WaitGroup
			var sent atomic.Int64
			for range 20 {
				all.Go(func() {
					for ctx.Err() == nil {
						_ = p.send(ctx, 10, func(int) error { // It fails only as the test ends.
							time.Sleep(work)
							sent.Add(1)
							return nil
						})
					}
				})
			}
			for ctx.Err() == nil {
				p.changes.Add(changesASecond / 1000)
				time.Sleep(time.Millisecond)
			}
			all.Wait()
			if got := float64(sent.Load()) * sendWeight * work.Seconds() / span.Seconds(); math.Abs(got-want) > want/10 {
				t.Errorf("at %d changes a second the readers took %.2f processors, want %.2f", changesASecond, got, want)
			}
		})
	}
}

func TestReadsOfTheJournalAreChargedForTheirRecordsAndNotForTheDisk(t *testing.T) {
	const reads, disk = 100, 10 * time.Millisecond
	for records, want := range map[int]time.Duration{0: reads * disk / maxReads, 1000: reads * disk * 10} {
		synctest.Test(t, func(t *testing.T) {
			hub, began := NewHub(), time.Now()
			hub.pacer.processors = 0.1 / quietShare / readsPart
			var all sync.WaitGroup
			for range reads {
				all.Go(func() {
					must(inTurn(t.Context(), hub, (*page).maxCost, func(done func(*page, error)) {
						time.Sleep(disk)
						done(&page{changes: make([]*change, records)}, nil)
					}))
				})
			}
			all.Wait()
			if took := time.Since(began); (took - want).Abs() > want/10 {
				t.Errorf("reads of %d records took %v on the fake clock, want %v", records, took, want)
			}
		})
	}
}

func TestReadersThatLeaveOrStallLeaveNoDebt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPacer()
		p.processors = 2
		p.charge(&p.sends, time.Second)
		for range 100 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			if p.admit(ctx, time.Hour) == nil {
				t.Error("a reader was let in while the share was used up")
			}
			cancel()
		}
		must(0, p.send(t.Context(), 1, func(int) error {
			time.Sleep(time.Minute)
			return nil
		}))
		if owed := time.Until(p.sends.paidAt); owed > 0 {
			t.Errorf("the next reader must wait for %v", owed)
		}
	})
}
