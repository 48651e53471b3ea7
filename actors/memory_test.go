package actors_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// importLong imports games of 4,000 plies, each of which takes some 2.5 MiB.
func (r *rig) importLong(games int) (ids []string) {
	reports := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse, games)}
	file := strings.Repeat("[Event \"long\"]\n\n"+strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 1000)+"*\n\n", games)
	if err := r.ImportGames(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(file)}, reports); err != nil {
		r.Fatal(err)
	}
	for range games {
		ids = append(ids, (<-reports.responses).Game.Id)
	}
	return ids
}

func TestLongGamesSleepToMakeRoomForOthers(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4")
		ids := r.importLong(3)
		for _, i := range []int{0, 1, 0, 2} {
			r.must(&boarddv1.GetGameRequest{GameId: ids[i]})
			time.Sleep(time.Second)
		}
		if got := fmt.Sprint(r.Awake("g"), r.Awake(ids[0]), r.Awake(ids[1]), r.Awake(ids[2])); got != "true true false true" {
			r.Errorf("awake: %s", got)
		}
	}, func(c *actors.Config) { c.MaxLongBytes = 5 << 20 })
}

func TestALongGameWaitsForRoomAndHoldsUpNoOther(t *testing.T) {
	bubble(t, func(r *rig) {
		ids := r.importLong(2)
		r.must(&boarddv1.GetGameRequest{GameId: ids[0]})
		r.disk.set(func() { r.disk.delay = time.Second }) // the undo keeps its game busy
		if err := r.InjectFault(r.Context(), &boarddv1.InjectFaultRequest{
			GameId: ids[0], Actor: "coordinator", Fault: boarddv1.Fault_FAULT_DROP, OnMessage: "call", Count: 40,
		}); err != nil {
			r.Fatal(err)
		}
		busy := r.background(r.Context(), &boarddv1.UndoRequest{GameId: ids[0]})
		waiting := r.background(r.Context(), &boarddv1.GetGameRequest{GameId: ids[1]})
		r.start("", "e4")
		if len(busy) != 0 || len(waiting) != 0 {
			r.Fatalf("%d busy and %d waiting calls have ended already", len(busy), len(waiting))
		}
		if first, second := <-busy, <-waiting; first != nil || second != nil || r.Awake(ids[0]) {
			r.Errorf("got %v and %v", first, second)
		}
	}, func(c *actors.Config) { c.MaxLongBytes = 1 })
}

func TestALongGameInUseKeepsNoOtherAsleepForEver(t *testing.T) {
	bubble(t, func(r *rig) {
		ids := r.importLong(3)
		ctx, leave := context.WithCancel(r.Context())
		for _, id := range ids[:2] { // each is larger than all the room
			attached := &stream[*boarddv1.AttachResponse]{responses: make(chan *boarddv1.AttachResponse, 1000)}
			go func() { _ = r.Attach(ctx, &boarddv1.AttachRequest{GameId: id}, attached) }()
			<-attached.responses
			r.must(&boarddv1.GetGameRequest{GameId: id})
		}
		_, err := r.try(&boarddv1.GetGameRequest{GameId: ids[2]})
		r.isRefusal(err, codes.ResourceExhausted, "TOO_MANY_LIVE_GAMES")
		leave()
		r.must(&boarddv1.GetGameRequest{GameId: ids[2]})
	}, func(c *actors.Config) { c.MaxLongBytes = 1 << 20 })
}

func TestImportsThatStopReadingGiveUpTheirPlacesInTime(t *testing.T) {
	bubble(t, func(r *rig) {
		request := &boarddv1.ImportGamesRequest{Pgn: []byte("1. e4 *")}
		deaf := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse)}
		for range 4 {
			go func() { _ = r.ImportGames(r.Context(), request, deaf) }()
			synctest.Wait()
		}
		r.isRefusal(r.ImportGames(r.Context(), request, deaf), codes.ResourceExhausted, "TOO_MANY_IMPORTS")
		time.Sleep(10*time.Minute + time.Second)
		r.importLong(1)
		for range 4 {
			<-deaf.responses
		}
	})
}

func TestZstdFilesAreImportedOneAtATime(t *testing.T) {
	packer, _ := zstd.NewWriter(nil)
	request := &boarddv1.ImportGamesRequest{Pgn: packer.EncodeAll([]byte("1. e4 *"), nil)}
	bubble(t, func(r *rig) {
		start := func(room int) chan *boarddv1.ImportGamesResponse {
			reports := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse, room)}
			go func() { _ = r.ImportGames(r.Context(), request, reports) }()
			synctest.Wait()
			return reports.responses
		}
		first, second := start(0), start(1)
		if r.importLong(1); len(second) != 0 {
			r.Error("the second file did not wait")
		}
		if (<-first).Existed || !(<-second).Existed {
			r.Error("the game was not made once")
		}
	})
}

// Waking puts undo and redo off, so it must still arrive where the live game did.
func TestAGameWakesAsItWasAfterAnyUndosAndRedos(t *testing.T) {
	for seed := range uint64(20) {
		bubble(t, func(r *rig) {
			random := rand.New(rand.NewPCG(seed, 0))
			r.startTimed("", time.Hour, time.Second)
			for range 60 {
				game, plies := r.game(), 1+random.Uint32N(4)
				mate := []string{"f3", "e5", "g4", "Qh4", "a3"}[min(game.Ply, 4)]
				_, _ = r.try([]proto.Message{
					move(mate), move(mate), &boarddv1.UndoRequest{GameId: "g", Plies: plies}, &boarddv1.RedoRequest{GameId: "g", Plies: plies},
					&boarddv1.RedoRequest{GameId: "g"}, &boarddv1.OfferDrawRequest{GameId: "g"}, &boarddv1.ResignRequest{GameId: "g"},
				}[random.IntN(7)])
				time.Sleep(time.Second)
				if random.IntN(8) == 0 {
					r.audit()
					live := r.game()
					r.restart()
					if woken := r.game(); !proto.Equal(live, woken) {
						r.Fatalf("seed %d: it was %v, and woke as %v", seed, live, woken)
					}
				}
			}
		})
	}
}
