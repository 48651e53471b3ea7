package tictactoe

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

// table has the same actors off the workbench, where a send returns once all is done.
type table struct {
	*testing.T
	referee referee
	squares [squares]square
	say     func(text string)
}

func newTable(t *testing.T) *table {
	root, at := actors.NewSystem().Root, &table{T: t}
	spawn := func(a actor.Actor) *actor.PID {
		return root.Spawn(actor.PropsFromProducer(func() actor.Actor { return a }, actor.WithDispatcher(actor.NewSynchronizedDispatcher(1<<30))))
	}
	for i := range at.squares {
		at.referee.squares[i] = spawn(&at.squares[i])
	}
	pid := spawn(&at.referee)
	caller := root.Spawn(actor.PropsFromFunc(func(actor.Context) {}, actor.WithDispatcher(actor.NewSynchronizedDispatcher(1<<30))))
	at.say = func(text string) { root.Send(pid, command{text, caller}) }
	return at
}

// walk plays every way to go on, and counts the games by their winners.
func (t *table) walk(wins *[3]int) {
	before := t.referee.game
	for at, mark := range t.squares {
		if mark.mark != Nobody {
			continue
		}
		t.say(names[at])
		if over, finished := t.referee.game.(Finished); finished {
			wins[over.WhoWon()]++
		} else {
			t.walk(wins)
		}
		for at, want := range t.referee.game.Board() {
			if t.squares[at].mark != want {
				t.Fatalf("%v holds %v in the game %v", Square(at), t.squares[at].mark, t.referee.game.Board())
			}
		}
		if t.say("undo"); t.referee.game != before {
			t.Fatalf("undoing %v gives %v, not %v", Square(at), t.referee.game, before)
		}
	}
}

func TestAll255168GamesThroughTheActors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // so that no timeout comes
		at, want := newTable(t), [3]int{Nobody: 46_080, X: 131_184, O: 77_904}
		if testkit.Race {
			at.say("b2")
			at.say("a1")
			want = [3]int{Nobody: 576, X: 1830, O: 792}
		}
		var wins [3]int
		if at.walk(&wins); wins != want {
			t.Errorf("draws, wins of X and wins of O: got %v, want %v", wins, want)
		}
	})
}

func TestAStateHasOnlyTheMethodsThatMakeSense(t *testing.T) {
	for game, want := range map[Game][3]bool{Empty{}: {true, false, false}, InPlay{}: {true, true, false}, Finished{}: {false, true, true}} {
		_, moves := game.(Unfinished)
		_, undoes := game.(Begun)
		_, hasWinner := game.(interface{ WhoWon() Mark })
		if got := [3]bool{moves, undoes, hasWinner}; got != want {
			t.Errorf("%T has Move, Undo, WhoWon: %v, want %v", game, got, want)
		}
	}
}

func TestCommands(t *testing.T) {
	const won = "a1, a2, b1, b2, c1"
	for commands, want := range map[string]string{
		" B2 ":                                 "O to move",
		"b2, b2":                               "b2 is taken by X; O to move",
		"b2, crash b2":                         "b2 has crashed, and is replaced; O to move",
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
		all := strings.Split(commands, ", ")
		for _, past := range []int{0, len(all) - 1} {
			trace, err := workbench.Play(Program(all[:past], all[past:]), workbench.InOrder)
			if err != nil || trace.Broken() != nil || trace.Last().Seen[0].Detail != want {
				t.Errorf("%s: want %q, got %v\n%v", commands, want, err, trace)
			}
		}
	}
}

func TestEveryOrderingWithAFault(t *testing.T) {
	game := Program(nil, []string{"b2", "a1", "undo"})
	workbench.Check(t, func(b *workbench.Bench) {
		game(b)
		b.AtRest("X has b2, and no more", func() error {
			if got := b.Actor("referee").(*referee).game; got != (Empty{}).Move(4) {
				return fmt.Errorf("the game is %v", got.Board())
			}
			return nil
		})
	}, workbench.Options{Faults: 1})
}

// callers is a game to which each of some actors sends one command, all at once.
func callers(commands ...string) workbench.Program {
	return func(b *workbench.Bench) {
		Program(nil, nil)(b)
		name := func(i int) string { return fmt.Sprint("caller", i) }
		for i, text := range commands {
			b.Spawn(name(i), func() actor.Actor { return &client{Left: []string{text}, referee: b.PID("referee")} })
		}
		// A caller does not send its command again, so no fault may lose or repeat one.
		b.Shield(func(l workbench.Letter) workbench.Fault {
			if strings.HasPrefix(l.From, "caller") || l.From == "supervisor" {
				return workbench.Drop | workbench.Repeat | workbench.Reorder
			}
			return 0
		})
		b.AtRest("Every caller has one reply", func() error {
			for i := range commands {
				if owed := b.Actor(name(i)).(*client).Open; owed != 0 {
					return fmt.Errorf("%s is owed %d replies", name(i), owed)
				}
			}
			return nil
		})
	}
}

func TestTwoCommandsAtOnceAreBothCarriedOut(t *testing.T) {
	workbench.Check(t, func(b *workbench.Bench) {
		callers("a1", "b1")(b)
		b.AtRest("Both squares are taken", func() error {
			if got := b.Actor("referee").(*referee).game.Board().String(); got != "XO......." && got != "OX......." {
				return fmt.Errorf("the game is %v", got)
			}
			return nil
		})
	}, workbench.Options{Faults: 1})
}

// recorder keeps the replies that it is sent.
type recorder struct{ replies []string }

func (r *recorder) Receive(ctx actor.Context) {
	if m, ok := ctx.Message().(reply); ok {
		r.replies = append(r.replies, m.text)
	}
}

func TestCommandsWaitInOrderAndOnePastTheLimitIsRefusedAtOnce(t *testing.T) {
	var got []string
	_, err := workbench.Play(func(b *workbench.Bench) {
		Program(nil, nil)(b)
		caller := b.Spawn("caller", func() actor.Actor { return &recorder{} })
		for _, text := range []string{"a1", "a1", "undo", "undo", "b2", "c3"} {
			b.Send(b.PID("referee"), command{text, caller})
		}
		b.AtRest("look", func() error {
			got = slices.Clone(b.Actor("caller").(*recorder).replies)
			return nil
		})
	}, workbench.InOrder)
	want := []string{busy, "O to move", "a1 is taken by X; O to move", "X to move", "there is no move to undo; X to move", "O to move"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}

func TestAStreamOfCommandsDoesNotPutOffTheTimeout(t *testing.T) {
	if testkit.Race {
		t.Skip("protoactor has a race of its own when a receive timeout fires")
	}
	synctest.Test(t, func(t *testing.T) {
		root, ref := actors.NewSystem().Root, &referee{}
		silent := root.Spawn(actor.PropsFromFunc(func(actor.Context) {}))
		for at := range ref.squares {
			ref.squares[at] = silent
		}
		pid := root.Spawn(actor.PropsFromProducer(func() actor.Actor { return ref }))
		for range 25 {
			root.Send(pid, command{"b2", silent})
			time.Sleep(replyTimeout / 10)
		}
		if err := root.StopFuture(pid).Wait(); err != nil {
			t.Fatal(err)
		}
		// The referee asks as it starts, for the first command, and after each of two timeouts.
		if ref.stamp != 4 {
			t.Errorf("the referee has asked %d times", ref.stamp)
		}
	})
}
