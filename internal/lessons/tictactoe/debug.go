package tictactoe

import (
	"context"
	"slices"
	"strconv"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// onPurpose is a panic that spends none of a square's restart budget.
type onPurpose struct{}

func (onPurpose) Blameless() {}

// Crash makes a square panic, and returns once the supervisor has replaced it.
func (t *Table) Crash(ctx context.Context, at Square) error {
	return t.attempt(func() error {
		t.tree.Child(int(at)).Deliver(&supervisor.Fault{Strike: func(actor.Context) { panic(onPurpose{}) }})
		for {
			if news, err := t.receive(ctx); err != nil || news == (started{at}) {
				return err
			}
		}
	})
}

var addresses = slices.Concat(names, []string{"referee", "supervisor"})

// Describe puts a letter of a table's post into words.
func Describe(letter delivery.Letter) *boarddv1.Message {
	words := &boarddv1.Message{Sender: addresses[letter.From], Receiver: addresses[letter.To]}
	switch m := letter.Message.(type) {
	case request:
		words.Stamp, words.Name = strconv.FormatUint(m.stamp, 10), "what_am_i"
		switch body := m.body.(type) {
		case seat:
			words.Name, words.Detail = "seat", body.mark.String()
		case claim:
			words.Name, words.Detail = "claim", body.mark.String()
		}
	case answer:
		words.Stamp, words.Name, words.Detail = strconv.FormatUint(m.stamp, 10), "i_am", m.mark.String()
		if m.refused {
			words.Name, words.Detail = "no", "taken by "+m.mark.String()
		}
	case started:
		words.Name, words.Detail = "started", "a new "+m.at.String()
	case deadline:
		words.Name = "deadline"
	}
	return words
}
