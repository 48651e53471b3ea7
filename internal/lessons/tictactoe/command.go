package tictactoe

import (
	"errors"
	"fmt"
	"strings"

	"github.com/asynkron/protoactor-go/actor"
)

// Commands says what a player may type.
const Commands = "a square such as b2, undo, new, who SQUARE, or crash SQUARE"

// busy is the reply to a command for which the referee has no room. That command has no effect.
const busy = "the referee is busy: try again"

// command is what a player has typed. Its caller gets exactly one reply.
type command struct {
	text   string
	caller *actor.PID
}

// NotInfluenceReceiveTimeout keeps a stream of commands from putting off the referee's
// timeout for ever. protoactor overlooks this method in a message that is sent with
// Request, so a command names its caller and is sent with Send.
func (command) NotInfluenceReceiveTimeout() {}

type reply struct{ text string }

// task is what a command needs of the squares, once they are synced.
type task struct {
	at     Square
	body   any // of the request that is still to be made, or nil
	remark string
}

// plan returns the game as a command leaves it before any square is asked, and the task.
// What a person types has no static type, so here, at the edge, a type assertion asks what the game can do.
func plan(game Game, text string) (Game, task, error) {
	verb, argument, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(text)), " "), " ")
	switch {
	case verb == "new" && argument == "":
		return Empty{}, task{}, nil
	case verb == "undo" && argument == "":
		if begun, ok := game.(Begun); ok {
			return begun.Undo(), task{}, nil
		}
		return game, task{}, errors.New("there is no move to undo")
	case verb == "who":
		at, err := ParseSquare(argument)
		return game, task{at: at, body: whatAmI{}}, err
	case verb == "crash":
		at, err := ParseSquare(argument)
		return game, task{at: at, body: crash{}}, err
	}
	at, err := ParseSquare(verb)
	if err != nil || argument != "" {
		return game, task{}, fmt.Errorf("%.20q is no command: type %s", text, Commands)
	}
	if unfinished, ok := game.(Unfinished); ok {
		return game, task{at: at, body: claim{unfinished.WhoseTurn()}}, nil
	}
	return game, task{}, errors.New("the game is over")
}
