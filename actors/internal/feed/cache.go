package feed

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxCachedPages = 1024
	maxCachedBytes = 4 << 20 // as protobuf, which is some 10,000 moves
)

// change is one change of the journal, with all that its readers can share.
type change struct {
	*search.Change
	event *event
	left  func() *event // for the readers whose filter the game has left
}

func newChange(stored *journalv1.Change) *change {
	c := &change{Change: search.NewChange(stored), event: newEvent(stored.Event)}
	if c.IsDeletion() || len(c.Altered) > 0 {
		c.left = sync.OnceValue(func() *event {
			return newEvent(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_LEFT, Game: stored.Event.Game, Time: stored.Event.Time})
		})
	}
	return c
}

func (c *change) bookmark() storage.Bookmark {
	return storage.Bookmark{Position: c.Position, Nonce: c.Nonce}
}

// page is one read of the journal's changes. It never changes, so readers use it without a lock.
type page struct {
	after, end storage.Bookmark
	changes    []*change
	last       uint64 // the journal's latest position as the page was read
	lost       bool   // the journal does not know what follows after, and end is its latest change
	bytes      int
}

func newPage(after storage.Bookmark, stored *journalv1.Changes) *page {
	p := &page{
		after: after, end: storage.Bookmark{Position: stored.Next, Nonce: stored.NextNonce},
		changes: make([]*change, len(stored.Changes)), last: stored.Last, lost: stored.Lost, bytes: proto.Size(stored),
	}
	for i, c := range stored.Changes {
		p.changes[i] = newChange(c)
	}
	return p
}

func (p *page) maxCost() time.Duration { return time.Duration(len(p.changes)) * maxRecordCost }

func (p *page) changesAfter(position uint64) []*change {
	i, _ := slices.BinarySearchFunc(p.changes, position+1, func(c *change, wanted uint64) int { return cmp.Compare(c.Position, wanted) })
	return p.changes[i:]
}

// follows reports whether the page has the changes that follow a bookmark. A
// position is not enough, since the journal may have been restored under a slow reader.
func (p *page) follows(mark storage.Bookmark) bool {
	if mark.Position <= p.after.Position || mark.Position >= p.end.Position {
		return mark == p.after
	}
	from := p.changesAfter(mark.Position - 1)
	return len(from) > 0 && from[0].bookmark() == mark
}

// cache keeps the pages that were read last. It needs the hub's lock.
type cache struct {
	tail  pages // those that the hub has read
	older pages // those that lagging readers have read, since a crowd lags together
	// purges counts the times that pages went out of date, so that a read which was under way can be left out.
	purges int
}

func (c *cache) find(mark storage.Bookmark) *page {
	if p := c.tail.find(mark); p != nil {
		return p
	}
	return c.older.find(mark)
}

// purge drops the pages that the newest one has put out of date: all of them if
// changes are lost, and otherwise those that hold a game which is now deleted.
func (c *cache) purge(newest *page) {
	deleted := map[string]bool{}
	for _, change := range newest.changes {
		if change.IsDeletion() {
			deleted[change.Event.Game.Id] = true
		}
	}
	if len(deleted) == 0 && !newest.lost {
		return
	}
	c.purges++
	isStale := func(p *page) bool {
		return newest.lost || slices.ContainsFunc(p.changes, func(change *change) bool { return deleted[change.Event.Game.Id] })
	}
	c.tail.drop(isStale)
	c.older.drop(isStale)
}

// pages is a bounded list, which drops its oldest page to make room.
type pages struct {
	list  []*page
	bytes int
}

func (ps *pages) find(mark storage.Bookmark) *page {
	for _, p := range slices.Backward(ps.list) {
		if p.follows(mark) {
			return p
		}
	}
	return nil
}

func (ps *pages) add(p *page) {
	if p.lost || p.end == p.after {
		return
	}
	ps.list = append(ps.list, p)
	ps.bytes += p.bytes
	for len(ps.list) > maxCachedPages || ps.bytes > maxCachedBytes && len(ps.list) > 1 {
		ps.bytes -= ps.list[0].bytes
		ps.list[0] = nil
		ps.list = ps.list[1:]
	}
}

func (ps *pages) drop(isStale func(*page) bool) {
	ps.list = slices.DeleteFunc(ps.list, isStale)
	ps.bytes = 0
	for _, p := range ps.list {
		ps.bytes += p.bytes
	}
}
