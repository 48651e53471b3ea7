package watch

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

const (
	pageSize       = 256
	maxRecentPages = 256
	maxRecentBytes = 4 << 20
	maxReads       = 2                      // of single watchers at once, so that games can still wake
	gather         = 5 * time.Millisecond   // between two reads of the newest changes
	lookShared     = 100 * time.Millisecond // for those that other processes make
)

// Hub serves the watches of all games from the journal's own order of changes,
// so they need no actor and outlast any process. While there are any, it reads
// the newest changes once for all. A watcher that is further behind reads for itself.
type Hub struct {
	nudges chan struct{}
	reads  *semaphore.Weighted

	mu       sync.Mutex
	watchers int
	stop     context.CancelFunc
	recent   []page           // with no gap between them
	end      storage.Bookmark // where they lead to
	moved    chan struct{}    // closed when that changes
}

type page struct {
	*journalv1.Changes
	after storage.Bookmark
	bytes int
}

// follows reports whether the page has the changes that follow a bookmark. A
// position is not enough, since the journal may have been restored under a slow watcher.
func (p page) follows(mark storage.Bookmark) bool {
	if mark.Position <= p.after.Position || mark.Position >= p.Next {
		return mark == p.after
	}
	return slices.ContainsFunc(p.Changes.Changes, func(c *journalv1.Change) bool { return c.Position == mark.Position && c.Nonce == mark.Nonce })
}

// NewHub returns a hub that reads nothing until it is watched.
func NewHub() *Hub {
	return &Hub{nudges: make(chan struct{}, 1), reads: semaphore.NewWeighted(maxReads), moved: make(chan struct{})}
}

// Nudge says that the journal may have a new change.
func (hub *Hub) Nudge() {
	select {
	case hub.nudges <- struct{}{}:
	default:
	}
}

func (hub *Hub) join(h *host.Host) (leave func()) {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	if hub.watchers++; hub.watchers == 1 {
		var ctx context.Context
		ctx, hub.stop = context.WithCancel(context.Background())
		go hub.follow(ctx, h)
	}
	return func() {
		hub.mu.Lock()
		defer hub.mu.Unlock()
		if hub.watchers--; hub.watchers == 0 {
			hub.stop()
			hub.recent, hub.end = nil, storage.Bookmark{}
		}
	}
}

func (hub *Hub) follow(ctx context.Context, h *host.Host) {
	look := pollEvery // for a change whose nudge was lost with its coordinator
	if h.Sharing != nil {
		look = lookShared
	}
	for after, looks := (storage.Bookmark{}), time.Tick(look); ctx.Err() == nil; {
		found, err := host.Wait(ctx, func(done func(*journalv1.Changes, error)) { h.Journal.Changes(after, pageSize, done) })
		if err == nil && endOf(found) != after {
			hub.add(ctx, page{found, after, proto.Size(found)})
			after = endOf(found)
			if found.Next < found.Last {
				continue
			}
		}
		time.Sleep(gather)
		select {
		case <-hub.nudges:
		case <-looks:
		case <-ctx.Done():
		}
	}
}

func (hub *Hub) add(ctx context.Context, newest page) {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	if ctx.Err() != nil {
		return // a later follow may have begun
	}
	if hub.recent, hub.end = append(hub.recent, newest), endOf(newest.Changes); newest.Lost {
		hub.recent = nil
	}
	for i, bytes := len(hub.recent)-1, 0; i > 0; i-- {
		if bytes += hub.recent[i].bytes; bytes > maxRecentBytes || len(hub.recent)-i == maxRecentPages {
			hub.recent = slices.Delete(hub.recent, 0, i)
			break
		}
	}
	close(hub.moved)
	hub.moved = make(chan struct{})
}

// await returns the changes after a bookmark, once there may be any. They may begin before it.
func (hub *Hub) await(ctx context.Context, h *host.Host, mark storage.Bookmark) (*journalv1.Changes, error) {
	hub.mu.Lock()
	if moved := hub.moved; mark.Position >= hub.end.Position {
		// The hub soon catches up with a watcher that is ahead of it, unless the journal has been restored.
		var doubt <-chan time.Time
		if mark != hub.end {
			doubt = time.After(pollEvery)
		}
		hub.mu.Unlock()
		select {
		case <-moved:
		case <-doubt:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		hub.mu.Lock()
	}
	for _, p := range slices.Backward(hub.recent) {
		if p.follows(mark) {
			hub.mu.Unlock()
			return p.Changes, nil
		}
	}
	hub.mu.Unlock()
	return hub.read(ctx, h, mark)
}

// read asks the journal for the changes after a bookmark.
func (hub *Hub) read(ctx context.Context, h *host.Host, mark storage.Bookmark) (*journalv1.Changes, error) {
	return inTurn(ctx, hub, func(size int, done func(*journalv1.Changes, error)) { h.Journal.Changes(mark, size, done) })
}

// inTurn makes one watcher's read. It keeps its page while its client is slow, so a crowd gets small ones.
func inTurn[T any](ctx context.Context, hub *Hub, read func(size int, done func(T, error))) (T, error) {
	if err := hub.reads.Acquire(ctx, 1); err != nil {
		return *new(T), err
	}
	hub.mu.Lock()
	size := min(max(64*pageSize/hub.watchers, 4), pageSize)
	hub.mu.Unlock()
	return host.Wait(ctx, func(done func(T, error)) {
		read(size, func(value T, err error) {
			if hub.reads.Release(1); err != nil {
				err = storage.ReadError("", err)
			}
			done(value, err)
		})
	})
}
