package actors_test

import (
	"fmt"
	"testing"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// BenchmarkMove is the actors' own cost: one game on one goroutine, with no disk.
func BenchmarkMove(b *testing.B) {
	inline := func(f func()) { f() }
	store, _ := journal.New(&journal.Memory{}, journal.Options{Go: inline})
	config := actors.DefaultConfig(journal.Discard{Store: store})
	config.MaxVersion, config.MaxRecorded = 1<<30, 0
	config.Dispatcher = func() actor.Dispatcher { return dispatch.NewRunQueue(inline) }
	games := actors.New(config)
	done := func(_ proto.Message, err error) {
		if err != nil {
			b.Error(err)
		}
	}
	games.Submit(b.Context(), &boarddv1.CreateGameRequest{GameId: "g", PlayOn: true}, done)
	moves := []proto.Message{move("Nf3"), move("Nf6"), move("Ng1"), move("Ng8")}
	b.ReportAllocs()
	for ply := 0; b.Loop(); ply++ {
		games.Submit(b.Context(), moves[ply%4], done)
	}
}

// BenchmarkWake wakes a game of 1,000 plies after 4,000 undos and redos. How far those went should not matter.
func BenchmarkWake(b *testing.B) {
	for _, plies := range []uint32{1, 1000} {
		b.Run(fmt.Sprint("plies=", plies), func(b *testing.B) {
			store, _ := journal.New(&journal.Memory{}, journal.Options{})
			games := actors.New(actors.DefaultConfig(store))
			call := func(request proto.Message) {
				if _, err := actors.Call[proto.Message](b.Context(), games, request); err != nil {
					b.Fatal(err)
				}
			}
			call(&boarddv1.CreateGameRequest{GameId: "g", PlayOn: true})
			for ply := range 1000 {
				call(move([]string{"Nf3", "Nf6", "Ng1", "Ng8"}[ply%4]))
			}
			for range 2000 {
				call(&boarddv1.UndoRequest{GameId: "g", Plies: plies})
				call(&boarddv1.RedoRequest{GameId: "g", Plies: plies})
			}
			for b.Loop() {
				games.Release("g")
				call(&boarddv1.GetGameRequest{GameId: "g"})
			}
		})
	}
}
