package actors_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	deliverIt = boarddv1.StepAction_STEP_ACTION_DELIVER
	dropIt    = boarddv1.StepAction_STEP_ACTION_DROP
	delayIt   = boarddv1.StepAction_STEP_ACTION_DELAY
	repeatIt  = boarddv1.StepAction_STEP_ACTION_REPEAT
)

// pastTimeouts is longer than any timeout of the actors, and than any delay in these tests.
const pastTimeouts = 5 * time.Second

// pausedAt makes a move in a paused game, and delivers messages until a given one is next.
func (r *rig) pausedAt(text, next string) (d *debugger, moved <-chan error) {
	r.Helper()
	d = r.attach(10_000)
	d.pause()
	moved = r.background(r.Context(), move(text))
	synctest.Wait()
	d.deliverUntil(next)
	return d, moved
}

// deliverUntil stops when the first held message is, for example, "append to journal".
func (d *debugger) deliverUntil(next string) *boarddv1.DebugState {
	d.Helper()
	state := d.pause()
	for !strings.HasPrefix(held(state), next) {
		state = d.step(deliverIt)
	}
	return state
}

func (d *debugger) fireDeadline() *boarddv1.DebugState {
	d.Helper()
	return d.do(&boarddv1.FireDeadlineRequest{GameId: "g", DebuggerId: d.id})
}

func (r *rig) breakNow(actor string, fault boarddv1.Fault) {
	r.Helper()
	r.inject(&boarddv1.InjectFaultRequest{Actor: actor, Fault: fault})
}

// endsOnce steps to the end, and requires that the move was made once and whole.
func (d *debugger) endsOnce(moved <-chan error) {
	d.Helper()
	state := d.finish()
	if err := <-moved; err != nil || state.Game.Version != 2 || !strings.HasPrefix(state.Game.Fen, state.Placement) {
		d.Errorf("in the end: %v, %v", state, err)
	}
	for _, check := range state.Checks {
		if check.Result != boarddv1.CheckResult_CHECK_RESULT_HOLDS {
			d.Errorf("in the end: %v", check)
		}
	}
	d.detach()
	d.audit()
}

// seesNoCommit requires that callers still see the first version, while the journal has a given one.
func (d *debugger) seesNoCommit(state *boarddv1.DebugState, stored uint64) {
	d.Helper()
	if state.Game.Version != 1 || d.game().Version != 1 || d.listed().Version != stored ||
		state.Checks[1].Detail != fmt.Sprint("the journal has version ", stored) || state.Checks[3].Result != boarddv1.CheckResult_CHECK_RESULT_PENDING {
		d.Errorf("the journal has version %d, want %d and no commit in %v", d.listed().Version, stored, state)
	}
}

func TestAPausedGameWaitsAtItsCommitPoint(t *testing.T) {
	for name, mishap := range map[string]func(*debugger){
		"deliver": func(d *debugger) { d.seesNoCommit(d.step(deliverIt), 2) },
		"delay":   func(d *debugger) { d.seesNoCommit(d.step(delayIt), 1) },
		"drop": func(d *debugger) {
			d.seesNoCommit(d.step(dropIt), 1)
			if got := held(d.fireDeadline()); !strings.Contains(got, "open to journal") {
				d.Errorf("after the deadline, these are held: %s", got)
			}
		},
		"repeat": func(d *debugger) {
			d.step(repeatIt)
			d.seesNoCommit(d.step(deliverIt), 2)
		},
		"drop its answer": func(d *debugger) {
			d.step(deliverIt)
			d.seesNoCommit(d.step(dropIt), 2)
			d.seesNoCommit(d.fireDeadline(), 2)
		},
		"after its deadline": func(d *debugger) {
			d.fireDeadline()
			d.seesNoCommit(d.step(deliverIt), 2)
		},
		"after the next open": func(d *debugger) {
			d.fireDeadline()
			d.step(delayIt)
			d.deliverUntil("append")
			d.seesNoCommit(d.step(deliverIt), 1)
		},
		"after its coordinator": func(d *debugger) {
			d.breakNow("coordinator", boarddv1.Fault_FAULT_CRASH)
			d.seesNoCommit(d.step(deliverIt), 2)
		},
		"after the next coordinator's open": func(d *debugger) {
			d.breakNow("coordinator", boarddv1.Fault_FAULT_CRASH)
			d.step(delayIt)
			d.deliverUntil("append")
			state := d.step(deliverIt)
			d.seesNoCommit(state, 1)
			if answer := state.Held[len(state.Held)-1]; answer.Name != "appended" || answer.Detail != "failed: the game has another owner or version" {
				d.Errorf("the journal answers %v", answer)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			underBothDispatchers(t, func(r *rig) {
				r.start("", "")
				d, moved := r.pausedAt("e4", "append to journal")
				time.Sleep(pastTimeouts)
				d.seesNoCommit(d.pause(), 1)
				mishap(d)
				d.endsOnce(moved)
			})
		})
	}
}

func TestACopyOfARefusedAppendStoresNothing(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		d, moved := r.pausedAt("e4", "append")
		r.disk.set(func() { r.disk.full = actors.ErrFull })
		time.Sleep(pastTimeouts) // The journal looks for room only now and then.
		d.step(repeatIt)
		d.step(delayIt)
		d.step(deliverIt)
		r.isRefusal(<-moved, codes.ResourceExhausted, "JOURNAL_FULL")
		r.disk.set(func() { r.disk.full = nil })
		time.Sleep(pastTimeouts)
		if d.finish(); r.listed().Version != 1 {
			r.Error("a move was stored after its caller had heard that nothing was changed")
		}
		d.detach()
		r.audit()
	})
}

func TestALateOpenFencesNobodyOff(t *testing.T) {
	for name, leaveAnOpen := range map[string]func(*debugger){
		"a copy":               func(d *debugger) { d.step(repeatIt) },
		"an old coordinator's": func(d *debugger) { d.breakNow("coordinator", boarddv1.Fault_FAULT_CRASH) },
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.start("", "")
				d, moved := r.pausedAt("e4", "testmove")
				d.breakNow("coordinator", boarddv1.Fault_FAULT_CRASH)
				d.deliverUntil("open to journal")
				leaveAnOpen(d)
				opens := slices.DeleteFunc(d.pause().Held, func(m *boarddv1.Message) bool { return m.Name != "open" })
				for state := d.pause(); !strings.Contains(held(state), "append to"); {
					if state.Held[0].Id == opens[0].Id {
						d.step(delayIt)
					}
					state = d.step(deliverIt)
				}
				d.do(&boarddv1.StepRequest{GameId: "g", DebuggerId: d.id, MessageId: opens[0].Id})
				if state := d.step(deliverIt); held(state) != "appended to coordinator" || state.Held[0].Detail != "" {
					r.Errorf("the journal answers %v", state.Held)
				}
				d.endsOnce(moved)
			})
		})
	}
}

func TestABreakpointStopsAReadOfTheJournal(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		d := r.attach(10_000)
		d.do(&boarddv1.SetBreakpointsRequest{GameId: "g", DebuggerId: d.id, Breakpoints: []*boarddv1.Breakpoint{{Name: "read"}, {Name: "open"}}})
		audited := r.background(r.Context(), &boarddv1.AuditRequest{GameId: "g"})
		time.Sleep(pastTimeouts)
		if got := held(d.pause()); got != "read to journal" {
			r.Errorf("these are held: %s", got)
		}
		if d.finish(); <-audited != nil {
			r.Error("the audit failed")
		}
		d.detach()
	})
}

func TestNothingHangsBehindAHeldAppend(t *testing.T) {
	for name, end := range map[string]func(d *debugger, moved <-chan error){
		"resume": func(d *debugger, moved <-chan error) {
			d.do(&boarddv1.ResumeRequest{GameId: "g", DebuggerId: d.id})
			synctest.Wait()
			d.endsOnce(moved)
		},
		"detach, and then sleep": func(d *debugger, moved <-chan error) {
			d.detach()
			err := <-moved
			if time.Sleep(time.Hour); err != nil || d.Stats().LiveGames != 0 || d.listed().Version != 2 {
				d.Errorf("%v, with %+v", err, d.Stats())
			}
		},
		"shutdown": func(d *debugger, moved <-chan error) {
			d.restart()
			if err := <-moved; err != nil || d.game().Version != 2 {
				d.Errorf("%v, with %v", err, d.game())
			}
		},
		"delete, and use the id again": func(d *debugger, moved <-chan error) {
			d.must(&boarddv1.DeleteGameRequest{GameId: "g"})
			d.isRefusal(<-moved, codes.NotFound, "GAME_NOT_FOUND")
			d.start("", "")
			d.isRefusal(<-d.ended, codes.NotFound, "GAME_NOT_FOUND")
			if synctest.Wait(); d.listed().Version != 1 {
				d.Error("the new game has the old one's move")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.start("", "")
				end(r.pausedAt("e4", "append"))
			})
		})
	}
}

// busy lists the actors that are inside Receive, each with the depth of its mailbox.
func busy(state *boarddv1.DebugState) string {
	var actors []string
	for _, a := range state.Actors {
		if a.State == boarddv1.ActorState_ACTOR_STATE_BUSY {
			actors = append(actors, fmt.Sprint(a.Name, " ", a.MailboxDepth))
		}
	}
	return strings.Join(actors, ", ")
}

func TestAHungActorHoldsUpNoOtherInAPausedGame(t *testing.T) {
	const before, rookLifted, bothLifted = "4k3/8/8/8/8/8/8/4K2R", "4k3/8/8/8/8/8/8/4K3", "4k3/8/8/8/8/8/8/8"
	for _, c := range []struct{ hung, onMessage, placement, busy string }{
		{"e1", "", rookLifted, "e1 1"},
		{"e1", "moveto", rookLifted, "e1 0"},
		{"a8 e1", "", rookLifted, "e1 1, a8 0"},
		{"e1 h1", "", before, "e1 1, h1 1"},
		{"coordinator", "", bothLifted, "coordinator 2"},
		{"coordinator e1", "", rookLifted, "e1 1, coordinator 1"},
	} {
		t.Run(c.hung+" "+c.onMessage, func(t *testing.T) {
			underBothDispatchers(t, func(r *rig) {
				r.start(before+" w K", "")
				d, moved := r.pausedAt("O-O", "moveto")
				began := time.Now()
				for actor := range strings.FieldsSeq(c.hung) {
					r.inject(&boarddv1.InjectFaultRequest{Actor: actor, Fault: boarddv1.Fault_FAULT_HANG, OnMessage: c.onMessage})
				}
				if c.onMessage != "" { // The fault strikes only a message that is sent after it.
					d.fireDeadline()
					for state := d.pause(); !strings.Contains(held(state), "moveto to e1, moveto to h1") || state.Held[0].Fate == ""; {
						state = d.step(deliverIt)
					}
				}
				state := d.finish()
				if waited := time.Since(began); waited >= r.config.Policy.HangTimeout {
					r.Errorf("the steps waited %v for the hung actor", waited)
				}
				if state.Placement != c.placement || busy(state) != c.busy {
					r.Errorf("the squares hold %s, and these are busy: %s", state.Placement, busy(state))
				}
				if time.Sleep(pastTimeouts); !proto.Equal(d.pause(), state) {
					r.Errorf("with no deadline fired, the game has become %v", d.pause())
				}
				if got := busy(d.fireDeadline()); got != "" || int(r.Stats().Restarts) != len(strings.Fields(c.hung)) {
					r.Errorf("after the deadline these are busy: %q, with %+v", got, r.Stats())
				}
				d.endsOnce(moved)
			})
		})
	}
}

func TestAnActorThatHungBeforeThePauseHoldsUpNoOther(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "")
		r.breakNow("a5", boarddv1.Fault_FAULT_HANG)
		d, moved := r.pausedAt("e4", "append")
		if got := busy(d.pause()); got != "a5 0" {
			r.Errorf("these are busy: %s", got)
		}
		d.endsOnce(moved)
	})
}

func TestARebuiltGameShowsItsNewSquaresAsEmpty(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "")
		d, moved := r.pausedAt("e4", "testmove")
		for range r.config.Policy.Budget + 1 {
			r.breakNow("a5", boarddv1.Fault_FAULT_CRASH)
		}
		if state := d.pause(); r.Stats().Rebuilds != 1 || state.Placement != "8/8/8/8/8/8/8/8" || !strings.Contains(held(state), "open to journal") {
			r.Errorf("got %v", state)
		}
		d.endsOnce(moved)
	})
}

func TestTheFoldIsNotJudgedWhileTheCoordinatorHasNoMirror(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		d, moved := r.pausedAt("e4", "append")
		r.disk.set(func() { r.disk.before = errors.New("broken") })
		state := d.step(deliverIt)
		if detail := state.Held[0].Detail; !strings.HasPrefix(detail, "failed: ") || !strings.Contains(detail, "broken") {
			r.Errorf("the journal answers %v", state.Held)
		}
		if state = d.deliverUntil("opened"); !strings.HasPrefix(state.Held[0].Detail, "failed: ") {
			r.Errorf("the journal answers %v", state.Held)
		}
		if fold := d.finish().Checks[3]; fold.Result != boarddv1.CheckResult_CHECK_RESULT_PENDING {
			r.Errorf("got %v", fold)
		}
		r.isRefusal(<-moved, codes.Unavailable, "JOURNAL_UNAVAILABLE")
		r.disk.set(func() { r.disk.before = nil })
		moved = r.background(r.Context(), move("e4"))
		synctest.Wait()
		d.endsOnce(moved)
	})
}
