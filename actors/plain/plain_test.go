package plain_test

import (
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// rig is one game on a fake clock.
type rig struct {
	*testing.T
	root *actor.RootContext
	pid  *actor.PID
}

func onFakeClock(t *testing.T, start *game.Game, test func(rig)) {
	synctest.Test(t, func(t *testing.T) {
		quiet := slog.New(slog.DiscardHandler)
		root := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return quiet })).Root
		r := rig{t, root, root.Spawn(plain.Props(start))}
		synctest.Wait()
		test(r)
		root.Stop(r.pid)
		time.Sleep(time.Minute) // protoactor's log of dead letters has a timer, which must run out.
	})
}

func newGame() *game.Game { return game.New(board.StartPosition(), board.Rules{}) }

func (r rig) child(name string) *actor.PID {
	return r.root.ActorSystem().NewLocalPID(r.pid.Id + "/" + name)
}

func (r rig) must(request any) any {
	r.Helper()
	result, err := plain.Call(r.root, r.pid, request)
	if err != nil {
		r.Fatalf("%+v: %v", request, err)
	}
	return result
}

// expect requires a version and a placement, by the journal and by the squares themselves.
func (r rig) expect(version uint64, placement string) {
	r.Helper()
	var held board.Quad
	for at := range game.AllSquares.Squares() {
		held = held.With(at, piece.Piece(r.must(coordinator.WhatAmI{Square: at}).(*actorv1.IAm).Piece))
	}
	last := r.must(coordinator.GetGame{}).(*coordinator.Entry)
	if last.Version != version || last.Game.Mirror().Placement() != placement || held.Placement() != placement {
		r.Errorf("version %d is %s, and the squares hold %s; want version %d, %s",
			last.Version, last.Game.Mirror().Placement(), held.Placement(), version, placement)
	}
}

const (
	atStart = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
	afterE4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
)

func TestEveryKindOfChange(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		const castled = "rnbqkbnr/pp2pppp/3P4/2p5/2B5/5N2/PPPP1PPP/RNBQ1RK1"
		r.must(coordinator.MakeMoves{Moves: strings.Fields("e4 c5 e5 d5 exd6 0000 Nf3 0000 Bc4 0000 O-O")})
		r.expect(2, castled)
		r.must(coordinator.Undo{Plies: 10})
		r.expect(3, afterE4)
		r.must(coordinator.Redo{Plies: 10})
		r.expect(4, castled)
	})
}

func TestARefusalChangesNothing(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		for want, request := range map[string]any{
			"blocked by the pawn on a2":       coordinator.MakeMove{Move: "a1a4"},
			"blocked by the pawn on e5":       coordinator.MakeMoves{Moves: []string{"e4", "e5", "e4e5"}},
			"cannot undo 1 ply":               coordinator.Undo{Plies: 1},
			"cannot redo 2 plies":             coordinator.Redo{Plies: 2},
			"only on a lab board":             coordinator.Put{Square: piece.E2},
			"no message to relay":             coordinator.Relay{},
			"64 is not a square":              coordinator.WhatAmI{Square: 64},
			"99 is not a square":              coordinator.MoveTo{Intent: board.Intent{From: 99}},
			"70 is not a square":              coordinator.TestMove{Intent: board.Intent{To: 70}},
			"9 is not a kind":                 coordinator.MoveTo{Intent: board.Intent{From: piece.E2, To: piece.E4, Promotion: 9}},
			"99 is not a piece":               coordinator.Put{Piece: 99},
			"1 is not a piece":                coordinator.Put{Piece: 1},
			"at least 1":                      coordinator.Undo{},
			"of type <nil>":                   nil,
			"takes no request of type string": "e4",
		} {
			_, err := plain.Call(r.root, r.pid, request)
			if err == nil || !strings.Contains(err.Error(), want) {
				r.Errorf("%+v: got %v, want %q", request, err, want)
			}
		}
		r.expect(1, atStart)
	})
}

func TestABadOrderOnALabBoardIsTheAnswer(t *testing.T) {
	bishop := piece.Of(piece.White, piece.Bishop)
	onFakeClock(t, game.NewLab(board.Quad{}), func(r rig) {
		r.must(coordinator.Put{Square: piece.C1, Piece: bishop})
		for range 20 { // That is more than a square may crash by its own fault.
			_, err := plain.Call(r.root, r.pid, coordinator.MoveTo{Intent: board.Intent{From: piece.C1, To: piece.C2}})
			if bad, ok := errors.AsType[*square.BadOrder](err); !ok || bad.Reason != square.CannotMoveTo {
				r.Fatalf("got %v", err)
			}
		}
		r.expect(2, "8/8/8/8/8/8/8/2B5")
	})
}

func TestCallsThatComeAtOnceAreEachServedOnce(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		var callers sync.WaitGroup
		var made atomic.Int32
		for range 50 {
			callers.Go(func() {
				_, err := plain.Call(r.root, r.pid, coordinator.MakeMove{Move: "e2e4"})
				if _, refused := errors.AsType[*game.Refusal](err); err == nil {
					made.Add(1)
				} else if !refused {
					r.Error(err)
				}
			})
		}
		callers.Wait()
		if made.Load() != 1 {
			r.Errorf("%d callers have made the move", made.Load())
		}
		r.expect(2, afterE4)
	})
}

// hang keeps a square inside Receive until the function that it returns is called. protoactor cannot replace it meanwhile.
func (r rig) hang(name string) (release func()) {
	gate := make(chan struct{})
	r.root.Send(r.child(name), slowStamp(gate))
	synctest.Wait()
	return func() { close(gate) }
}

// slowStamp is a message that blocks whoever reads its stamp, and is then too old to matter.
type slowStamp chan struct{}

func (s slowStamp) GetStamp() *actorv1.Stamp {
	<-s
	return nil
}

func TestASlowSquareCostsOneTimeout(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		time.AfterFunc(plain.ReplyTimeout+time.Millisecond, r.hang("e4"))
		r.must(coordinator.MakeMove{Move: "e4"})
		r.expect(2, afterE4)
	})
}

func TestACallEndsThoughASquareHangs(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		release, began := r.hang("e4"), time.Now()
		_, err := plain.Call(r.root, r.pid, coordinator.MakeMove{Move: "e4"})
		if took := time.Since(began); !errors.Is(err, coordinator.ErrGaveUp) || took != plain.MaxAttempts*plain.ReplyTimeout {
			r.Errorf("after %v: %v", took, err)
		}
		release()
		r.expect(1, atStart)
	})
}

// crash is a message on which any actor of a game's panics.
type crash struct{}

func (crash) GetStamp() *actorv1.Stamp { panic("on purpose") }

func TestANewCoordinatorFinishesTheCall(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		release := r.hang("e4")
		reply := r.root.RequestFuture(r.pid, coordinator.MakeMove{Move: "e4"}, time.Minute)
		synctest.Wait()
		r.root.Send(r.child("coordinator"), crash{})
		synctest.Wait()
		release()
		got, err := reply.Result()
		if err != nil || got.(*coordinator.Reply).Err != nil {
			r.Errorf("%+v, %v", got, err)
		}
		r.expect(2, afterE4)
	})
}

func TestAFullQueueRefusesAndAStoppedGameAnswers(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		release := r.hang("e2")
		var replies []*actor.Future
		for range plain.MaxQueue + 1 {
			replies = append(replies, r.root.RequestFuture(r.pid, coordinator.MakeMove{Move: "e4"}, time.Minute))
		}
		synctest.Wait()
		r.root.Stop(r.pid)
		counts := map[error]int{}
		for _, reply := range replies {
			got, err := reply.Result()
			if err == nil {
				err = got.(*coordinator.Reply).Err
			}
			counts[err]++
		}
		release()
		if counts[plain.ErrQueueFull] != 1 || counts[plain.ErrStopped] != plain.MaxQueue {
			r.Error(counts)
		}
	})
}

func TestASquareThatKeepsCrashingStopsTheGame(t *testing.T) {
	onFakeClock(t, newGame(), func(r rig) {
		for range 11 {
			r.root.Send(r.child("a1"), crash{})
		}
		synctest.Wait()
		_, err := plain.Call(r.root, r.pid, coordinator.GetGame{})
		if !errors.Is(err, actor.ErrDeadLetter) {
			r.Errorf("got %v", err)
		}
	})
}
