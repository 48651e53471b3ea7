package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"log/slog"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/cockroachdb/pebble/v2/vfs"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/bench"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// crowd is games in this process, each awake and with a script to follow.
type crowd struct {
	*actors.Games
	store   *journal.Store
	players []*player
}

type player struct {
	id    string
	moves []string
	ply   int
}

func newCrowd(games int, dispatcher func() actor.Dispatcher, script func(game int) []string) *crowd {
	disk := must(journal.OpenPebble(vfs.NewMem(), "data", slog.New(slog.DiscardHandler)))
	c := &crowd{store: must(journal.New(disk, journal.Options{}))}
	config := actors.DefaultConfig(journal.Discard{Store: c.store})
	config.Dispatcher, config.MaxLongBytes = dispatcher, math.MaxInt // a game that slept would lose its moves
	c.Games = actors.New(config)
	for game := range games {
		c.players = append(c.players, &player{id: strconv.Itoa(game), moves: script(game)})
	}
	c.each(1, func(p *player) proto.Message { return &boarddv1.CreateGameRequest{GameId: p.id, PlayOn: true} })
	c.each(1, func(p *player) proto.Message { return &boarddv1.GetGameRequest{GameId: p.id} })
	return c
}

func (c *crowd) close() {
	check(c.Close(context.Background()))
	check(c.store.Close())
}

// each makes so many calls to every game, with up to 64 under way at any time.
// A caller goes round its share of the games, so no game is called twice running
// unless it has a caller to itself.
func (c *crowd) each(calls int, request func(*player) proto.Message) {
	var working sync.WaitGroup
	var failure atomic.Pointer[error]

	for share := range slices.Chunk(c.players, (len(c.players)+callers-1)/callers) {
		made := 0
		var next func(proto.Message, error)
		next = func(_ proto.Message, err error) {
			if err != nil { // a panic here would only crash the coordinator
				failure.Store(&err)
			}
			if err != nil || made == calls*len(share) {
				working.Done()
				return
			}
			made++
			c.Submit(context.Background(), request(share[(made-1)%len(share)]), next)
		}
		working.Add(1)
		next(nil, nil)
	}
	working.Wait()
	if stats := c.Stats(); failure.Load() != nil || stats.Restarts+stats.Timeouts > 0 {
		log.Panicf("%v, with %+v", *cmp.Or(failure.Load(), new(error)), stats)
	}
}

// play returns the microseconds per move that so many plies in every game take.
func (c *crowd) play(plies int) float64 {
	began := time.Now()
	c.each(plies, func(p *player) proto.Message {
		p.ply++
		return carefulMove(p.id, p.moves, p.ply-1)
	})
	return time.Since(began).Seconds() * 1e6 / float64(plies*len(c.players))
}

// carefulMove has a request id and an expected version.
func carefulMove(id string, moves []string, ply int) *boarddv1.MakeMoveRequest {
	return &boarddv1.MakeMoveRequest{GameId: id, Move: moves[ply], RequestId: strconv.Itoa(ply), ExpectedVersion: new(uint64(ply + 1))}
}

func realMove(game, ply int) *boarddv1.MakeMoveRequest {
	return carefulMove(strconv.Itoa(game), realGame(game), ply)
}

const realPlies = 60

// realGame returns the moves of a tournament game that is long enough.
func realGame(n int) []string {
	for ; len(scripts[n%len(scripts)].Moves) < realPlies; n++ {
	}
	return scripts[n%len(scripts)].Moves
}

func moveTime(games int, dispatcher func() actor.Dispatcher, plies int) func() float64 {
	return func() float64 {
		c := newCrowd(games, dispatcher, realGame)
		defer c.close()
		runtime.GC()
		return c.play(plies)
	}
}

// mirrorTime is the rules' share of a move: reading it, playing it, and writing its SAN and FEN.
func mirrorTime() float64 {
	began := time.Now()
	var working sync.WaitGroup
	for share := range runtime.GOMAXPROCS(0) {
		working.Go(func() {
			for n := share; n < 4000; n += runtime.GOMAXPROCS(0) {
				game := board.GameFrom(board.StartPosition(), board.Rules{PlayOn: true})
				for _, text := range realGame(n)[:realPlies] {
					m := must(game.Position().ParseMove(text))
					_ = game.Position().SAN(m)
					game, _, _ = game.(board.Unfinished).Play(m)
					_ = game.Position().FEN()
				}
			}
		})
	}
	working.Wait()
	return time.Since(began).Seconds() * 1e6 / (4000 * realPlies)
}

func measureDispatchers() {
	times := sample(moveTime(1000, actors.RunQueues(), realPlies), moveTime(1000, actors.Goroutines, realPlies), mirrorTime)
	perSecond := func(times series) (rates series) {
		for _, micros := range times {
			rates = append(rates, 1000/micros)
		}
		return rates
	}
	row("a move through the squares, in process, no disk, 1,000 games at once", "%.0f k moves/s", perSecond(times[0]), "the stock dispatcher", perSecond(times[1]))
	row("the same", "%.2f µs", times[0], "the mirror alone", times[2])
}

func measureLength() {
	var endless [][]string
	for seed := uint64(0); len(endless) < 10; seed++ {
		if script := bench.Seeded(seed, 2020); len(script.Moves) == 2020 {
			endless = append(endless, script.Moves)
		}
	}
	var early series
	late := sample(func() float64 {
		c := newCrowd(1000, actors.RunQueues(), func(game int) []string { return endless[game%len(endless)] })
		defer c.close()
		c.play(10)
		runtime.GC()
		early = append(early, c.play(20))
		c.play(1960)
		runtime.GC()
		return c.play(20)
	})[0]
	row("a move at ply 2,000", "%.2f µs", late, "at ply 20", early)
}

func liveHeap() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / 1024
}

func measureMemory() {
	const games = 10_000
	before, system := liveHeap(), actors.NewSystem()
	idle := actor.PropsFromFunc(func(actor.Context) {}, actor.WithMailbox(actor.UnboundedLockfree()), actor.WithDispatcher(actor.NewSynchronizedDispatcher(300)))
	for range games {
		system.Root.Spawn(idle.Clone(actor.WithOnInit(func(ctx actor.Context) {
			for range 65 {
				ctx.Spawn(idle)
			}
		})))
	}
	bare := series{(liveHeap() - before) / games}
	runtime.KeepAlive(system)

	before = liveHeap()
	c := newCrowd(games, actors.RunQueues(), realGame)
	defer c.close()
	c.play(2)
	row("heap per live game", "%.1f KiB", series{(liveHeap() - before) / games}, "65 bare actors", bare)
	c.play(realPlies - 2)
	row("the same after 60 plies", "%.1f KiB", series{(liveHeap() - before) / games}, "65 bare actors", bare)
}

func measureCrowd() {
	const plies = 10
	debug.FreeOSMemory()
	check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // Linux then forgets the peak
	few := sample(moveTime(1000, actors.RunQueues(), realPlies))[0]
	c := newCrowd(50_000, actors.RunQueues(), realGame)
	many := sample(func() float64 { return c.play(min(plies, realPlies / *rounds)) })[0]
	row(fmt.Sprintf("a move with 50,000 games live, in %.1f GiB resident", peakResident(os.Getpid())/(1<<20)), "%.2f µs", many, "with 1,000 live", few)
}
