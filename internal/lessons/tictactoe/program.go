package tictactoe

import (
	"fmt"
	"strconv"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// Client is the name of the actor that gives the commands.
const Client = "client"

const hangTimeout = 500 * time.Millisecond

// Program is a game in which some commands are given, after some that are no part of the run.
func Program(past, commands []string) workbench.Program {
	return func(b *workbench.Bench) {
		b.Describe(describe)
		b.Supervise("supervisor", hangTimeout)
		var pids [squares]*actor.PID
		for at, name := range names {
			pids[at] = b.Spawn(name, func() actor.Actor { return &square{} })
		}
		ref := b.Spawn("referee", func() actor.Actor { return &referee{squares: pids} })
		b.Spawn("supervisor", func() actor.Actor { return &herald{ref} })
		b.Settle()
		for _, text := range past {
			b.Send(ref, command{text, b.PID("nobody")})
			b.Settle()
		}
		b.Spawn(Client, func() actor.Actor { return &client{Left: commands, referee: ref} })

		const inThePost = workbench.Drop | workbench.Repeat | workbench.Reorder
		b.Admit(inThePost|workbench.Crash|workbench.Hang, names...)
		b.Admit(inThePost|workbench.Deadline, "referee")
		b.Shield(func(l workbench.Letter) workbench.Fault {
			if l.From == Client || l.From == "supervisor" {
				return inThePost
			}
			return 0
		})
		addChecks(b)
	}
}

func addChecks(b *workbench.Bench) {
	held := func() (board Board) {
		for at, name := range names {
			board[at] = b.Actor(name).(*square).mark
		}
		return board
	}
	b.Draw("tictactoe", func() string { return held().String() })
	b.AtRest("The squares hold the game", func() error {
		if want := b.Actor("referee").(*referee).game.Board(); held() != want {
			return fmt.Errorf("they hold %v, and the game is %v", held(), want)
		}
		return nil
	})
	b.AtRest("Every command has one reply", func() error {
		if c := b.Actor(Client).(*client); c.Open != 0 {
			return fmt.Errorf("%d replies are owed", c.Open)
		}
		return nil
	})
}

// client gives its commands one after another.
type client struct {
	Left    []string
	Open    int
	referee *actor.PID
}

func (c *client) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case reply:
		c.Open--
	case *actor.Started:
	default:
		return
	}
	if len(c.Left) > 0 {
		ctx.Send(c.referee, command{c.Left[0], ctx.Self()})
		c.Left, c.Open = c.Left[1:], c.Open+1
	}
}

// herald speaks for the supervisor.
type herald struct{ referee *actor.PID }

func (h *herald) Receive(ctx actor.Context) {
	if m, ok := ctx.Message().(workbench.Replaced); ok {
		at, _ := ParseSquare(m.Name)
		ctx.Send(h.referee, started{at})
	}
}

// describe uses the words that the chess squares have, where they fit.
func describe(l workbench.Letter, words *workbench.Message) {
	switch m := l.Message.(type) {
	case request:
		words.Stamp, words.Detail = strconv.FormatUint(m.stamp, 10), ""
		switch body := m.body.(type) {
		case sync:
			words.Name, words.Detail = "seat", body.mark.String() // Traces of chess call a sync that too, and links name it.
		case claim:
			words.Name, words.Detail = "claim", body.mark.String()
		case whatAmI:
			words.Name = "what_am_i"
		case crash:
			words.Name = "crash"
		}
	case answer:
		words.Stamp, words.Name, words.Detail = strconv.FormatUint(m.stamp, 10), "i_am", m.mark.String()
		if m.refused {
			words.Name, words.Detail = "no", "taken by "+m.mark.String()
		}
	case command:
		words.Detail = m.text
	case reply:
		words.Detail = m.text
	case started:
		words.Detail = "a new " + m.at.String()
	case actor.SystemMessage:
		words.Name = ""
	}
}
