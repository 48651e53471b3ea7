package tictactoe

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// atTable runs a test on a new game, under a fake clock.
func atTable(t *testing.T, dispatcher func() actor.Dispatcher, test func(*testing.T, *Console)) {
	synctest.Test(t, func(t *testing.T) {
		table := NewTable(actors.NewSystem(), dispatcher(), &delivery.Post{After: func(d time.Duration, f func()) { time.AfterFunc(d, f) }})
		defer time.Sleep(time.Hour) // for what is delayed to arrive
		defer table.Close()
		console, err := NewConsole(t.Context(), table)
		if err != nil {
			t.Fatal(err)
		}
		test(t, console)
	})
}

// held asks the actors for their marks, and does not seat them first.
func held(t *testing.T, table *Table) (board Board) {
	for at := range Square(squares) {
		a, err := table.exchange(t.Context(), at, whatAmI{})
		if err != nil {
			t.Fatal(err)
		}
		board[at] = a.mark
	}
	return board
}

// walk plays every way to go on from a game, and counts the games by their winners.
func walk(t *testing.T, table *Table, game Unfinished, wins *[3]int) {
	for at, mark := range game.Board() {
		if mark != Nobody {
			continue
		}
		next, err := game.Move(t.Context(), Square(at))
		switch next := next.(type) {
		case InPlay:
			walk(t, table, next, wins)
		case Finished:
			wins[next.WhoWon()]++
			if board := held(t, table); board != next.Board() {
				t.Fatalf("the squares hold\n%v\nin the game\n%v", board, next.Board())
			}
		default:
			t.Fatal(err)
		}
		if back, err := next.Undo(t.Context()); err != nil || back.Board() != game.Board() || back.WhoseTurn() != game.WhoseTurn() {
			t.Fatalf("undoing %v gives %v, %v", Square(at), back, err)
		}
	}
}

func TestAll255168GamesThroughTheActors(t *testing.T) {
	inline := func() actor.Dispatcher { return dispatch.NewRunQueue(func(f func()) { f() }) }
	atTable(t, inline, func(t *testing.T, c *Console) {
		want := [3]int{Nobody: 46_080, X: 131_184, O: 77_904}
		if testkit.Race {
			say(t, c, "b2, a1")
			want = [3]int{Nobody: 576, X: 1830, O: 792}
		}
		var wins [3]int
		if walk(t, c.table, c.game.(Unfinished), &wins); wins != want {
			t.Errorf("draws, wins of X and wins of O: got %v, want %v", wins, want)
		}
	})
}

func TestAStateHasOnlyTheMethodsThatMakeSense(t *testing.T) {
	for game, want := range map[Game][3]bool{Empty{}: {true, false, false}, InPlay{}: {true, true, false}, Finished{}: {false, true, true}} {
		_, moves := game.(interface {
			Move(context.Context, Square) (Begun, error)
		})
		_, undoes := game.(Begun)
		_, hasWinner := game.(interface{ WhoWon() Mark })
		if got := [3]bool{moves, undoes, hasWinner}; got != want {
			t.Errorf("%T has Move, Undo, WhoWon: %v, want %v", game, got, want)
		}
	}
}

// say gives some commands, and returns what the console says to the last.
func say(t *testing.T, c *Console, commands string) (last string) {
	for command := range strings.SplitSeq(commands, ", ") {
		said, err := c.Do(t.Context(), command)
		if last = said; err != nil {
			last = err.Error()
		}
	}
	return strings.TrimPrefix(last+"; "+c.Status(), "; ")
}

func TestCommands(t *testing.T) {
	const won = "a1, a2, b1, b2, c1"
	for commands, want := range map[string]string{
		" B2 ":                                 "O to move",
		"b2, b2":                               "b2 is taken by X; O to move",
		"b2, crash b2, b2":                     "b2 is taken by X; O to move",
		"b2, a1, who  a1":                      "O is on a1; X to move",
		"b2, undo, who b2":                     "nobody is on b2; X to move",
		"b2, undo, undo":                       "there is no move to undo; X to move",
		won:                                    "X has won",
		won + ", c3":                           "the game is over; X has won",
		won + ", undo, c3, c2":                 "O has won",
		won + ", new, a2":                      "O to move",
		"b2, a1, c1, a3, a2, c2, b1, b3, c3":   "a draw",
		"crash d4":                             `"d4" is not a square: they are a1 to c3; X to move`,
		"b2 a1":                                `"b2 a1" is no command: type ` + Commands + "; X to move",
		strings.Repeat("crash a1, ", 9) + "a1": "O to move",
	} {
		atTable(t, actors.RunQueue, func(t *testing.T, c *Console) {
			if got := say(t, c, commands); got != want {
				t.Errorf("%s: got %q, want %q", commands, got, want)
			}
		})
	}
}

func TestAnEarlierGameCanBePlayedOn(t *testing.T) {
	atTable(t, actors.RunQueue, func(t *testing.T, c *Console) {
		empty := c.game.(Empty)
		say(t, c, "a1, b2")
		if _, err := empty.Move(t.Context(), 4); err != nil || held(t, c.table) != (Board{4: X}) {
			t.Errorf("%v; the squares hold\n%v", err, held(t, c.table))
		}
		if _, err := empty.Move(t.Context(), squares); err == nil {
			t.Error("a tenth square takes a move")
		}
	})
}

// strike has a fault befall the letters that hit chooses by their number, from 1.
func strike(table *Table, fault boarddv1.Fault, hit func(n int32) bool) {
	var count atomic.Int32
	table.post.Intercept(func(letter delivery.Letter) delivery.Fate {
		needsActor := fault <= boarddv1.Fault_FAULT_STOP
		if !hit(count.Add(1)) || (needsActor && letter.To == refereeAddress) {
			return delivery.Fate{}
		}
		return actors.FaultFate(table.tree.Context(), supervisor.SystemClock{}, fault, time.Minute, letter.Message)
	})
}

func TestEachFaultAtEachMessage(t *testing.T) {
	const commands, messages = "b2, a1, undo, c3", 8
	for name, dispatcher := range map[string]func() actor.Dispatcher{"run queue": actors.RunQueue, "goroutines": actors.Goroutines} {
		for fault := boarddv1.Fault_FAULT_CRASH; fault <= boarddv1.Fault_FAULT_REPEAT; fault++ {
			for victim := range int32(messages) {
				t.Run(fmt.Sprint(name, " ", fault, " ", victim), func(t *testing.T) {
					atTable(t, dispatcher, func(t *testing.T, c *Console) {
						strike(c.table, fault, func(n int32) bool { return n == victim+1 })
						status := say(t, c, commands)
						time.Sleep(2 * time.Minute) // whatever is late arrives
						if board := held(t, c.table); status != "X to move" || board != (Board{4: X, 8: O}) || board != c.Board() {
							t.Errorf("%s, and the squares hold\n%v", status, board)
						}
					})
				})
			}
		}
	}
}

func TestACallEndsWhenNothingHelps(t *testing.T) {
	for fault, want := range map[boarddv1.Fault]error{boarddv1.Fault_FAULT_DROP: errSetback, boarddv1.Fault_FAULT_CRASH: errClosed} {
		atTable(t, actors.RunQueue, func(t *testing.T, c *Console) {
			strike(c.table, fault, func(int32) bool { return true })
			if _, err := c.Do(t.Context(), "b2"); !errors.Is(err, want) || c.Board() != (Board{}) {
				t.Errorf("%v: got %v, want %v", fault, err, want)
			}
		})
	}
}
