package tictactoe

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Commands says what a [Console] takes.
const Commands = "a square such as b2, undo, new, who SQUARE, or crash SQUARE"

// Console plays typed commands. What a person types has no static type, so here,
// at the edge, a type assertion asks what the game can do.
type Console struct {
	table *Table
	game  Game
}

// NewConsole begins a game on a table.
func NewConsole(ctx context.Context, table *Table) (*Console, error) {
	game, err := table.NewGame(ctx)
	return &Console{table, game}, err
}

// Board returns the present marks.
func (c *Console) Board() Board { return c.game.Board() }

// Status says whose turn it is, or who won.
func (c *Console) Status() string {
	over, finished := c.game.(Finished)
	switch {
	case !finished:
		return fmt.Sprintf("%v to move", c.game.(Unfinished).WhoseTurn())
	case over.WhoWon() == Nobody:
		return "a draw"
	default:
		return fmt.Sprintf("%v has won", over.WhoWon())
	}
}

// Do carries out one of the [Commands], and returns what there is to say beyond the status.
func (c *Console) Do(ctx context.Context, command string) (string, error) {
	verb, argument, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(command)), " "), " ")
	switch {
	case verb == "new" && argument == "":
		return "", c.become(c.table.NewGame(ctx))
	case verb == "undo" && argument == "":
		if game, ok := c.game.(Begun); ok {
			return "", c.become(game.Undo(ctx))
		}
		return "", errors.New("there is no move to undo")
	case verb == "who" || verb == "crash":
		at, err := ParseSquare(argument)
		if err != nil {
			return "", err
		}
		if verb == "crash" {
			return fmt.Sprintf("%v has crashed, and is replaced", at), c.table.Crash(ctx, at)
		}
		mark, err := c.game.PlayerAt(ctx, at)
		return fmt.Sprintf("%v is on %v", mark, at), err
	}
	at, err := ParseSquare(verb)
	if err != nil || argument != "" {
		return "", fmt.Errorf("%.20q is no command: type %s", command, Commands)
	}
	if game, ok := c.game.(Unfinished); ok {
		return "", c.become(game.Move(ctx, at))
	}
	return "", errors.New("the game is over")
}

func (c *Console) become(game Game, err error) error {
	if err == nil {
		c.game = game
	}
	return err
}
