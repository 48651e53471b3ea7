//go:build exercise

package exercises

import (
	"errors"
	"maps"
	"testing"
)

var (
	uncastled = map[string]string{"e1": "king", "f1": "", "g1": "", "h1": "rook"}
	castled   = map[string]string{"e1": "", "f1": "rook", "g1": "king", "h1": ""}
)

// shakyWorld fails one of its calls.
type shakyWorld struct {
	squares        map[string]string
	journal        []string
	calls, failing int
}

func (w *shakyWorld) shake() error {
	if w.calls++; w.calls == w.failing {
		return errors.New("no answer")
	}
	return nil
}

func (w *shakyWorld) stored() map[string]string {
	if len(w.journal) > 0 {
		return castled
	}
	return uncastled
}

func (w *shakyWorld) replace(square, piece string) error {
	w.squares[square] = piece // it may be only the answer that is lost
	return w.shake()
}

func (w *shakyWorld) seat(square string) { w.squares[square] = w.stored()[square] }

func (w *shakyWorld) commit(requestID string) error {
	err := w.shake()
	if err == nil {
		w.journal = append(w.journal, requestID)
	}
	return err
}

func (w *shakyWorld) committed(requestID string) bool {
	return len(w.journal) > 0 && w.journal[0] == requestID
}

func TestLesson6(t *testing.T) {
	for failing := 1; failing <= 6; failing++ {
		w := &shakyWorld{squares: maps.Clone(uncastled), failing: failing}
		for attempt := 1; attempt <= 3; attempt++ {
			err := castle(w, "request 1")
			problem := ""
			switch {
			case len(w.journal) > 1:
				problem = "it is in the journal twice"
			case err != nil && len(w.journal) > 0:
				problem = "castle fails, yet the journal has it"
			case err == nil && len(w.journal) == 0:
				problem = "castle succeeds, yet the journal lacks it"
			case !maps.Equal(w.squares, w.stored()):
				problem = "the squares disagree with the journal"
			case err != nil && attempt > 1:
				problem = "castle fails, though nothing went wrong this time"
			default:
				continue
			}
			t.Fatalf("with call %d to the world failing, after attempt %d: %s; the squares hold %q", failing, attempt, problem, w.squares)
		}
	}
}
