package actors_test

import (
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
