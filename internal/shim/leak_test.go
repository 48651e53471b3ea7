package shim

import (
	"errors"
	"fmt"
	"net"
	"runtime"
	"sync"
	"testing"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestGamesThatAreDeletedLeaveNothingBehind(t *testing.T) {
	if testkit.Race {
		t.Skip("the race detector keeps memory of its own; the plain run covers this")
	}
	store, err := journal.New(&journal.Memory{}, journal.Options{Changes: 100}) // a ring that is full before the heap is measured
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, listenErr); err != nil {
		t.Fatal(err)
	}
	games, server := actors.New(actors.DefaultConfig(store)), grpc.NewServer()
	Register(server, games, store, nil)
	go server.Serve(listener) //nolint:errcheck // ends with Stop
	defer server.Stop()
	conn, _ := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	defer conn.Close() //nolint:errcheck // a test's connection
	client, debug, ctx := boarddv1.NewGameServiceClient(conn), boarddv1.NewDebugServiceClient(conn), t.Context()

	life := func(id string, crash bool) error {
		_, err := client.CreateGame(ctx, &boarddv1.CreateGameRequest{GameId: id})
		watch, watchErr := client.WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: id})
		if err = errors.Join(err, watchErr); err != nil {
			return err
		}
		if _, err = watch.Recv(); crash {
			_, err = debug.InjectFault(ctx, &boarddv1.InjectFaultRequest{GameId: id, Actor: "g4", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "replace"})
		}
		for _, move := range []string{"f3", "e5", "g4", "Qh4"} {
			_, failure := client.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: id, Move: move, RequestId: move})
			err = errors.Join(err, failure)
		}
		_, failure := client.DeleteGame(ctx, &boarddv1.DeleteGameRequest{GameId: id})
		for ended := failure; ended == nil; {
			_, ended = watch.Recv()
		}
		return errors.Join(err, failure)
	}
	heapAfter := func(round string, count int) int64 {
		var workers sync.WaitGroup
		for worker := range 10 {
			workers.Go(func() {
				for n := range count / 10 {
					if err := life(fmt.Sprint(round, worker, "-", n), n%10 == 0); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		workers.Wait()
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only ages what pools hold
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}

	heapAfter("connect", 10)
	idle := goleak.IgnoreCurrent()
	// protoactor's registry is 32,768 maps, each of which grows once, on its first use.
	before := heapAfter("warm", 3000)
	count := testkit.Size(2000, 10_000)
	after := heapAfter("real", count)
	goleak.VerifyNone(t, idle)
	t.Logf("the heap went from %d KiB to %d KiB", before>>10, after>>10)
	if stats := games.Stats(); after-before > 100*int64(count) || stats.LiveGames+games.Watchers() != 0 {
		t.Errorf("the heap grew by %d bytes a game, with %+v", (after-before)/int64(count), stats)
	}
}
