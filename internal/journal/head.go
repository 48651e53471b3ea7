package journal

import (
	"errors"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Head is [actors.Sharing.Head], which lets several sets of games share a store as they would a database.
func (s *Store) Head(id string, done func(epoch, version uint64, err error)) {
	var head *journalv1.Head
	s.submit(&request{
		read: func(r Reader) (err error) {
			if head, err = layout.GetHead(r, id); errors.Is(err, actors.ErrNotFound) {
				return nil
			}
			return err
		},
		done: func(err error) { done(head.GetEpoch(), head.GetVersion(), err) },
	})
}
