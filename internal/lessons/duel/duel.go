// Package duel has two real squares whose rooks are ordered to capture each other.
// No real coordinator would do that, so the package has one of its own.
package duel

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// ForEver is the timeout of a future that has none.
const ForEver = -1

// Duel has a white rook on a1, and a black one on a8.
type Duel struct {
	// Attackers are the squares that get an order, each with a higher stamp than the last.
	Attackers []piece.Square
	// Pause is the time between two orders.
	Pause time.Duration
	// Wrap returns the actor that runs a square, if that is not the square itself.
	Wrap func(*Square) actor.Actor
}

// Program sets up the duel on a workbench.
func (d Duel) Program(b *workbench.Bench) {
	b.Describe(describe)
	b.Admit(workbench.Deadline) // The duel is about waiting, so no message goes astray.
	pids := map[square.Address]*actor.PID{square.Coordinator: b.PID("coordinator")}
	var squares []*Square
	for color, at := range []piece.Square{piece.White: piece.A1, piece.Black: piece.A8} {
		s := &Square{PIDs: pids, At: at}
		squares = append(squares, s)
		pids[square.Address(at)] = b.Spawn(at.String(), func() actor.Actor {
			s.state, s.holds = square.New(at), piece.Blank
			if d.Wrap != nil {
				return d.Wrap(s)
			}
			return s
		})
		b.Send(pids[square.Address(at)], &actorv1.Replace{Piece: uint32(piece.Of(piece.Color(color), piece.Rook)), Seat: true})
	}
	b.Settle()
	b.Spawn("coordinator", func() actor.Actor { return &hothead{pids: pids, attackers: d.Attackers, pause: d.Pause} })

	held := func() (all board.Quad) {
		for _, s := range squares {
			all = all.With(s.At, s.holds)
		}
		return all
	}
	b.Draw("chess", func() string { return held().Placement() })
	b.AtRest("One rook has taken the other", func() error {
		if n := held().Occupied().Count(); n != 1 {
			return fmt.Errorf("%d rooks are left", n)
		}
		return nil
	})
}

func describe(l workbench.Letter, m *workbench.Message) {
	if l.Message == (nextOrder{}) {
		m.Name = "next_order"
		return
	}
	chess.Describe(l, m)
}

// hothead gives its orders, and ignores the reports.
type hothead struct {
	pids      map[square.Address]*actor.PID
	attackers []piece.Square
	pause     time.Duration
	given     int
}

// nextOrder is the message of the hothead's timer.
type nextOrder struct{}

func (h *hothead) Snapshot() any {
	if h.given < len(h.attackers) {
		return fmt.Sprintf("has given %d of its %d orders", h.given, len(h.attackers))
	}
	return "has given its orders"
}

func (*hothead) Ignores(message any) string {
	if message == (nextOrder{}) {
		return ""
	}
	return "this coordinator only gives orders"
}

func (h *hothead) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started, nextOrder:
		h.giveOrders(ctx)
	}
}

func (h *hothead) giveOrders(ctx actor.Context) {
	for _, from := range h.attackers[h.given:] {
		h.given++
		stamp := &actorv1.Stamp{Incarnation: 1, Sequence: uint64(h.given)}
		ctx.Send(h.pids[square.Address(from)], &actorv1.MoveTo{Stamp: stamp, To: uint32(piece.At(from.File(), 7-from.Rank()))})
		if h.pause > 0 && h.given < len(h.attackers) {
			workbench.SendAfter(ctx, h.pause, ctx.Self(), nextOrder{})
			return
		}
	}
}

// Square is a real square's step, in an actor that can also answer a future.
type Square struct {
	PIDs  map[square.Address]*actor.PID
	At    piece.Square
	state square.State
	holds piece.Piece // by its last report
}

type squareState struct {
	state square.State
	holds piece.Piece
}

func (s squareState) String() string { return s.holds.String() }

func (s *Square) Snapshot() any { return squareState{s.state, s.holds} }

func (s *Square) Present() ([]workbench.Field, any) { return chess.PresentSquare(s.state) }

func (s *Square) Ignores(message any) string { return s.state.Ignores(message) }

func (s *Square) Receive(ctx actor.Context) { s.Send(ctx, s.Step(ctx.Message())) }

// Step handles a message, and returns the letters to send.
func (s *Square) Step(message any) []square.Letter {
	switch message.(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return nil
	}
	next, letters, err := s.state.Step(message, nil)
	if err != nil {
		panic(err)
	}
	s.state = next
	return letters
}

// Send sends letters. An answer goes to the future that has asked, if one has.
func (s *Square) Send(ctx actor.Context, letters []square.Letter) {
	for _, letter := range letters {
		to := s.PIDs[letter.To]
		if changed, ok := letter.Message.(*actorv1.Changed); ok {
			s.holds = piece.Piece(changed.After)
		} else if _, answers := letter.Message.(*actorv1.IAm); answers && ctx.Sender() != nil {
			to = ctx.Sender()
		}
		ctx.Send(to, letter.Message)
	}
}
