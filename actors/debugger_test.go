package actors_test

import (
	"context"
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

type debugger struct {
	*rig
	*stream[*boarddv1.AttachResponse]
	id     string
	first  *boarddv1.AttachResponse
	detach context.CancelFunc
}

func (r *rig) attach(room int) *debugger {
	ctx, detach := context.WithCancel(r.Context())
	d := &debugger{rig: r, detach: detach, stream: &stream[*boarddv1.AttachResponse]{make(chan *boarddv1.AttachResponse, room), make(chan error, 1)}}
	go func() { d.ended <- r.Attach(ctx, &boarddv1.AttachRequest{GameId: "g"}, d.stream) }()
	d.first = <-d.responses
	d.id = d.first.DebuggerId
	return d
}

func (d *debugger) do(command actors.Command) *boarddv1.DebugState {
	d.Helper()
	state, err := d.Control(d.Context(), command)
	if err != nil {
		d.Fatal(err)
	}
	for _, check := range state.Checks {
		if check.Result == boarddv1.CheckResult_CHECK_RESULT_BROKEN {
			d.Errorf("%v", check)
		}
	}
	return state
}

func (d *debugger) pause() *boarddv1.DebugState {
	return d.do(&boarddv1.PauseRequest{GameId: "g", DebuggerId: d.id})
}

func (d *debugger) step(action boarddv1.StepAction) *boarddv1.DebugState {
	d.Helper()
	return d.do(&boarddv1.StepRequest{GameId: "g", DebuggerId: d.id, Action: action})
}

func (d *debugger) finish() (state *boarddv1.DebugState) {
	for state = d.pause(); len(state.Held) > 0; {
		state = d.step(boarddv1.StepAction_STEP_ACTION_DELIVER)
	}
	return state
}

func held(state *boarddv1.DebugState) string {
	var messages []string
	for _, m := range state.Held {
		messages = append(messages, m.Name+" to "+m.Receiver)
	}
	return strings.Join(messages, ", ")
}

func TestSteppingThroughACastlingThatGoesWrong(t *testing.T) {
	fire := func(d *debugger) { d.do(&boarddv1.FireDeadlineRequest{GameId: "g", DebuggerId: d.id}) }
	for name, mishap := range map[string]func(*debugger){
		"crash": func(d *debugger) {
			d.inject(&boarddv1.InjectFaultRequest{Actor: "f1", Fault: boarddv1.Fault_FAULT_CRASH})
		},
		"hang": func(d *debugger) {
			d.inject(&boarddv1.InjectFaultRequest{Actor: "f1", Fault: boarddv1.Fault_FAULT_HANG})
			time.Sleep(time.Minute)
			if restarts := d.Stats().Restarts; restarts != 0 {
				d.Errorf("%d restarts while time stands still", restarts)
			}
			fire(d)
		},
		"drop": func(d *debugger) {
			d.step(boarddv1.StepAction_STEP_ACTION_DROP)
			d.finish()
			fire(d)
		},
		"late": func(d *debugger) {
			fire(d)
			d.step(boarddv1.StepAction_STEP_ACTION_DELAY)
			d.step(boarddv1.StepAction_STEP_ACTION_REPEAT)
		},
	} {
		t.Run(name, func(t *testing.T) {
			underBothDispatchers(t, func(r *rig) {
				before := r.start("4k3/8/8/8/8/8/8/4K2R w K", "")
				d := r.attach(10_000)
				d.do(&boarddv1.SetBreakpointsRequest{GameId: "g", DebuggerId: d.id, Breakpoints: []*boarddv1.Breakpoint{{Name: "replace"}}})
				moved := r.background(r.Context(), move("O-O"))
				time.Sleep(time.Minute)

				state := d.pause()
				if got := held(state); len(state.Held) != 2 || !strings.Contains(got, "replace to f1") || state.Placement != "4k3/8/8/8/8/8/8/8" ||
					state.Checks[3].Result != boarddv1.CheckResult_CHECK_RESULT_PENDING || !proto.Equal(r.game(), before) || r.Stats().Timeouts != 0 {
					r.Fatalf("halfway: %v", state)
				}
				mishap(d)
				state = d.finish()
				if err := <-moved; err != nil || state.Placement != "4k3/8/8/8/8/8/8/5RK1" || state.Game.Version != 2 ||
					state.Checks[3].Result != boarddv1.CheckResult_CHECK_RESULT_HOLDS || r.Stats().Rollbacks != 1 {
					r.Errorf("in the end: %v, %v", state, err)
				}
				rook, _ := r.InspectActor(r.Context(), &boarddv1.InspectActorRequest{GameId: "g", Actor: "f1"})
				if rook.Kind != boarddv1.Kind_KIND_ROOK || len(rook.History) != 1 || len(rook.MoveReach) != 14 || !rook.Seated {
					r.Errorf("f1 is %v", rook)
				}
				d.detach()
				r.audit()
			})
		})
	}
}

func TestAPauseEndsWithItsDebuggerAndHoldsUpNobodyElse(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		onlooker, d := r.attach(1000), r.attach(1000)
		_, err := r.Control(r.Context(), &boarddv1.PauseRequest{GameId: "g", DebuggerId: "guess"})
		r.isRefusal(err, codes.FailedPrecondition, "NOT_ATTACHED")
		_, err = r.Control(r.Context(), &boarddv1.StepRequest{GameId: "g", DebuggerId: d.id})
		r.isRefusal(err, codes.FailedPrecondition, "NOT_PAUSED")
		d.pause()

		ctx, cancel := context.WithTimeout(r.Context(), time.Second)
		defer cancel()
		if _, err := actors.Call[proto.Message](ctx, r.Games, move("e4")); !errors.Is(err, context.DeadlineExceeded) {
			r.Errorf("got %v", err)
		}
		r.must(&boarddv1.CreateGameRequest{GameId: "other"})
		r.must(&boarddv1.MakeMoveRequest{GameId: "other", Move: "d4"})
		onlooker.detach()
		if err := <-onlooker.ended; !errors.Is(err, context.Canceled) {
			r.Error(err)
		}
		if synctest.Wait(); r.game().Version != 1 {
			r.Error("another debugger's leaving resumed the game")
		}
		d.detach()
		r.play("e5")

		r.attach(1000).pause()
		moved := r.background(r.Context(), move("d4"))
		if r.close(); <-moved != nil {
			r.Error("a pause outlasted the server's drain")
		}
	})
}

func TestAGameOpenedAfterTheFactShowsItsOperations(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4")
		r.inject(&boarddv1.InjectFaultRequest{Actor: "a1", Fault: boarddv1.Fault_FAULT_CRASH})
		synctest.Wait()
		r.refuses(move("Bf5"), codes.FailedPrecondition, "BLOCKED")
		d := r.attach(0)
		var got []string
		for _, op := range d.first.Operations {
			messages := slices.DeleteFunc(slices.Clone(d.first.Messages), func(m *boarddv1.Message) bool { return m.Operation != op.Id })
			got = append(got, fmt.Sprint(op.Name, op.Detail, " ", len(messages), " ", strings.Contains(op.Placement, "4P3"), op.Refusal.GetSquares()))
		}
		if got := strings.Join(got, "; "); got != "Wake 131 false []; MakeMovee4 12 false []; Repair 4 true []; MakeMoveBf5 4 true [d7]" {
			r.Error(got)
		}

		for range 100 { // while the debugger reads nothing
			r.must(&boarddv1.UndoRequest{GameId: "g"})
			r.must(move("e4"))
		}
		if batch := <-d.responses; len(batch.Messages) != 1024 || batch.Missed != 100*(8+12)-1024 {
			r.Errorf("%d messages, and %d missed", len(batch.Messages), batch.Missed)
		}
		if late := r.attach(0).first; late.Messages[0].Name != "call" || late.Missed != 0 {
			r.Errorf("a new debugger begins with %v", late.Messages[0])
		}
	})
}

func TestOnlySoManyGamesAreRecorded(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4")
		r.must(&boarddv1.CreateGameRequest{GameId: "other"})
		r.must(&boarddv1.GetGameRequest{GameId: "other"})
		d := r.attach(10)
		if len(d.first.Operations) != 1 || !d.first.Operations[0].Replayed || !strings.Contains(d.first.State.Placement, "4P3") {
			r.Errorf("got %v", d.first)
		}
		r.isRefusal(r.Attach(r.Context(), &boarddv1.AttachRequest{GameId: "other"}, d.stream), codes.ResourceExhausted, "TOO_MANY_WATCHERS")
	}, func(c *actors.Config) { c.MaxRecorded = 1 })
}

func TestAStrayDeadlineCostsOneTimeout(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "")
		d := r.attach(10_000)
		r.disk.set(func() { r.disk.delay = 600 * time.Millisecond })
		moved := r.background(r.Context(), move("e4"))
		time.Sleep(10 * time.Millisecond) // into the append
		d.pause()
		d.do(&boarddv1.FireDeadlineRequest{GameId: "g", DebuggerId: d.id})
		d.do(&boarddv1.ResumeRequest{GameId: "g", DebuggerId: d.id})
		if err, stats := <-moved, r.Stats(); err != nil || stats.Timeouts != 1 || stats.Restarts != 0 || r.game().Version != 2 {
			r.Errorf("%v, with %+v", err, stats)
		}
		d.detach()
		r.audit()
	})
}
