package chess

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/piece"
)

// Outcome is what a game's own checks can ask about it. Each method returns what is wrong, or nil.
type Outcome struct{ table *table }

// Guarantees makes all the usual checks. Call it only at rest.
func (o Outcome) Guarantees() error {
	t := o.table
	if t.answered() != nil {
		return errors.New("the client never gets its answer")
	}
	return cmp.Or(t.storedBeforeAnswered(), t.exactlyOnce(), t.squaresAgree(), t.wholeOrNotAtAll())
}

// AllMade requires that each call that has been answered has made its change.
func (o Outcome) AllMade() error {
	for i, answer := range o.table.heard().answers {
		if answer.version == 0 {
			return fmt.Errorf("call %d asks for a legal move, but is answered with an error", i+1)
		}
	}
	return nil
}

// Holds requires that a square holds a piece.
func (o Outcome) Holds(at piece.Square, want piece.Piece) error {
	if o.table.held().At(at) != want {
		return fmt.Errorf("%v does not hold the %v", at, want)
	}
	return nil
}

// Restarts requires that the squares together have been restarted no more than so many times.
func (o Outcome) Restarts(most int) error {
	var crashes []string
	restarts := 0
	for at := range game.AllSquares.Squares() {
		n := o.table.bench.Generation(at.String()) - 1
		restarts += n
		if n == 1 {
			crashes = append(crashes, fmt.Sprintf("%v has crashed", at))
		} else if n > 1 {
			crashes = append(crashes, fmt.Sprintf("%v has crashed %d times", at, n))
		}
	}
	if restarts > most {
		return errors.New(strings.Join(crashes, ", and "))
	}
	return nil
}
