package coordinator_test

import (
	"fmt"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/square"
)

// A game needs no actors at all. Here it is 65 values, a list of letters, and a loop that calls Step.
func Example() {
	var squares [64]square.State
	for at := range game.AllSquares.Squares() {
		squares[at] = square.New(at)
	}
	state := coordinator.New(coordinator.Config{Incarnation: 1, MaxAttempts: 3})
	first := &coordinator.Entry{Version: 1, Game: *game.New(board.StartPosition(), board.Rules{})}

	letters := []square.Letter{{To: coordinator.Self, Message: &coordinator.Call{ID: 1, Request: coordinator.MakeMove{Move: "e4"}}}}
	answer := func(message any) { letters = append(letters, square.Letter{To: coordinator.Self, Message: message}) }
	for len(letters) > 0 {
		letter, before := letters[0], state.Phase()
		letters = letters[1:]
		switch {
		case letter.To < coordinator.Self:
			squares[letter.To], letters, _ = squares[letter.To].Step(letter.Message, letters)
		case letter.To == coordinator.Self:
			state, letters, _ = state.Step(letter.Message, letters)
		}
		switch m := letter.Message.(type) {
		case *coordinator.Open:
			answer(&coordinator.Opened{Exchange: m.Exchange, Last: first})
		case *coordinator.Append:
			answer(&coordinator.Appended{Exchange: m.Exchange})
		case *coordinator.Reply:
			fmt.Println(m.Result.(*coordinator.Entry).Game.Mirror().Placement())
		}
		if state.Phase() != before {
			fmt.Println(state.Phase())
		}
	}
	// Output:
	// loading
	// seating
	// testing
	// moving
	// appending
	// idle
	// rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR
}
