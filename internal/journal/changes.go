package journal

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/retention"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func readPosition(r Reader) (last uint64, err error) {
	err = r.Get(layout.PositionKey, func(value []byte) error {
		if len(value) == 8 {
			last = binary.BigEndian.Uint64(value)
		}
		return nil
	})
	if damage.Is(err) {
		return 0, nil
	}
	return last, err
}

// pageChanges is how many changes share a record, so that a batch of moves writes few.
const pageChanges = 16

// ring is the writing goroutine's end of the changes.
type ring struct {
	position uint64 // of the latest change; 0 until it has been read
	page     []byte // the Changes in its record, up to that one
	unstored bool
}

func (s *Store) pageKey(position uint64) []byte {
	return layout.ChangeKey(position / pageChanges % (s.options.Changes/pageChanges + 2))
}

// readPage gives the changes that a position shares its record with, or none if they are overwritten or damaged.
func (s *Store) readPage(r Reader, position uint64) ([]*journalv1.Change, error) {
	page := &journalv1.Changes{}
	_, err := layout.Get(r, s.pageKey(position), page)
	if damage.Is(err) {
		return nil, nil
	}
	return slices.DeleteFunc(page.Changes, func(c *journalv1.Change) bool { return c.Position/pageChanges != position/pageChanges }), err
}

// nonceAt gives the nonce of the change at a position, or 0 if there is none.
func (s *Store) nonceAt(r Reader, position uint64) (uint32, error) {
	changes, err := s.readPage(r, position)
	if i := slices.IndexFunc(changes, func(c *journalv1.Change) bool { return c.Position == position }); i >= 0 {
		return changes[i].Nonce, err
	}
	return 0, err
}

// loadRing begins a new ring at the time in microseconds. That is far past
// any position from the store that this one is a backup of, which so counts as lost.
func (s *Store) loadRing(w Writer) error {
	if s.ring.position != 0 {
		return nil
	}
	position, err := readPosition(w)
	if err != nil {
		return err
	}
	if position == 0 {
		s.ring = ring{position: uint64(max(s.options.Now().UnixMicro(), 1)), unstored: true}
		return nil
	}
	changes, err := s.readPage(w, position)
	if err == nil {
		s.ring.position = position
		s.ring.page, err = proto.Marshal(&journalv1.Changes{Changes: changes})
	}
	return err
}

// storeRing must end each batch.
func (s *Store) storeRing(w Writer) error {
	if !s.ring.unstored {
		return nil
	}
	s.ring.unstored = false
	return errors.Join(w.Set(s.pageKey(s.ring.position), s.ring.page), w.Set(layout.PositionKey, binary.BigEndian.AppendUint64(nil, s.ring.position)))
}

// note gives a change its place in the ring.
func (s *Store) note(w Writer, change *journalv1.Change) (err error) {
	if err := s.loadRing(w); err != nil {
		return err
	}
	r := &s.ring
	if change.Position = r.position + 1; change.Position%pageChanges == 0 {
		if err := s.storeRing(w); err != nil {
			return err
		}
		r.page = nil
	}
	change.Nonce = max(rand.Uint32(), 1)
	r.position, r.unstored = change.Position, true
	r.page, err = proto.MarshalOptions{}.MarshalAppend(r.page, &journalv1.Changes{Changes: []*journalv1.Change{change}})
	return err
}

// Changes implements [actors.Journal].
func (s *Store) Changes(after actors.Bookmark, limit int, done func(*journalv1.Changes, error)) {
	page := &journalv1.Changes{}
	s.submit(&request{
		write: s.loadRing,
		read: func(r Reader) (err error) {
			if page.Last, err = readPosition(r); err != nil {
				return err
			}
			nonce, err := s.nonceAt(r, after.Position)
			if err != nil {
				return err
			}
			page.Lost = retention.Lost(after.Position, page.Last) || page.Last-after.Position > s.options.Changes || nonce != after.Nonce
			page.Next, page.NextNonce = after.Position, nonce
			err = s.fillPage(s.newGameReader(r), page, min(after.Position+uint64(limit), page.Last))
			if err != nil || !page.Lost {
				return err
			}
			page.Changes, page.Next = nil, page.Last
			page.NextNonce, err = s.nonceAt(r, page.Last)
			return err
		},
		done: func(err error) { done(page, err) },
	})
}

// fillPage adds the changes up to a position, unless it finds one to be lost.
func (s *Store) fillPage(games gameReader, page *journalv1.Changes, end uint64) (err error) {
	var stored []*journalv1.Change
	for position := page.Next + 1; !page.Lost && position <= end; position++ {
		if stored == nil || position%pageChanges == 0 {
			stored, err = s.readPage(games, position)
			if err != nil {
				return err
			}
		}
		i := slices.IndexFunc(stored, func(c *journalv1.Change) bool { return c.Position == position })
		if i < 0 {
			page.Lost = true
			return nil
		}
		change := stored[i]
		if change.Event == nil {
			if err := games.fill(change); err != nil {
				return err
			}
		}
		if change.GetEvent().GetGame() != nil {
			page.Changes = append(page.Changes, change)
		}
		page.Next, page.NextNonce = position, change.Nonce
	}
	return nil
}

// Latest implements [actors.Journal].
func (s *Store) Latest(ids []string, done func([]*journalv1.Change, error)) {
	var changes []*journalv1.Change
	s.submit(&request{
		read: func(r Reader) error {
			games := s.newGameReader(r)
			for _, id := range ids {
				change := &journalv1.Change{GameId: id}
				if err := games.fill(change); err != nil {
					return err
				}
				if change.GetEvent().GetGame() != nil {
					changes = append(changes, change)
				}
			}
			return nil
		},
		done: func(err error) { done(changes, err) },
	})
}

// gameReader reads each game's head and tags once.
type gameReader struct {
	Reader
	games map[string]*storedGame
	tags  *tagCache
	tail  *tail
}

func (s *Store) newGameReader(r Reader) gameReader {
	return gameReader{r, map[string]*storedGame{}, &s.tags, &s.tail}
}

type storedGame struct {
	head *journalv1.Head
	tags []*boarddv1.Tag
}

// fill gives a change the event that it names, or with no version its game's
// last. It gets none if the game is deleted or damaged.
func (r gameReader) fill(change *journalv1.Change) error {
	game, err := r.game(change.GameId)
	if err == nil && (change.Version == 0 || change.Serial == game.head.Serial) {
		change.Tags = game.tags
		err = r.fillEvent(change, game.head)
	}
	if errors.Is(err, actors.ErrNotFound) || damage.Is(err) {
		return nil
	}
	return err
}

// game reads a game once. If that fails, later calls give an empty head and no error.
func (r gameReader) game(id string) (game *storedGame, err error) {
	game = r.games[id]
	if game != nil {
		return game, nil
	}
	game = &storedGame{}
	r.games[id] = game
	game.head, err = layout.GetHead(r, id)
	if err == nil {
		game.tags, err = r.tags.get(r, id, game.head.Serial)
	}
	return game, err
}

func (r gameReader) fillEvent(change *journalv1.Change, head *journalv1.Head) error {
	change.Event = r.tail.find(change)
	if change.Event != nil {
		return nil
	}
	entry := &journalv1.Entry{}
	_, err := layout.Get(r, layout.EntryKey(change.GameId, cmp.Or(change.Version, head.Version)), entry)
	if err != nil {
		return err
	}
	change.Event = entry.Event
	if change.Version == 0 {
		change.Entry = entry
	}
	return nil
}
