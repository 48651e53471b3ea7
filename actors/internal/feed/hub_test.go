package feed

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// These tests run on synctest's fake clock, where time moves only when everything is blocked.

func moveIn(id string) *journalv1.Change {
	game := &boarddv1.Game{Id: id, CreateTime: &timestamppb.Timestamp{}, Status: boarddv1.Status_STATUS_ONGOING, Result: "*"}
	return &journalv1.Change{Event: &boarddv1.GameEvent{Kind: moved, Game: game}}
}

// changeLog is a journal that has changes and lists no games. The change at index i has the position i + 1.
type changeLog struct {
	storage.Journal
	start time.Time

	mu      sync.Mutex
	changes []*journalv1.Change
	nonces  uint32
	given   int // how many changes have been read
}

func (l *changeLog) Uptime() time.Duration { return time.Since(l.start) }

func (*changeLog) List(_ uint64, _ int, _ storage.Filter, done func([]*boarddv1.Game, uint64, error)) {
	done(nil, 0, nil)
}

func (*changeLog) Latest(_ []string, done func([]*journalv1.Change, error)) { done(nil, nil) }

func (l *changeLog) Changes(after storage.Bookmark, limit int, done func(*journalv1.Changes, error)) {
	l.mu.Lock()
	last := uint64(len(l.changes))
	found := &journalv1.Changes{Last: last, Next: last}
	found.Lost = after.Position == 0 || after.Position > last || l.changes[after.Position-1].Nonce != after.Nonce
	if !found.Lost {
		found.Next = min(after.Position+uint64(limit), last)
		found.Changes = slices.Clone(l.changes[after.Position:found.Next])
	}
	found.NextNonce = l.changes[found.Next-1].Nonce
	l.given += len(found.Changes)
	l.mu.Unlock()
	done(found, nil)
}

type feedRig struct {
	*testing.T
	*Hub
	log     *changeLog
	host    *host.Host
	ctx     context.Context //nolint:containedctx // it ends the test's readers
	readers sync.WaitGroup
}

func withHub(t *testing.T, test func(r *feedRig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		r := &feedRig{T: t, Hub: NewHub(), log: &changeLog{start: time.Now()}, ctx: ctx}
		r.pacer.processors = 2
		r.host = host.New(host.Config{Journal: r.log, Clock: supervisor.SystemClock{}}, host.Hooks{})
		r.store(moveIn("first"))
		defer func() {
			cancel()
			r.readers.Wait()
			time.Sleep(time.Second) // for the hub to stop
		}()
		test(r)
	})
}

// store adds some changes in one write.
func (r *feedRig) store(changes ...*journalv1.Change) {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	for _, change := range changes {
		r.log.nonces++
		r.log.changes = append(r.log.changes, change)
		change.Position, change.Nonce = uint64(len(r.log.changes)), r.log.nonces
		r.Nudge()
	}
}

// play stores some moves of a game, and lets the hub and its readers take them.
func (r *feedRig) play(id string, count int) {
	moves := make([]*journalv1.Change, count)
	for i := range moves {
		moves[i] = moveIn(id)
	}
	r.store(moves...)
	time.Sleep(time.Second)
}

func (r *feedRig) changesRead() int {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	return r.log.given
}

// client keeps what it is sent after its opening list.
type client struct {
	stalled atomic.Pointer[chan struct{}]
	ctx     context.Context //nolint:containedctx // as a stream has

	mu        sync.Mutex
	responses []Response
}

func (*client) Ready() error { return nil }

func (c *client) Send(response *Response) error {
	if resumed := c.stalled.Load(); resumed != nil {
		select {
		case <-*resumed:
		case <-c.ctx.Done():
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.responses = append(c.responses, *response)
	return nil
}

// stall stops the client's reading.
func (c *client) stall() (resume func()) {
	resumed := make(chan struct{})
	c.stalled.Store(&resumed)
	return func() { close(resumed) }
}

func (c *client) take() (responses []Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	responses, c.responses = c.responses, nil
	return responses
}

func (r *feedRig) watch(request *boarddv1.WatchGamesRequest) *client {
	c := &client{ctx: r.ctx}
	r.readers.Go(func() {
		err := r.Watch(api.WithCaller(r.ctx, api.Caller{Spectator: true}), r.host, request, c)
		if r.ctx.Err() == nil {
			r.Errorf("a watch has ended with %v", err)
		}
	})
	time.Sleep(2 * lookEvery)
	if request.Cursor == "" {
		r.gets(c, "CAUGHT_UP")
	}
	return c
}

func (r *feedRig) gets(c *client, kinds ...string) []Response {
	r.Helper()
	responses := c.take()
	if !slices.EqualFunc(responses, kinds, func(got Response, want string) bool { return got.event.message.Kind.String() == "EVENT_KIND_"+want }) {
		r.Fatalf("a reader has got %d responses, want %q", len(responses), kinds)
	}
	return responses
}

// getsAll checks that a client has got the changes at some consecutive positions.
func (r *feedRig) getsAll(c *client, first, count int) []Response {
	r.Helper()
	responses := c.take()
	for i, response := range responses {
		if response.place.Position != uint64(first+i) || response.event.message.Kind != moved {
			r.Fatalf("response %d is %v at %v", i, response.event.message.Kind, response.place)
		}
	}
	if len(responses) != count {
		r.Fatalf("a reader has got %d changes of %d", len(responses), count)
	}
	return responses
}

func TestAnIdleReaderSleepsUntilItsCursorGrowsOld(t *testing.T) {
	withHub(t, func(r *feedRig) {
		idle := r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"quiet"}})
		paidAt := func() time.Time {
			r.pacer.mu.Lock()
			defer r.pacer.mu.Unlock()
			return r.pacer.sends.paidAt
		}
		before := paidAt()
		r.play("busy", maxUntold-1)
		r.gets(idle)
		if !paidAt().Equal(before) {
			r.Error("the reader was woken, since work was charged")
		}
		if r.cached(storage.Bookmark{Position: 1, Nonce: 1}) != nil {
			r.Error("changes that nobody wants are kept")
		}
		r.play("busy", 1)
		cursor := r.gets(idle, "CAUGHT_UP")[0].place
		if cursor.Position != 1+maxUntold || r.changesRead() != maxUntold {
			r.Errorf("the new cursor is %v, and %d changes were read", cursor, r.changesRead())
		}
		r.play("busy", maxUntold)
		r.gets(idle, "CAUGHT_UP")
		r.play("quiet", 1)
		r.gets(idle, "MOVED")
		r.gets(r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"quiet"}, Cursor: cursor.String()}), "MOVED", "CAUGHT_UP")
	})
}

func TestReadersShareEachEventAndFlushOnceForABatch(t *testing.T) {
	withHub(t, func(r *feedRig) {
		one, other := r.watch(&boarddv1.WatchGamesRequest{}), r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"g"}})
		r.play("g", 3)
		ones, others := r.getsAll(one, 2, 3), r.getsAll(other, 2, 3)
		for i := range ones {
			if ones[i].event != others[i].event || ones[i].More != (i < 2) {
				r.Errorf("response %d is %+v for one reader, and %+v for the other", i, ones[i], others[i])
			}
		}
	})
}

func TestReadersThatStallHoldUpNobodyAndMissNothing(t *testing.T) {
	withHub(t, func(r *feedRig) {
		const crowd, moves = 10, 3 * maxCachedPages
		attentive := r.watch(&boarddv1.WatchGamesRequest{})
		stalled := map[*client]func(){}
		for range crowd {
			c := r.watch(&boarddv1.WatchGamesRequest{})
			stalled[c] = c.stall()
		}
		for i := range moves {
			r.store(moveIn("g"))
			time.Sleep(2 * gather) // so that each move has a page
			r.getsAll(attentive, 2+i, 1)
		}
		for _, resume := range stalled {
			resume()
		}
		time.Sleep(time.Minute)
		for c := range stalled {
			r.getsAll(c, 2, moves)
		}
		// Two readers may read a page at once, but not the whole crowd.
		if again := r.changesRead() - moves; again < moves-maxCachedPages-1 || again > maxReads*moves {
			r.Errorf("the crowd has read %d changes from the journal, of %d", again, moves)
		}
	})
}

func TestTheCacheKeepsToItsSize(t *testing.T) {
	var c cache
	for position := range uint64(10) {
		c.tail.add(&page{after: storage.Bookmark{Position: position}, end: storage.Bookmark{Position: position + 1}, bytes: maxCachedBytes / 4})
	}
	if len(c.tail.list) != 4 || c.tail.bytes != maxCachedBytes || c.find(storage.Bookmark{Position: 5}) != nil || c.find(storage.Bookmark{Position: 6}) == nil {
		t.Errorf("the cache has %d pages and %d bytes", len(c.tail.list), c.tail.bytes)
	}
}

func TestTheCacheForgetsADeletedGame(t *testing.T) {
	withHub(t, func(r *feedRig) {
		r.watch(&boarddv1.WatchGamesRequest{})
		beforeKept := storage.Bookmark{Position: 1, Nonce: 1}
		r.play("kept", 1)
		beforeDeleted := storage.Bookmark{Position: 2, Nonce: 2}
		r.play("deleted", 1)
		deletion := moveIn("deleted")
		deletion.Event.Kind = boarddv1.EventKind_EVENT_KIND_DELETED
		r.store(deletion)
		time.Sleep(time.Second)
		if r.cached(beforeKept) == nil || r.cached(beforeDeleted) != nil {
			r.Error("only the page with the deleted game's move should be dropped")
		}
	})
}

func TestASleepingReaderIsResetWhenTheJournalIsRestored(t *testing.T) {
	for _, movesSince := range []int{0, 5, 10} {
		withHub(t, func(r *feedRig) {
			idle := r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"quiet"}})
			r.play("busy", 5)
			r.log.mu.Lock()
			r.log.changes = r.log.changes[:1]
			r.log.mu.Unlock()
			r.play("busy", movesSince)
			time.Sleep(3 * lookEvery)
			r.gets(idle, "RESET", "CAUGHT_UP")
			r.play("quiet", 1)
			r.gets(idle, "MOVED")
		})
	}
}

func TestACrowdLagsWhileAReaderOfOneGameKeepsUp(t *testing.T) {
	withHub(t, func(r *feedRig) {
		const rounds, movesEach = 300, 100 // which is 10,000 moves a second
		r.pacer.processors = 0.1
		var crowd []*client
		for range 10 {
			crowd = append(crowd, r.watch(&boarddv1.WatchGamesRequest{}))
		}
		modest := r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"0"}})
		for range rounds {
			for i := range movesEach {
				r.store(moveIn(strconv.Itoa(i)))
			}
			time.Sleep(10 * time.Millisecond)
		}
		crowd[0].mu.Lock()
		lagging := len(crowd[0].responses)
		crowd[0].mu.Unlock()
		got := len(modest.take())
		if got < rounds*4/5 || lagging > rounds*movesEach/2 {
			r.Errorf("the reader of one game has %d moves of %d, and one of the crowd %d of %d", got, rounds, lagging, rounds*movesEach)
		}
		time.Sleep(time.Minute)
		for _, c := range crowd {
			r.getsAll(c, 2, rounds*movesEach)
		}
	})
}
