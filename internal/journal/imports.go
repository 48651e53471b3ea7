package journal

import (
	"math"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Imports implements [actors.Journal].
func (s *Store) Imports(pairings []actors.Pairing, done func([][]string, error)) {
	ids := make([][]string, len(pairings))
	s.submit(&request{
		read: func(r Reader) (err error) {
			for i := 0; i < len(pairings) && err == nil; i++ {
				ids[i], err = findImports(r, pairings[i])
			}
			return err
		},
		done: func(err error) { done(ids, err) },
	})
}

// findImports passes over damage, so that games can still be imported. A backup makes these records anew.
func findImports(r Reader, pairing actors.Pairing) (ids []string, err error) {
	err = r.Scan(layout.ImportKey(pairing, 0), layout.ImportKey(pairing, math.MaxUint64), layout.NoLimit, func(_, id []byte) error {
		ids = append(ids, string(id))
		return nil
	})
	if damage.Is(err) {
		err = nil
	}
	return ids, err
}

// checkPairing refuses a creation if another importer has added a game of its pairing meanwhile.
func checkPairing(r Reader, first *journalv1.Entry) error {
	if first.KnownOfPairing == nil {
		return nil
	}
	pairing, _ := actors.StoredPairing(first)
	ids, err := findImports(r, pairing)
	if err == nil && len(ids) > int(first.GetKnownOfPairing()) {
		return actors.ErrFenced
	}
	return err
}
