//go:build exercise

package lesson8

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
	"github.com/boardd/boardd/supervisor"
)

// club owns the scoreboard. The test itself sends each restore.
type club struct{}

func (club) NewActor(*supervisor.Child) actor.Actor    { return newScoreboard() }
func (club) Started(*supervisor.Child)                 {}
func (club) Exited(*supervisor.Child, supervisor.Exit) {}
func (club) GaveUp(string, supervisor.Exit)            {}
func (club) Waiting() bool                             { return false }
func (club) Paused() bool                              { return false }
func (club) Silent()                                   {}

func finish(moves ...tictactoe.Square) tictactoe.Finished {
	var game tictactoe.Game = tictactoe.Empty{}
	for _, at := range moves {
		game = game.(tictactoe.Unfinished).Move(at)
	}
	return game.(tictactoe.Finished)
}

// The test runs under a fake clock, and synctest.Wait returns once the scoreboard has done all that it can.
func TestLesson8(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Hour) // so that an actor that waits gives up
		x, o, draw := finish(0, 3, 1, 4, 2), finish(0, 3, 1, 4, 8, 5), finish(4, 0, 2, 6, 3, 5, 1, 7, 8)

		tree := supervisor.New(actors.NewSystem(), supervisor.Spec{
			Names: []string{"scoreboard"}, Owner: club{}, Dispatcher: actors.RunQueue(),
			Policy: supervisor.Policy{Budget: 3, HangTimeout: time.Second, ReplyTimeout: time.Second},
			Clock:  supervisor.SystemClock{}, Counters: new(supervisor.Counters),
		})
		tree.Start()
		defer tree.Stop()
		crash := &supervisor.Fault{Strike: func(actor.Context) { panic("on purpose") }}

		for _, step := range []struct {
			story    string
			messages []any
			want     any // a score, or "silence"
		}{
			{"the start, with no restore yet", nil, "silence"},
			{"an empty restore and two results", []any{restore{}, result{1, x}, result{2, o}}, score{0, 1, 1}},
			{"the same result again", []any{result{2, o}}, score{0, 1, 1}},
			{"an earlier result again", []any{result{1, x}}, score{0, 1, 1}},
			{"a crash, and a result before the restore", []any{crash, result{3, draw}}, "silence"},
			{"a restore, and a result that it has counted", []any{restore{[]tictactoe.Finished{x, o, draw}}, result{3, draw}}, score{1, 1, 1}},
			{"an earlier result that the restore has counted", []any{result{2, o}}, score{1, 1, 1}},
			{"one more result", []any{result{4, x}}, score{1, 2, 1}},
		} {
			reply := make(chan score, 1)
			for _, message := range append(step.messages, standings{reply}) {
				synctest.Wait()
				tree.Child(0).Deliver(message)
			}
			var got any = "silence"
			if synctest.Wait(); len(reply) > 0 {
				got = <-reply
			}
			if got != step.want {
				t.Fatalf("after %s, the standings (draws, X, O) are %v, want %v", step.story, got, step.want)
			}
		}
	})
}
