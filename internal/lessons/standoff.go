package lessons

import (
	"fmt"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

const forEver = -1 // as a future's timeout

// standoff orders two rooks to capture each other at once. No coordinator would
// do that, so the scene has two squares of its own, and stands in for one.
func standoff(broken bool) workbench.Program { return duel(broken, piece.A1, piece.A8) }

func duel(broken bool, attackers ...piece.Square) workbench.Program {
	return func(b *workbench.Bench) {
		b.Describe(chess.Describe)
		b.Admit(workbench.Deadline) // The scene is about waiting, so no message goes astray.
		pids := map[square.Address]*actor.PID{square.Coordinator: b.PID("coordinator")}
		var squares []*duellist
		for color, at := range []piece.Square{piece.White: piece.A1, piece.Black: piece.A8} {
			d := &duellist{pids: pids, at: at}
			squares = append(squares, d)
			pids[square.Address(at)] = b.Spawn(at.String(), func() actor.Actor {
				d.state, d.holds = square.New(at), piece.Blank
				if broken {
					return waiter{d}
				}
				return d
			})
			b.Send(pids[square.Address(at)], &actorv1.Replace{Piece: uint32(piece.Of(piece.Color(color), piece.Rook)), Seat: true})
		}
		b.Settle()
		b.Spawn("coordinator", func() actor.Actor { return &hothead{pids, attackers} })

		held := func() (all board.Quad) {
			for _, d := range squares {
				all = all.With(d.at, d.holds)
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
}

// hothead gives all its orders at once, and ignores the reports.
type hothead struct {
	pids      map[square.Address]*actor.PID
	attackers []piece.Square
}

func (*hothead) Snapshot() any { return "has given its orders" }

func (*hothead) Ignores(any) string { return "this coordinator only gives orders" }

func (h *hothead) Receive(ctx actor.Context) {
	if _, ok := ctx.Message().(*actor.Started); !ok {
		return
	}
	for i, from := range h.attackers {
		stamp := &actorv1.Stamp{Incarnation: 1, Sequence: uint64(i + 1)}
		ctx.Send(h.pids[square.Address(from)], &actorv1.MoveTo{Stamp: stamp, To: uint32(piece.At(from.File(), 7-from.Rank()))})
	}
}

// duellist is a real square's step, in an actor that can also answer a future.
type duellist struct {
	pids  map[square.Address]*actor.PID
	at    piece.Square
	state square.State
	holds piece.Piece // by its last report
}

type duellistState struct {
	state square.State
	holds piece.Piece
}

func (s duellistState) String() string { return s.holds.String() }

func (d *duellist) Snapshot() any { return duellistState{d.state, d.holds} }

func (d *duellist) Present() ([]workbench.Field, any) { return chess.PresentSquare(d.state) }

func (d *duellist) Ignores(message any) string { return d.state.Ignores(message) }

func (d *duellist) Receive(ctx actor.Context) { d.send(ctx, d.step(ctx.Message())) }

func (d *duellist) step(message any) []square.Letter {
	switch message.(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return nil
	}
	next, letters, err := d.state.Step(message, nil)
	if err != nil {
		panic(err)
	}
	d.state = next
	return letters
}

func (d *duellist) send(ctx actor.Context, letters []square.Letter) {
	for _, letter := range letters {
		to := d.pids[letter.To]
		if changed, ok := letter.Message.(*actorv1.Changed); ok {
			d.holds = piece.Piece(changed.After)
		} else if _, answers := letter.Message.(*actorv1.IAm); answers && ctx.Sender() != nil {
			to = ctx.Sender()
		}
		ctx.Send(to, letter.Message)
	}
}

// waiter is a real square with one mistake.
type waiter struct{ *duellist }

func (w waiter) Receive(ctx actor.Context) {
	letters := w.step(ctx.Message())
	if _, ordered := ctx.Message().(*actorv1.MoveTo); ordered && len(letters) > 0 {
		question := ctx.RequestFuture(w.pids[letters[0].To], letters[0].Message, forEver)
		answer, _ := question.Result() // the mistake: until this returns, nobody reads the mailbox
		letters = w.step(answer)
	}
	w.send(ctx, letters)
}
