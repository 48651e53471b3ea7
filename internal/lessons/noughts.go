package lessons

import (
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// TicTacToe is a game of tic-tac-toe, as the commands so far. The zero value is a new one.
type TicTacToe struct {
	past  []string
	marks string
}

// Say gives a command. It returns the messages to and from the squares that this
// caused, and the reply for the player, which may be a refusal.
func (g *TicTacToe) Say(command string) (seen []*boarddv1.Message, reply string, err error) {
	trace, err := workbench.Play(tictactoe.Program(g.past, []string{command}), workbench.InOrder)
	if err != nil {
		return nil, "", err
	}
	for _, step := range trace.Steps {
		for _, m := range step.Seen {
			if m.Receiver == tictactoe.Client {
				reply = m.Detail
			} else if m.Sender != tictactoe.Client {
				seen = append(seen, wire(m))
			}
		}
	}
	g.past, g.marks = append(g.past, command), trace.Last().Picture
	return seen, reply, nil
}

// Picture draws what the squares hold.
func (g *TicTacToe) Picture() string { return tictactoe.Draw(g.marks) }

func (r *Run) playTicTacToe() error {
	var game TicTacToe
	for _, command := range r.Commands {
		seen, reply, err := game.Say(command)
		if err != nil {
			return err
		}
		r.entries = append(r.entries, Entry{Note: "You type: " + command})
		for _, m := range seen {
			r.entries = append(r.entries, Entry{Message: m})
		}
		r.verdict = reply
	}
	r.picture = game.Picture()
	return nil
}
