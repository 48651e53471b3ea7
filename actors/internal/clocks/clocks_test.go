package clocks

import (
	"fmt"
	"testing"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/timecontrol"
	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const second = time.Second

var whiteToMove = Turn{Side: piece.White, OnClock: true}

func newClocks(t *testing.T, notation string) Clocks {
	t.Helper()
	control, err := timecontrol.Read(&boarddv1.TimeControl{Notation: notation})
	if err != nil {
		t.Fatal(err)
	}
	return New(control)
}

func at(uptime time.Duration) Instant { return Instant{time.Unix(0, 0).Add(uptime), uptime} }

// play makes White's nth move, which takes some time, and begins the next turn.
func play(c *Clocks, n uint32, takes time.Duration) {
	arrived := c.TurnBegan() + takes
	c.Play(c.TimeMove(Turn{Side: piece.White, OnClock: n > 1}, n, arrived))
	c.BeginTurn(arrived)
}

func store(c *Clocks, now Instant) *journalv1.Entry {
	entry := &journalv1.Entry{Event: &boarddv1.GameEvent{Game: &boarddv1.Game{Turn: boarddv1.Color_COLOR_WHITE}}}
	c.Store(entry, whiteToMove, now)
	return entry
}

func TestTheTimeAfterEachOfFiveMovesOfFourSeconds(t *testing.T) {
	for notation, want := range map[string]string{
		"50":            "[50s 46s 42s 38s 34s]",
		"50+3":          "[50s 49s 48s 47s 46s]",
		"50d3":          "[50s 49s 48s 47s 46s]",
		"50b3":          "[50s 49s 48s 47s 46s]",
		"50d9":          "[50s 50s 50s 50s 50s]",
		"2/20":          "[20s 36s 32s 48s 44s]",
		"2/20+1:10+2":   "[20s 27s 25s 23s 21s]",
		"2/20:2/10:5+1": "[20s 26s 22s 23s 20s]",
		"1/30":          "[30s 30s 30s 30s 30s]",
	} {
		c := newClocks(t, notation)
		for n := range uint32(5) {
			play(&c, n+1, 4*second)
		}
		got := fmt.Sprint(c.Readings())
		if got != want {
			t.Errorf("%s leaves %s, want %s", notation, got, want)
		}
	}
}

func TestWhenTheFlagFalls(t *testing.T) {
	grace := []api.Grace{{From: 10 * second, Until: 30 * second}}
	held := Turn{Side: piece.White, OnClock: true, Held: true}
	for _, test := range []struct {
		name   string
		change func(*Clocks)
		want   time.Duration
	}{
		{"the delay comes first", func(*Clocks) {}, 65},
		{"added time", func(c *Clocks) { c.Add(piece.White, 7*second) }, 72},
		{"the other side's added time", func(c *Clocks) { c.Add(piece.Black, 7*second) }, 65},
		{"a hold", func(c *Clocks) {
			c.Hold(whiteToMove, true, 10*second)
			c.Hold(held, false, 40*second)
		}, 95},
		{"refunds that overlap", func(c *Clocks) {
			c.Refund(10*second, 20*second)
			c.Refund(15*second, 25*second)
		}, 80},
		{"a refund from before the turn", func(c *Clocks) {
			c.BeginTurn(15 * second)
			c.Refund(10*second, 20*second)
		}, 85},
		{"a whole grace, in two parts", func(c *Clocks) {
			c.NoteCall(piece.White, grace, 14*second)
			c.NoteCall(piece.White, grace, 50*second)
		}, 85},
		{"a grace that the side ends by calling", func(c *Clocks) {
			c.NoteCall(piece.White, grace, 14*second)
			c.NoteBack(piece.White)
			c.NoteCall(piece.White, grace, 50*second)
		}, 69},
		{"a grace from before the game", func(c *Clocks) {
			c.Start(12*second, grace)
			c.NoteCall(piece.White, grace, 50*second)
		}, 77},
	} {
		c := newClocks(t, "60d5")
		test.change(&c)
		got := c.Flag(whiteToMove)
		if got != test.want*second {
			t.Errorf("%s: the flag falls at %v, want %v", test.name, got, test.want*second)
		}
		if c.LeftAt(whiteToMove, got-second)[piece.White] != second || c.Flag(held) != 0 {
			t.Errorf("%s: the flag and the clock disagree", test.name)
		}
	}
}

func TestAnUndoKeepsWhatTheArbiterDidButLeavesASecond(t *testing.T) {
	c := newClocks(t, "10+30")
	play(&c, 1, 0)
	play(&c, 2, 4*second)
	c.Add(piece.White, -20*second)
	c.Add(piece.Black, 5*second)
	c.Undo()
	undone := c.AtTurnStart()
	c.Redo()
	got := fmt.Sprint(undone, c.AtTurnStart())
	if got != "[1s 15s] [16s 15s]" {
		t.Errorf("an undo and a redo leave %s", got)
	}
}

func TestAStoppedClockRestartsAtItsReading(t *testing.T) {
	for stoppedAt, want := range map[time.Duration]time.Duration{2 * second: 163 * second, 20 * second: 145 * second} {
		c := newClocks(t, "60d5")
		last := store(&c, at(0))
		stop := Stop(last, nil, stoppedAt, Never, at(50*second))
		if IsStop(last) || !IsStop(stop) || Stop(stop, nil, 0, Never, at(0)) != nil {
			t.Errorf("stopped at %v, the entry is %v", stoppedAt, stop)
		}
		c.Restore(stop)
		c.Restart(whiteToMove, stop, 100*second)
		if c.Flag(whiteToMove) != want {
			t.Errorf("stopped at %v, the flag falls at %v, want %v", stoppedAt, c.Flag(whiteToMove), want)
		}
	}
}

func TestALiveGameAndItsEntryShowTheSameGrace(t *testing.T) {
	graces := []api.Grace{{From: 10 * second, Until: 30 * second}}
	c := newClocks(t, "60")
	last := store(&c, at(0))
	now := at(18 * second)
	reread, uncharged := Reread(last.Event.Game, last, graces, now)
	if uncharged != 8*second {
		t.Errorf("%v was charged to nobody, want 8s", uncharged)
	}
	for _, view := range []*boarddv1.Game{reread, c.ViewAt(last.Event.Game, whiteToMove, graces, now)} {
		got := fmt.Sprint(TimesOf(view.Clocks), view.Clocks.Delay.AsDuration(), EarliestFlag(view, now))
		if got != "[50s 1m0s] 12s 1m8s" {
			t.Errorf("the times, the delay and the earliest flag are %s", got)
		}
	}
}
