package journal

import (
	"sync"

	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxCachedTagBytes = 4 << 20
	// tagOverhead is about what a tag takes in memory beside its text. A game takes as much.
	tagOverhead = 96
)

// tagCache remembers the tags that games were created with, since each of their changes is read
// with them. They never change, and no two games have one serial. The zero tagCache is empty.
type tagCache struct {
	mu       sync.Mutex
	bySerial map[uint64][]*boarddv1.Tag
	bytes    int
}

// get returns a game's tags, which the caller must not change.
func (c *tagCache) get(r Reader, id string, serial uint64) ([]*boarddv1.Tag, error) {
	c.mu.Lock()
	tags, known := c.bySerial[serial]
	c.mu.Unlock()
	if known {
		return tags, nil
	}
	first := &journalv1.Entry{}
	found, err := layout.Get(r, layout.EntryKey(id, 1), first)
	if found && err == nil {
		c.add(serial, first.Tags)
	}
	return first.Tags, err
}

// add starts afresh when the cache is full. The games in play soon come back.
func (c *tagCache) add(serial uint64, tags []*boarddv1.Tag) {
	bytes := tagOverhead
	for _, tag := range tags {
		bytes += tagOverhead + len(tag.Name) + len(tag.Value)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bySerial == nil || c.bytes+bytes > maxCachedTagBytes {
		c.bySerial, c.bytes = map[uint64][]*boarddv1.Tag{}, 0
	}
	c.bySerial[serial] = tags
	c.bytes += bytes
}
