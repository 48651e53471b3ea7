package feed

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// All readers together get a share of the processors, which shrinks as the games get busier.
const (
	quietShare = 1.0 / 2
	busyShare  = 1.0 / 10
	// readsPart is how much their reads of the journal get beside that share, as a part of it.
	readsPart = 1.0 / 2
	// changeCost is taken off the share for each change that this process makes. It is
	// a few times what a move costs, so that players have room to speed up.
	changeCost = 250 * time.Microsecond
	// loadWindow is the least time over which changes are counted.
	loadWindow = 100 * time.Millisecond
	// maxSaved is for how long a share that is not used can be saved up.
	maxSaved = 20 * time.Millisecond
)

// Go cannot tell a goroutine's processor time, so work is charged by the time that it takes.
// Each kind has a cap, past which the work is taken to have waited for a client, a disk or a processor.
const (
	maxSendCost    = 100 * time.Microsecond // of one response
	maxFilterCost  = time.Millisecond       // of choosing one batch
	maxReadCost    = 300 * time.Microsecond // of one read of the journal, besides its records
	maxRecordCost  = 30 * time.Microsecond  // of each change or game that it reads
	maxSummaryCost = time.Microsecond       // of each game that a listing passes over

	// A send leaves work to the transport's goroutines and to the collector, so its time counts this often.
	sendWeight = 2
	// These are the least that a batch and each of its responses cost. They are charged before it is sent.
	batchCost    = 10 * time.Microsecond
	responseCost = 500 * time.Nanosecond
)

// pacer bounds the processor time that the feed's readers take together. Work is charged
// to an account, and further work waits until the readers' share has paid for it.
// Reads have their own account, so that one long search does not stop the readers that keep up.
// A reader holds nothing while it sends, so a client that does not read holds up no other.
type pacer struct {
	processors float64
	changes    atomic.Int64 // since windowStart
	// first is held by the reader whose batch is next. The others queue for it, at most one for each watch.
	first chan struct{}

	mu           sync.Mutex
	sends, reads account
	share        float64 // in processors
	windowStart  time.Time
}

type account struct {
	part   float64   // of the share
	paidAt time.Time // when all that has been charged is paid for
}

func newPacer() *pacer {
	return &pacer{processors: float64(runtime.GOMAXPROCS(0)), first: make(chan struct{}, 1), sends: account{part: 1}, reads: account{part: readsPart}}
}

// updateShare needs the lock.
func (p *pacer) updateShare(now time.Time) {
	window := now.Sub(p.windowStart)
	if window < loadWindow {
		return
	}
	players := float64(p.changes.Swap(0)) * float64(changeCost) / float64(window)
	p.share = max(quietShare*p.processors-players, busyShare*p.processors)
	p.windowStart = now
}

// isBusy reports whether the games have cut the readers' share to its least.
func (p *pacer) isBusy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.updateShare(time.Now())
	return p.share <= busyShare*p.processors
}

// charge adds work to one of the pacer's accounts.
func (p *pacer) charge(a *account, cost time.Duration) {
	now := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.updateShare(now)
	if earliest := now.Add(-maxSaved); a.paidAt.Before(earliest) {
		a.paidAt = earliest
	}
	a.paidAt = a.paidAt.Add(time.Duration(float64(cost) / (p.share * a.part)))
}

// wait returns once the work that has been charged to an account is paid for.
func (p *pacer) wait(ctx context.Context, a *account) error {
	p.mu.Lock()
	owed := time.Until(a.paidAt)
	p.mu.Unlock()
	if owed <= 0 {
		return nil
	}
	select {
	case <-time.After(owed):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// admit lets readers in by turns. One that leaves the queue is charged nothing.
func (p *pacer) admit(ctx context.Context, cost time.Duration) error {
	select {
	case p.first <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-p.first }()
	err := p.wait(ctx, &p.sends)
	if err != nil {
		return err
	}
	p.charge(&p.sends, cost)
	return nil
}

// send waits for a turn, and then sends each of a batch's responses.
func (p *pacer) send(ctx context.Context, responses int, send func(i int) error) (err error) {
	prepaid := batchCost + time.Duration(responses)*responseCost
	err = p.admit(ctx, prepaid)
	if err != nil {
		return err
	}
	var cost, before time.Duration
	began := time.Now()
	for i := 0; i < responses && err == nil; i++ {
		err = send(i)
		after := time.Since(began)
		cost += sendWeight * min(after-before, maxSendCost)
		before = after
	}
	p.charge(&p.sends, max(cost-prepaid, 0))
	return err
}
