package chess

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// The checks ask the squares, the journal and the client. None takes the coordinator's word.
func (t *table) addChecks() {
	if t.Checks != nil {
		t.Checks(t.bench, Outcome{t})
		return
	}
	t.bench.Always("Stored before answered", t.storedBeforeAnswered)
	t.bench.Always("Exactly once", t.exactlyOnce)
	t.bench.AtRest("The squares agree with the mirror", t.squaresAgree)
	t.bench.AtRest("Whole or not at all", t.wholeOrNotAtAll)
	t.bench.AtRest("Every call is answered", t.answered)
}

func (t *table) heard() *heard {
	return &t.bench.Actor(coordinator.Name(coordinator.Client)).(*clientActor).heard
}

// journal is what the checks ask of either kind of journal.
type journal interface {
	// makers returns the ID of the call that made each entry.
	makers() []uint64
	// replay returns the game that the entries lead to by the rules.
	replay() (*game.Game, error)
}

func (t *table) journal() journal {
	return t.bench.Actor(coordinator.Name(coordinator.Journal)).(journal)
}

func (t *table) square(at piece.Square) *actorv1.IAm {
	return Held(t.bench.Actor(at.String()).(*squareActor).State)
}

func (t *table) held() (squares board.Quad) {
	for at := range game.AllSquares.Squares() {
		squares = squares.With(at, piece.Piece(t.square(at).GetPiece()))
	}
	return squares
}

func (t *table) storedBeforeAnswered() error {
	h, seen := t.heard(), t.heard().mark.Version
	for _, a := range h.answers {
		seen = max(seen, a.version)
	}
	if stored := len(t.journal().makers()); seen > uint64(stored) {
		return fmt.Errorf("callers saw version %d while the journal had only %d", seen, stored)
	}
	return nil
}

// exactlyOnce requires that each stored change is one call's, and that no call was told otherwise.
func (t *table) exactlyOnce() error {
	h, makers := t.heard(), t.journal().makers()
	if h.twice != 0 {
		return fmt.Errorf("call %d was answered twice", h.twice)
	}
	most := 1 // the creation
	for i, call := range t.calls[:min(len(h.answers)+1, len(t.calls))] {
		if call.isCopy || isAudit(call.request) {
			continue
		}
		if i == len(h.answers) || h.answers[i].unknown || h.answers[i].version != 0 {
			most++
		}
		if i < len(h.answers) && h.answers[i].version != 0 && makers[min(int(h.answers[i].version), len(makers))-1] != uint64(i+1) {
			return fmt.Errorf("call %d was told that it made version %d, but the journal has no such change by that call", i+1, h.answers[i].version)
		}
	}
	if len(makers) > most {
		return fmt.Errorf("the journal has stored a change too many: it has %d, and the calls that were not refused account for %d", len(makers)-1, most-1)
	}
	for i, again := range h.answers {
		call := t.calls[i]
		if first := h.answers[call.first]; call.isCopy && !first.unknown && !again.unknown && first.version != 0 && first != again {
			return fmt.Errorf("call %d made version %d, but its copy was not told so", call.first+1, first.version)
		}
	}
	return nil
}

// asleep reports whether the coordinator has left the squares until the next call, as it does when it cannot read the journal.
func (t *table) asleep() bool {
	return !t.bench.Actor(coordinator.Name(coordinator.Self)).(interface{ loaded() bool }).loaded()
}

func (t *table) squaresAgree() error {
	stored, err := t.journal().replay()
	if err != nil || t.asleep() {
		return err
	}
	var problems []string
	for at := range game.AllSquares.Squares() {
		switch holds, want := t.square(at), stored.Mirror().At(at); {
		case holds == nil:
			problems = append(problems, fmt.Sprintf("%v is not synced", at))
		case piece.Piece(holds.Piece) != want:
			problems = append(problems, fmt.Sprintf("%v is %v according to the mirror, but %v according to its actor", at, want, piece.Piece(holds.Piece)))
		case !game.SameHistory(holds.History, stored.History(at)):
			problems = append(problems, fmt.Sprintf("%v has one history according to the mirror, and another according to its actor", at))
		}
	}
	if problems == nil {
		return nil
	}
	return errors.New(strings.Join(slices.Concat(miscounted(stored.Mirror(), t.held()), problems), "; "))
}

// miscounted names the pieces that the squares have lost or doubled.
func miscounted(want, held board.Quad) (news []string) {
	extra := map[piece.Piece]int{}
	for at := range game.AllSquares.Squares() {
		extra[held.At(at)]++
		extra[want.At(at)]--
	}
	for p, n := range extra {
		if p != piece.Blank && n != 0 {
			news = append(news, fmt.Sprintf("a %v is %s", p, map[bool]string{true: "doubled", false: "lost"}[n > 0]))
		}
	}
	slices.Sort(news)
	return news
}

func (t *table) wholeOrNotAtAll() error {
	stored, err := t.journal().replay()
	h, version := t.heard(), uint64(len(t.journal().makers()))
	if err == nil && !t.asleep() && (h.mark.Version != version || h.mirror != stored.Mirror()) {
		return fmt.Errorf("watchers see version %d, %s, but the journal has version %d, %s",
			h.mark.Version, h.mirror.Placement(), version, stored.Mirror().Placement())
	}
	return err
}

func (t *table) answered() error {
	if n := len(t.heard().answers); n < len(t.calls) {
		return fmt.Errorf("call %d never is", n+1)
	}
	return nil
}
