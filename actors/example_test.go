package actors_test

import (
	"context"
	"fmt"
	"log"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func Example() {
	ctx := context.Background()
	store, err := journal.New(&journal.Memory{}, journal.Options{}) // or any other [actors.Journal]
	if err != nil {
		log.Fatal(err)
	}
	games := actors.New(actors.DefaultConfig(store))

	if _, err := actors.Call[*boarddv1.CreateGameResponse](ctx, games, &boarddv1.CreateGameRequest{GameId: "g"}); err != nil {
		log.Fatal(err)
	}
	moved, err := actors.Call[*boarddv1.MakeMoveResponse](ctx, games, &boarddv1.MakeMoveRequest{GameId: "g", Move: "Nf3", Trace: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range moved.Messages[:6] {
		fmt.Println(m.Sender, "->", m.Receiver, m.Name)
	}
	fmt.Println(games.Close(ctx), store.Close())
	// Output:
	// coordinator -> g1 testmove
	// g1 -> coordinator yes
	// coordinator -> g1 moveto
	// g1 -> f3 what_am_i
	// f3 -> g1 i_am
	// g1 -> f3 replace
	// <nil> <nil>
}
