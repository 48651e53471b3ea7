//go:build exercise

package lesson6

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

var (
	uncastled = map[string]string{"e1": "king", "f1": "", "g1": "", "h1": "rook"}
	castled   = map[string]string{"e1": "", "f1": "rook", "g1": "king", "h1": ""}
)

type (
	replace   struct{ piece string }
	syncTo    struct{ piece string }
	commit    struct{ requestID string }
	committed struct{ requestID string }
)

type holder struct{ piece string }

func (h *holder) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case replace:
		h.piece = m.piece
		ctx.Respond("changed")
	case syncTo:
		h.piece = m.piece
		ctx.Respond("synced")
	}
}

type ledger struct{ entries []string }

func (l *ledger) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case committed:
		ctx.Respond(slices.Contains(l.entries, m.requestID))
	case commit:
		stored := workbench.Injected(ctx) == 0
		if stored {
			l.entries = append(l.entries, m.requestID)
		}
		ctx.Respond(stored)
	}
}

// byMessages is a world of actors. It waits for them, which is safe only because none of them ever asks it anything.
type byMessages struct{ ctx actor.Context }

func (w byMessages) ask(name string, message any) (any, error) {
	timeout := time.Second
	if name == "journal" { // It may fail, but it always answers.
		timeout = -1
	}
	return w.ctx.RequestFuture(w.ctx.ActorSystem().NewLocalPID(name), message, timeout).Result()
}

func (w byMessages) replace(square, piece string) error {
	_, err := w.ask(square, replace{piece})
	return err
}

func (w byMessages) sync(square string) {
	piece := uncastled[square]
	if w.committed("request 1") {
		piece = castled[square]
	}
	for err := actor.ErrTimeout; errors.Is(err, actor.ErrTimeout); {
		_, err = w.ask(square, syncTo{piece})
	}
}

func (w byMessages) commit(requestID string) error {
	if stored, _ := w.ask("journal", commit{requestID}); stored != true {
		return errors.New("the journal failed")
	}
	return nil
}

func (w byMessages) committed(requestID string) bool {
	found, _ := w.ask("journal", committed{requestID})
	return found == true
}

type castler struct {
	busy    bool
	answers []bool // whether castle succeeded
}

func (c *castler) Receive(ctx actor.Context) {
	if requestID, ok := ctx.Message().(string); ok {
		c.busy = true
		err := castle(byMessages{ctx}, requestID)
		c.busy, c.answers = false, append(c.answers, err == nil)
	}
}

// The caller is never sure of its answer, and asks three times.
func castlingThrice(b *workbench.Bench) {
	for _, leg := range castling {
		b.Spawn(leg.square, func() actor.Actor { return &holder{uncastled[leg.square]} })
	}
	journal, coordinator := &ledger{}, &castler{}
	b.Spawn("journal", func() actor.Actor { return journal })
	b.Spawn("coordinator", func() actor.Actor { return coordinator })
	for range 3 {
		b.Send(b.PID("coordinator"), "request 1")
	}
	b.Admit(workbench.Drop)
	b.Admit(workbench.Fail, "journal")
	b.Shield(func(l workbench.Letter) workbench.Fault {
		if _, commits := l.Message.(commit); commits {
			return workbench.Drop
		} else if l.From == "journal" || l.To == "journal" {
			return workbench.Drop | workbench.Fail
		}
		return 0
	})
	b.Always("All or nothing, and once", func() error {
		if coordinator.busy || len(coordinator.answers) == 0 {
			return nil
		}
		held := map[string]string{}
		for square := range castled {
			held[square] = b.Actor(square).(*holder).piece
		}
		return judge(coordinator.answers, len(journal.entries), held)
	})
}

func judge(answers []bool, entries int, held map[string]string) error {
	switch succeeded := answers[len(answers)-1]; {
	case entries > 1:
		return errors.New("it is in the journal twice")
	case !succeeded && entries > 0:
		return errors.New("castle fails, yet the journal has it")
	case succeeded && entries == 0:
		return errors.New("castle succeeds, yet the journal lacks it")
	case succeeded && !maps.Equal(held, castled), !succeeded && !maps.Equal(held, uncastled):
		return fmt.Errorf("the squares disagree with the journal, and hold %q", held)
	case !succeeded && len(answers) > 1:
		return errors.New("castle fails twice, with only one fault")
	default:
		return nil
	}
}

func TestLesson6(t *testing.T) { workbench.Check(t, castlingThrice, workbench.Options{Faults: 1}) }
