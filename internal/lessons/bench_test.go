package lessons

import (
	"context"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/journal"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Lesson 7's benchmarks play the same moves in four designs.

// player makes a move in a game of its own, and returns the FEN.
type player func(move string) (string, error)

// design makes players whose every move waits for the disk.
type design func(b testing.TB, disk time.Duration) (newPlayer func() player)

// withMutex is the whole of a game without actors.
func withMutex(_ testing.TB, disk time.Duration) func() player {
	return func() player {
		var mu sync.Mutex
		game := board.GameFrom(board.StartPosition(), board.Rules{PlayOn: true})
		return func(move string) (string, error) {
			mu.Lock()
			defer mu.Unlock()
			next, _, err := game.(board.Unfinished).PlayText(move, nil)
			if err != nil {
				return "", err
			}
			time.Sleep(disk)
			game = next
			return game.Position().FEN(), nil
		}
	}
}

// withPlainActors has no disk to wait for, since package plain keeps its journal in memory.
func withPlainActors(b testing.TB) func() player {
	root := actors.NewSystem().Root
	return func() player {
		pid := root.Spawn(plain.Props(game.New(board.StartPosition(), board.Rules{PlayOn: true})))
		b.Cleanup(func() { _ = root.StopFuture(pid).Wait() })
		return func(move string) (string, error) {
			result, err := plain.Call(root, pid, coordinator.MakeMove{Move: move})
			if err != nil {
				return "", err
			}
			return result.(*coordinator.Entry).Game.Chess().Position().FEN(), nil
		}
	}
}

func withServer(dispatcher func() actor.Dispatcher) design {
	return func(b testing.TB, disk time.Duration) func() player {
		store, err := journal.New(&journal.Memory{}, journal.Options{})
		if err != nil {
			b.Fatal(err)
		}
		config := actors.DefaultConfig(slowJournal{journal.Discard{Store: store}, disk})
		config.Dispatcher, config.MaxVersion, config.MaxRecorded = dispatcher, 1<<30, 0
		games, ctx := actors.New(config), b.Context()
		b.Cleanup(func() { _ = games.Close(context.WithoutCancel(ctx)) })
		var count atomic.Int64
		return func() player {
			id := strconv.FormatInt(count.Add(1), 10)
			if _, err := actors.Call[*boarddv1.CreateGameResponse](ctx, games, &boarddv1.CreateGameRequest{GameId: id, PlayOn: true}); err != nil {
				b.Error(err)
			}
			return func(move string) (string, error) {
				response, err := actors.Call[*boarddv1.MakeMoveResponse](ctx, games, &boarddv1.MakeMoveRequest{GameId: id, Move: move})
				return response.GetGame().GetFen(), err
			}
		}
	}
}

// slowJournal keeps nothing, and takes its time over it.
type slowJournal struct {
	journal.Discard
	delay time.Duration
}

func (j slowJournal) Append(_ uint64, _ *journalv1.Entry, done func(error)) {
	if j.delay == 0 {
		done(nil)
	} else {
		time.AfterFunc(j.delay, func() { done(nil) })
	}
}

// Pawns move now and then, and games end, so that looking for repetitions stays cheap.
var script = func() (moves []string) {
	for _, file := range "abcdegh" {
		for range 18 {
			moves = append(moves, "Nf3", "Nf6", "Ng1", "Ng8")
		}
		moves = append(moves, string(file)+"3", string(file)+"6")
	}
	return moves
}()

func compare(b *testing.B, disk time.Duration, measure func(b *testing.B, newPlayer func() player)) {
	b.Run("mutex", func(b *testing.B) { measure(b, withMutex(b, disk)) })
	if disk == 0 {
		b.Run("plain", func(b *testing.B) { measure(b, withPlainActors(b)) })
	}
	b.Run("runqueue", func(b *testing.B) { measure(b, withServer(actors.RunQueues())(b, disk)) })
	b.Run("goroutines", func(b *testing.B) { measure(b, withServer(actors.Goroutines)(b, disk)) })
}

// keepPlaying plays the script over and over, in a new game each time.
func keepPlaying(b *testing.B, newPlayer func() player, more func() bool) {
	var play player
	for ply := 0; more(); ply = (ply + 1) % len(script) {
		if ply == 0 {
			play = newPlayer()
		}
		if _, err := play(script[ply]); err != nil {
			b.Error(err)
		}
	}
}

func oneGame(b *testing.B, newPlayer func() player) { keepPlaying(b, newPlayer, b.Loop) }

func BenchmarkOneGame(b *testing.B) { compare(b, 0, oneGame) }

func BenchmarkManyGames(b *testing.B) {
	compare(b, 0, func(b *testing.B, newPlayer func() player) {
		b.SetParallelism(16)
		b.RunParallel(func(pb *testing.PB) { keepPlaying(b, newPlayer, pb.Next) })
	})
}

func BenchmarkSlowDisk(b *testing.B) { compare(b, time.Millisecond, oneGame) }

// BenchmarkIdleGame reports the heap that a game holds after its first move.
func BenchmarkIdleGame(b *testing.B) {
	const games = 500
	compare(b, 0, func(b *testing.B, newPlayer func() player) {
		for b.Loop() {
			before := liveHeap()
			players := make([]player, games)
			for i := range players {
				players[i] = newPlayer()
				if _, err := players[i]("e4"); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(liveHeap()-before)/games/1024, "KiB/game")
			runtime.KeepAlive(players)
		}
	})
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTheDesignsPlayTheSameGame(t *testing.T) {
	locked := withMutex(t, 0)()
	others := []player{withPlainActors(t)(), withServer(actors.RunQueues())(t, 0)(), withServer(actors.Goroutines)(t, 0)()}
	for _, move := range script {
		want, err := locked(move)
		for _, play := range others {
			if got, other := play(move); got != want || err != nil || other != nil {
				t.Fatalf("%s gives %q, %v with actors, and %q, %v with a mutex", move, got, other, want, err)
			}
		}
	}
}
