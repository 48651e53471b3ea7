package plain_test

import (
	"fmt"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// This plays the shortest mate. Just before the last move, the square that holds Black's queen crashes.
func Example() {
	system := actor.NewActorSystem()
	pid := system.Root.Spawn(plain.Props(game.New(board.StartPosition(), board.Rules{})))
	defer system.Root.Stop(pid)

	play := func(move string) {
		result, err := plain.Call(system.Root, pid, coordinator.MakeMove{Move: move})
		if err != nil {
			fmt.Println(move, "is refused:", err)
			return
		}
		entry := result.(*coordinator.Entry)
		fmt.Println(entry.Game.LastAction().SAN, "is version", entry.Version)
	}
	play("f3")
	play("e5")
	play("g4")

	// A square crashes on any message that it does not know. A child's name follows that of its parent.
	system.Root.Send(system.NewLocalPID(pid.Id+"/d8"), "nonsense")
	play("Qh4")
	play("a3")

	// The queen has kept her history, though the actor that first held her is gone.
	result, _ := plain.Call(system.Root, pid, coordinator.WhatAmI{Square: piece.H4})
	h4 := result.(*actorv1.IAm)
	fmt.Println("h4 holds a", piece.Piece(h4.Piece), "from", piece.Square(h4.History.From))

	// Output:
	// f3 is version 2
	// e5 is version 3
	// g4 is version 4
	// Qh4# is version 5
	// a3 is refused: the game is over: Black wins by checkmate
	// h4 holds a black queen from d8
}
