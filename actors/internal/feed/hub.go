// Package feed sends the changes of all games to each reader, in the journal's order
// and with no gap. A reader may lag, but it never makes a game wait.
//
// The [Hub] reads each change once, keeps it in a cache, and asks an index of the filters
// which readers to wake. A pacer bounds the processor time that all readers take together.
package feed

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

const (
	pageSize   = 256
	maxReads   = 2                      // of single readers at once, so that games can still wake
	gather     = 5 * time.Millisecond   // between two reads of the newest changes
	gatherBusy = 20 * time.Millisecond  // the same on a busy server, since a change costs less in a larger page
	lookEvery  = time.Second            // for a change whose nudge was lost with its coordinator
	lookShared = 100 * time.Millisecond // for those that other processes make
)

// Hub serves the watches of all games from the journal's own order of changes,
// so they need no actor and outlast any process. While there are any, it reads
// the newest changes once for all, and wakes only the readers that want them.
type Hub struct {
	nudges chan struct{}
	reads  *semaphore.Weighted
	// Only one of the readers that want much, and one of those that search for games,
	// may ask for a read at a time. The other readers then need not queue behind them all.
	crowd, searches *semaphore.Weighted
	pacer           *pacer

	mu      sync.Mutex
	readers subscriptions
	stop    context.CancelFunc
	cache   cache
	end     storage.Bookmark // where the hub's newest page leads to
	moved   chan struct{}    // closed when that changes
}

// NewHub returns a hub that reads nothing until it is watched.
func NewHub() *Hub {
	return &Hub{
		nudges: make(chan struct{}, 1), moved: make(chan struct{}), pacer: newPacer(),
		reads: semaphore.NewWeighted(maxReads), crowd: semaphore.NewWeighted(1), searches: semaphore.NewWeighted(1),
	}
}

// Nudge says that this process may have made a change.
func (hub *Hub) Nudge() {
	hub.pacer.changes.Add(1)
	select {
	case hub.nudges <- struct{}{}:
	default:
	}
}

func (hub *Hub) join(h *host.Host, s *subscription) (leave func()) {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	if len(hub.readers.all.members) == 0 {
		var ctx context.Context
		ctx, hub.stop = context.WithCancel(context.Background())
		go hub.follow(ctx, h)
	}
	hub.readers.add(s)
	return func() {
		hub.mu.Lock()
		defer hub.mu.Unlock()
		hub.readers.remove(s)
		if len(hub.readers.all.members) == 0 {
			hub.stop()
			hub.cache, hub.end = cache{purges: hub.cache.purges + 1}, storage.Bookmark{}
		}
	}
}

func (hub *Hub) follow(ctx context.Context, h *host.Host) {
	look := lookEvery
	if h.Sharing != nil {
		look = lookShared
	}
	for after, looks := (storage.Bookmark{}), time.Tick(look); ctx.Err() == nil; {
		found, err := host.Wait(ctx, func(done func(*page, error)) { readPage(h, after, pageSize, done) })
		// A deletion is tested against every filter. The hub rests for as long as it has
		// spent on its readers, so that such work takes at most half of one processor.
		var rest time.Duration
		if err == nil && found.end != after {
			rest = hub.add(ctx, found)
			after = found.end
			if found.end.Position < found.last {
				time.Sleep(rest)
				continue
			}
		}
		if hub.pacer.isBusy() {
			rest = max(rest, gatherBusy)
		}
		time.Sleep(max(rest, gather))
		select {
		case <-hub.nudges:
		case <-looks:
		case <-ctx.Done():
		}
	}
}

// add makes a page the hub's newest, and returns how long it took to find its readers.
func (hub *Hub) add(ctx context.Context, newest *page) time.Duration {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	if ctx.Err() != nil {
		return 0 // a later follow may have begun
	}
	began := time.Now()
	hub.cache.purge(newest)
	hub.end = newest.end
	hub.readers.announce(newest)
	if hub.readers.anyAwake() { // Those that sleep have passed the page, so it would only burden the collector.
		hub.cache.tail.add(newest)
	}
	close(hub.moved)
	hub.moved = make(chan struct{})
	return time.Since(began)
}

// expect begins a reader's wait for the changes after a bookmark. The function that it returns must
// be called next. That waits until there may be a change for the reader, or the position due is
// reached. It gives the bookmark to go on from, which has passed only changes that the reader would skip.
func (hub *Hub) expect(s *subscription, mark storage.Bookmark, due uint64) (await func(context.Context) (storage.Bookmark, error)) {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	var moved <-chan struct{}
	var doubt <-chan time.Time
	switch {
	case mark == hub.end:
		hub.readers.sleep(s, due)
	case mark.Position >= hub.end.Position:
		// The hub soon catches up with a reader that is ahead of it, unless the journal has been restored.
		moved, doubt = hub.moved, time.After(lookEvery)
	default:
		return func(ctx context.Context) (storage.Bookmark, error) { return mark, ctx.Err() }
	}
	return func(ctx context.Context) (storage.Bookmark, error) {
		select {
		case from := <-s.woken:
			return from, nil
		case <-moved:
		case <-doubt:
		case <-ctx.Done():
		}
		return mark, ctx.Err()
	}
}

// batchSize is how many responses a reader may queue. A reader keeps them while its client is slow, so a crowd gets small batches.
func (hub *Hub) batchSize() int {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	return min(max(64*pageSize/len(hub.readers.all.members), 4), pageSize)
}

// cached returns the page that follows a bookmark, or nil if it is not in memory.
func (hub *Hub) cached(mark storage.Bookmark) *page {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	if mark == hub.end {
		return nil // Each reader that keeps up asks this, so it is spared the search.
	}
	return hub.cache.find(mark)
}

// pageAfter returns the page that follows a bookmark. If it must ask the journal, it keeps the page for other readers.
func (hub *Hub) pageAfter(ctx context.Context, h *host.Host, mark storage.Bookmark, wantsMuch bool) (*page, error) {
	if found := hub.cached(mark); found != nil {
		return found, nil
	}
	if wantsMuch {
		err := hub.crowd.Acquire(ctx, 1)
		if err != nil {
			return nil, err
		}
		defer hub.crowd.Release(1)
	}
	return inTurn(ctx, hub, (*page).maxCost, func(done func(*page, error)) {
		hub.mu.Lock()
		found, purges := hub.cache.find(mark), hub.cache.purges
		hub.mu.Unlock()
		if found != nil { // Another reader has read it while this one waited.
			done(found, nil)
			return
		}
		readPage(h, mark, pageSize, func(read *page, err error) {
			hub.mu.Lock()
			if err == nil && purges == hub.cache.purges && hub.cache.find(mark) == nil {
				hub.cache.older.add(read)
			}
			hub.mu.Unlock()
			done(read, err)
		})
	})
}

// read asks the journal for at most size of the changes after a bookmark.
func (hub *Hub) read(ctx context.Context, h *host.Host, mark storage.Bookmark, size int) (*page, error) {
	return inTurn(ctx, hub, (*page).maxCost, func(done func(*page, error)) { readPage(h, mark, size, done) })
}

func readPage(h *host.Host, after storage.Bookmark, size int, done func(*page, error)) {
	h.Journal.Changes(after, size, func(stored *journalv1.Changes, err error) {
		if err != nil {
			done(nil, err)
			return
		}
		done(newPage(after, stored), nil)
	})
}

// inTurn makes one reader's read of the journal, and charges it to the readers' share.
// Most of a small read's time is a wait for the disk, so maxCost caps the charge by what was read.
func inTurn[T any](ctx context.Context, hub *Hub, maxCost func(T) time.Duration, read func(done func(T, error))) (none T, _ error) {
	err := hub.reads.Acquire(ctx, 1)
	if err != nil {
		return none, err
	}
	err = hub.pacer.wait(ctx, &hub.pacer.reads)
	if err != nil {
		hub.reads.Release(1)
		return none, err
	}
	began := time.Now()
	return host.Wait(ctx, func(done func(T, error)) {
		read(func(value T, err error) {
			limit := maxReadCost
			if err == nil {
				limit += maxCost(value)
			} else {
				err = storage.ReadError("", err)
			}
			hub.pacer.charge(&hub.pacer.reads, min(time.Since(began), limit))
			hub.reads.Release(1)
			done(value, err)
		})
	})
}
