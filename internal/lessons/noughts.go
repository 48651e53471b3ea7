package lessons

import (
	"context"
	"strings"
	"sync"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// TicTacToe is a game of tic-tac-toe whose messages are overheard.
type TicTacToe struct {
	*tictactoe.Console
	table  *tictactoe.Table
	system *actor.ActorSystem

	mu   sync.Mutex
	seen []*boarddv1.Message
}

// NewTicTacToe starts nine actors, which last until Close.
func NewTicTacToe(ctx context.Context) (game *TicTacToe, err error) {
	post := &delivery.Post{}
	game = &TicTacToe{system: actors.NewSystem()}
	game.table = tictactoe.NewTable(game.system, actors.RunQueue(), post)
	if game.Console, err = tictactoe.NewConsole(ctx, game.table); err != nil {
		game.Close()
		return nil, err
	}
	post.Observe(func(letter delivery.Letter, _ delivery.Fate) {
		game.mu.Lock()
		defer game.mu.Unlock()
		game.seen = append(game.seen, tictactoe.Describe(letter))
	})
	return game, nil
}

// Close stops the actors.
func (g *TicTacToe) Close() {
	g.table.Close()
	g.system.Shutdown()
}

// Say gives a command. It returns the messages that this caused, and the reply
// for the player, which may be a refusal.
func (g *TicTacToe) Say(ctx context.Context, command string) (seen []*boarddv1.Message, reply string) {
	reply, err := g.Do(ctx, command)
	if err != nil {
		reply = err.Error()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	seen, g.seen = g.seen, nil
	return seen, strings.TrimPrefix(reply+"; "+g.Status(), "; ")
}

func (r *Run) playTicTacToe(ctx context.Context) error {
	game, err := NewTicTacToe(ctx)
	if err != nil {
		return err
	}
	defer game.Close()
	r.Verdict = game.Status()
	for _, command := range r.Commands {
		step := Step{Action: actionCall, Note: "You type: " + command}
		step.Seen, r.Verdict = game.Say(ctx, command)
		for _, mark := range game.Board() {
			step.Placement += string(".XO"[mark])
		}
		r.Steps = append(r.Steps, step)
	}
	r.picture = game.Board().String()
	return ctx.Err()
}
