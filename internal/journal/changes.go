package journal

import (
	"cmp"
	"encoding/binary"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// KeptChanges is how many of its latest changes a journal can list in order.
// They are a ring, so nothing has to clear the old ones away.
const KeptChanges = 100_000

var _ actors.Feeder = (*Store)(nil)

// Lost reports whether the changes after a position are unknown, given the latest.
func Lost(after, last uint64) bool { return after == 0 || after > last || last-after > KeptChanges }

// Deleted returns the change that tells of a game's deletion, given its first
// and last entries. It has the game, since those who read it may not have heard the result.
func Deleted(id string, first, last *journalv1.Entry, now time.Time) *journalv1.Change {
	game := proto.CloneOf(cmp.Or(last.GetEvent().GetGame(), &boarddv1.Game{Id: id})) // the id alone if it is damaged
	game.Version++
	return &journalv1.Change{
		Event:   &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_DELETED, Game: game, Time: timestamppb.New(now)},
		Summary: actors.Summarize(first, last),
	}
}

func readPosition(r Reader) (last uint64, err error) {
	err = r.Get(positionKey, func(value []byte) error {
		if len(value) == 8 {
			last = binary.BigEndian.Uint64(value)
		}
		return nil
	})
	if isDamage(err) {
		return 0, nil
	}
	return last, err
}

// loadPosition begins a new ring at the time in microseconds. That is far past
// any position from the store that this one is a copy of, which so counts as lost.
func (s *Store) loadPosition(w Writer) (err error) {
	if s.position == 0 {
		if s.position, err = readPosition(w); err == nil && s.position == 0 {
			s.position = uint64(max(s.options.Now().UnixMicro(), 1))
			err = s.storePosition(w)
		}
	}
	return err
}

func (s *Store) storePosition(w Writer) error {
	return w.Set(positionKey, binary.BigEndian.AppendUint64(nil, s.position))
}

// note gives a change its place in the ring. The batch must end with storePosition.
func (s *Store) note(w Writer, change *journalv1.Change) error {
	if err := s.loadPosition(w); err != nil {
		return err
	}
	s.position++
	change.Position = s.position
	return put(w, changeKey(s.position%s.options.Changes), change)
}

// Changes implements [actors.Feeder].
func (s *Store) Changes(after uint64, limit int, done func(*journalv1.Changes, error)) {
	page := &journalv1.Changes{}
	s.submit(&request{
		write: s.loadPosition,
		read: func(r Reader) (err error) {
			if page.Last, err = readPosition(r); err != nil {
				return err
			}
			page.Lost, page.Next = Lost(after, page.Last), min(after+uint64(limit), page.Last)
			games := gameReader{r, map[string]*storedGame{}}
			for position := after + 1; !page.Lost && position <= page.Next; position++ {
				change := &journalv1.Change{}
				if _, err := get(r, changeKey(position%s.options.Changes), change); err != nil && !isDamage(err) {
					return err
				}
				if page.Lost = change.Position != position; !page.Lost && change.Event == nil {
					if err := games.fill(change); err != nil {
						return err
					}
				}
				if change.GetEvent().GetGame() != nil {
					page.Changes = append(page.Changes, change)
				}
			}
			if page.Lost {
				page.Changes, page.Next = nil, page.Last
			}
			return nil
		},
		done: func(err error) { done(page, err) },
	})
}

// Latest implements [actors.Feeder].
func (s *Store) Latest(ids []string, done func([]*journalv1.Change, error)) {
	var changes []*journalv1.Change
	s.submit(&request{
		read: func(r Reader) error {
			games := gameReader{r, map[string]*storedGame{}}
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
}

type storedGame struct {
	head *journalv1.Head
	tags []*boarddv1.Tag
}

// fill gives a change the event that it names, or with no version its game's
// last. It gets none if the game is deleted or damaged.
func (r gameReader) fill(change *journalv1.Change) (err error) {
	game, entry := r.games[change.GameId], &journalv1.Entry{}
	if game == nil {
		game = &storedGame{}
		if game.head, err = getHead(r, change.GameId); err == nil {
			_, err = get(r, entryKey(change.GameId, 1), entry)
		}
		r.games[change.GameId], game.tags, entry = game, entry.Tags, &journalv1.Entry{}
	}
	if err == nil && (change.Version == 0 || change.Serial == game.head.Serial) {
		if _, err = get(r, entryKey(change.GameId, cmp.Or(change.Version, game.head.Version)), entry); err == nil {
			change.Event, change.Tags = entry.Event, game.tags
		}
	}
	if errors.Is(err, actors.ErrNotFound) || isDamage(err) {
		return nil
	}
	return err
}
