package actors_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// troubles lists the messages that had a fate or were ignored, one to a line.
func troubles(messages []*boarddv1.Message) string {
	var lines []string
	for _, m := range messages {
		if m.Fate != "" || m.Ignored != "" {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s to %s [%s] %s", m.Name, m.Receiver, m.Fate, m.Ignored)))
		}
	}
	return strings.Join(lines, "\n")
}

// streamed returns the messages that the stream has sent since it was last asked. None may come twice.
func (d *debugger) streamed() (messages []*boarddv1.Message) {
	d.Helper()
	sent := map[uint64]bool{}
	for time.Sleep(pastTimeouts); len(d.responses) > 0; {
		for _, m := range (<-d.responses).Messages {
			if sent[m.Id] {
				d.Errorf("this came twice: %v", m)
			}
			sent[m.Id] = true
			messages = append(messages, m)
		}
	}
	return messages
}

func TestAPausedGameSaysWhyAMessageWasIgnored(t *testing.T) {
	for name, c := range map[string]struct {
		at     string
		mishap func(*debugger)
		want   string
	}{
		"nothing": {"replace", func(*debugger) {}, ""},
		"a repeated replace": {
			"replace", func(d *debugger) { d.step(repeatIt) },
			"replace to e4 [repeated] the square has already changed once under this stamp",
		},
		"a repeated call": {
			"call", func(d *debugger) { d.step(repeatIt) },
			"call to coordinator [repeated] the coordinator is already working on a call",
		},
		"a repeated append": {
			"append", func(d *debugger) { d.step(repeatIt) },
			"append to journal [repeated] the journal has already taken this request, or a later one",
		},
		"a repeated appended": {
			"appended", func(d *debugger) { d.step(repeatIt) },
			"appended to coordinator [repeated] the coordinator is not waiting for any answer",
		},
		"a replace that comes after the rollback": {
			"replace", func(d *debugger) {
				d.fireDeadline()
				d.step(delayIt)
				d.step(dropIt)
			},
			"changed to coordinator [dropped]\n" +
				"call to coordinator [] the coordinator is already working on a call\n" +
				"replace to e4 [delayed] its stamp, 1.4, is older than 1.5, which e4 has already seen",
		},
		"a replace for a square that has crashed since": {
			"replace", func(d *debugger) {
				d.breakNow("e4", boarddv1.Fault_FAULT_CRASH)
				d.step(deliverIt)
				d.step(dropIt)
			},
			"replace to e4 [] it was sent to an actor that is gone, and a new one does not get its messages\n" +
				"changed to coordinator [dropped]",
		},
		"a question for a square that is not synced": {
			"moveto", func(d *debugger) {
				d.breakNow("e4", boarddv1.Fault_FAULT_CRASH)
				state := d.step(deliverIt)
				d.do(&boarddv1.StepRequest{GameId: "g", DebuggerId: d.id, MessageId: state.Held[len(state.Held)-1].Id})
			},
			"what_am_i to e4 [] the square is new, and the coordinator has not synced it yet",
		},
	} {
		t.Run(name, func(t *testing.T) {
			underBothDispatchers(t, func(r *rig) {
				r.start("", "")
				d, moved := r.pausedAt("e4", c.at)
				c.mishap(d)
				d.finish()
				if got := troubles(d.streamed()); got != c.want {
					r.Errorf("got:\n%s\nwant:\n%s", got, c.want)
				}
				d.endsOnce(moved)
			})
		})
	}
}

func TestInjectedFaultsSayWhyAMessageWasIgnored(t *testing.T) {
	const callAgain = "call to coordinator [] the coordinator is already working on a call"
	for name, c := range map[string]struct {
		fault            boarddv1.Fault
		duration         time.Duration
		traced, streamed string
	}{
		"repeat": {
			boarddv1.Fault_FAULT_REPEAT, 0,
			"replace to e4 [repeated] the square has already changed once under this stamp",
			"replace to e4 [repeated] the square has already changed once under this stamp",
		},
		"a delay that ends during the call": {
			boarddv1.Fault_FAULT_DELAY, 500 * time.Millisecond,
			"replace to e4 [delayed] its stamp, 1.4, is older than 1.7, which e4 has already seen",
			callAgain + "\nreplace to e4 [delayed] its stamp, 1.4, is older than 1.7, which e4 has already seen",
		},
		"a delay that ends after it": {
			boarddv1.Fault_FAULT_DELAY, 4 * time.Second,
			"replace to e4 [delayed]",
			callAgain + "\nreplace to e4 [delayed] its stamp, 1.4, is older than 1.7, which e4 has already seen",
		},
		"drop": {boarddv1.Fault_FAULT_DROP, 0, "replace to e4 [dropped]", "replace to e4 [dropped]\n" + callAgain},
	} {
		t.Run(name, func(t *testing.T) {
			underBothDispatchers(t, func(r *rig) {
				r.start("", "")
				d := r.attach(10_000)
				r.disk.set(func() { r.disk.delay = time.Second })
				r.inject(&boarddv1.InjectFaultRequest{Actor: "e4", OnMessage: "replace", Fault: c.fault, Duration: durationpb.New(c.duration)})
				response := r.must(&boarddv1.MakeMoveRequest{GameId: "g", Move: "e4", Trace: true}).(*boarddv1.MakeMoveResponse)
				if got := troubles(response.Messages); got != c.traced {
					r.Errorf("the trace has:\n%s\nwant:\n%s", got, c.traced)
				}
				if got := troubles(d.streamed()); got != c.streamed {
					r.Errorf("the stream has:\n%s\nwant:\n%s", got, c.streamed)
				}
				d.detach()
			})
		})
	}
}

func TestTheStreamWaitsForASlowReceiverButNotForAHungOne(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		d, moved := r.pausedAt("e4", "replace")
		d.step(repeatIt)
		d.step(deliverIt)
		d.streamed()

		// The copy now waits for the queue's goroutine, for longer than the stream waits between two batches.
		r.breakNow("a5", boarddv1.Fault_FAULT_HANG)
		d.step(deliverIt)
		if got := troubles(d.streamed()); got != "replace to e4 [repeated] the square has already changed once under this stamp" {
			r.Errorf("got %s", got)
		}

		r.breakNow("coordinator", boarddv1.Fault_FAULT_HANG)
		d.step(deliverIt)
		if got := d.streamed(); len(got) != 2 || got[1].Name != "changed" || got[1].Fate != "waits for its hung receiver" {
			r.Errorf("got %v", got)
		}
		d.fireDeadline()
		d.endsOnce(moved)
	})
}

func TestADroppedMessageChangesNothing(t *testing.T) {
	for _, name := range []string{"call", "testmove", "yes", "moveto", "what_am_i", "i_am", "replace", "changed", "append", "appended"} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.start("", "")
				d, moved := r.pausedAt("e4", name+" to")
				d.streamed()
				want := d.pause()
				want.Held = want.Held[1:]
				if got := d.step(dropIt); !proto.Equal(got, want) {
					r.Errorf("got %v, want %v", got, want)
				}
				if got := d.streamed(); len(got) != 1 || got[0].Name != name || got[0].Fate != "dropped" || got[0].Ignored != "" {
					r.Errorf("the stream has %v", got)
				}
				d.finish()
				d.fireDeadline()
				d.endsOnce(moved)
			})
		})
	}
}

func TestAFaultKeepsItsFateInAPausedGame(t *testing.T) {
	for fault, want := range map[boarddv1.Fault]string{
		boarddv1.Fault_FAULT_DROP:   "",
		boarddv1.Fault_FAULT_CRASH:  "testmove to e2 [crashes its receiver]",
		boarddv1.Fault_FAULT_DELAY:  "testmove to e2 [delayed]",
		boarddv1.Fault_FAULT_REPEAT: "testmove to e2 [repeated]\ntestmove to e2 [delayed]",
	} {
		bubble(t, func(r *rig) {
			r.start("", "")
			r.inject(&boarddv1.InjectFaultRequest{Actor: "e2", OnMessage: "testmove", Fault: fault})
			d, moved := r.pausedAt("e4", "call")
			d.step(deliverIt)
			if time.Sleep(pastTimeouts); len(d.pause().Held) > 0 {
				d.step(delayIt)
			}
			if got := troubles(d.pause().Held); got != want {
				r.Errorf("%v: these are held:\n%s", fault, got)
			}
			d.do(&boarddv1.ResumeRequest{GameId: "g", DebuggerId: d.id})
			time.Sleep(pastTimeouts)
			d.endsOnce(moved)
		})
	}
}
