package tictactoe

import (
	"fmt"

	"github.com/boardd/boardd/actors/workbench"
)

// This file has what the actors add to a trace. The game works without it.

// Ignores makes a square a [workbench.Ignorer].
func (s *square) Ignores(message any) string {
	m, ok := message.(request)
	switch {
	case !ok:
		return ""
	case s.isLate(m):
		return fmt.Sprintf("its stamp, %d, is not higher than %d, which the square has already seen", m.stamp, s.stamp)
	case !s.synced && m.body == whatAmI{}:
		return "the square is new, and the referee has not synced it yet"
	default:
		return ""
	}
}

// Ignores makes the referee a [workbench.Ignorer].
func (r *referee) Ignores(message any) string {
	m, ok := message.(answer)
	switch {
	case !ok || r.awaits(m):
		return ""
	case r.open == nil:
		return "the referee is not waiting for any answer"
	default:
		return fmt.Sprintf("its stamp is %d, but the referee now waits for an answer with the stamp %d", m.stamp, r.stamp)
	}
}

// Present makes the referee a [workbench.Presenter].
func (r *referee) Present() ([]workbench.Field, any) {
	waitsFor := "a command"
	if r.open != nil {
		waitsFor = r.asked.String()
	}
	return []workbench.Field{
		{Name: "game", Value: Status(r.game)},
		{Name: "marks", Fields: marksOf(r.game.Board())},
		{Name: "believes", Fields: marksOf(r.belief)},
		{Name: "stamp", Value: fmt.Sprint(r.stamp)},
		{Name: "waits for", Value: waitsFor},
		{Name: "commands in its queue", Value: fmt.Sprint(len(r.waiting))},
	}, nil
}

func marksOf(board Board) (marks []workbench.Field) {
	for at, mark := range board {
		text := "unknown"
		if mark != unknown {
			text = mark.String()
		}
		marks = append(marks, workbench.Field{Name: names[at], Value: text})
	}
	return marks
}
