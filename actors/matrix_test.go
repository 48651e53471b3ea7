package actors_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

type scene testkit.Scene

const corners = testkit.Corners

func (s scene) set(r *rig) (before *boarddv1.Game, request proto.Message) {
	before = r.start(s.FEN, s.Before)
	switch {
	case s.Undone > 0:
		before = r.change(&boarddv1.UndoRequest{GameId: "g", Plies: s.Undone})
		return before, &boarddv1.RedoRequest{GameId: "g", Plies: s.Undone, RequestId: "it"}
	case s.Move == "":
		return before, &boarddv1.UndoRequest{GameId: "g", RequestId: "it"}
	default:
		return before, &boarddv1.MakeMoveRequest{GameId: "g", Move: s.Move, RequestId: "it"}
	}
}

func (s scene) record(t *testing.T) (transcript []*boarddv1.Message) {
	bubble(t, func(r *rig) {
		_, request := s.set(r)
		stop := r.post().Observe(func(parcel delivery.Parcel) {
			transcript = append(transcript, actors.Describe(parcel))
		})
		r.must(request)
		stop()
		r.holds(s.Squares)
	})
	return transcript
}

func TestTranscripts(t *testing.T) {
	var text strings.Builder
	for _, s := range testkit.Scenes {
		fmt.Fprintf(&text, "\n%s\n", strings.TrimSpace("# "+s.Name+" "+s.Move))
		for _, m := range scene(s).record(t) {
			fmt.Fprintln(&text, strings.TrimRight(fmt.Sprintf("%11s -> %-11s %s %s", m.Sender, m.Receiver, m.Name, m.Detail), " "))
		}
	}
	testkit.Golden(t, "testdata/transcripts.txt", text.String())
}

// The faults that strike an actor. Nil silences it for a while.
var mishaps = map[string]*boarddv1.InjectFaultRequest{
	"crashes":         {Fault: boarddv1.Fault_FAULT_CRASH},
	"stops":           {Fault: boarddv1.Fault_FAULT_STOP},
	"hangs for ever":  {Fault: boarddv1.Fault_FAULT_HANG},
	"hangs and wakes": {Fault: boarddv1.Fault_FAULT_HANG, Duration: durationpb.New(600 * time.Millisecond)},
	"falls silent":    nil,
}

// Each actor of each kind of move, and one bystander, meets each fault as each message is sent.
func TestEveryFaultAtEveryMessage(t *testing.T) {
	cells, stride := 0, 1
	if testkit.Race {
		stride = testkit.Size(7, 1) // the detector makes each cell ten times as slow
	}
	for _, s := range testkit.Scenes {
		victims := map[string]int{"coordinator": square.Coordinator, "h5": int(piece.H5)}
		for name := range s.Squares {
			at, _ := piece.ParseSquare(name)
			victims[name] = int(at)
		}
		messages := len(scene(s).record(t)) - 1 // the append is a call to the journal, and no message
		for _, dispatcher := range slices.Sorted(maps.Keys(dispatchers)) {
			for _, victim := range slices.Sorted(maps.Keys(victims)) {
				for _, mishap := range slices.Sorted(maps.Keys(mishaps)) {
					for at := range messages {
						cells++
						if cells%stride != 0 {
							continue
						}
						t.Run(fmt.Sprintf("%s/%s/%s %s at message %d", s.Name, dispatcher, victim, mishap, at), func(t *testing.T) {
							t.Parallel()
							bubble(t, func(r *rig) { scene(s).survive(r, victims[victim], mishaps[mishap], at) },
								dispatchers[dispatcher])
						})
					}
				}
			}
		}
	}
	t.Logf("%d cells", cells/stride)
}

func (s scene) survive(r *rig, victim int, fault *boarddv1.InjectFaultRequest, at int) {
	before, request := s.set(r)
	watch := r.watch(&before.Version, 10)
	var mu sync.Mutex
	var silentUntil time.Time
	sent := 0
	remove := r.post().Intercept(func(parcel delivery.Parcel) delivery.Fate {
		mu.Lock()
		defer mu.Unlock()
		switch sent++; {
		case sent != at+1:
		case fault == nil:
			silentUntil = time.Now().Add(400 * time.Millisecond)
		case parcel.To == victim:
			return actors.FaultFate(r.Context(), r.config.Clock, fault.Fault, cmp.Or(fault.Duration.AsDuration(), time.Minute), parcel.Message)
		default:
			r.Strike("g", victim, fault)
		}
		return delivery.Fate{Drop: time.Now().Before(silentUntil) && (parcel.From == victim || parcel.To == victim)}
	})

	began := time.Now()
	after := r.change(request)
	if took := time.Since(began); took > 2*time.Second || after.Version != before.Version+1 {
		r.Errorf("version %d became %d in %v", before.Version, after.Version, took)
	}
	r.holds(s.Squares)
	time.Sleep(2 * time.Minute) // lets the hung wake, and do their worst
	remove()
	if again := r.change(request); !proto.Equal(again, after) || !proto.Equal(r.game(), after) {
		r.Errorf("sent again, it gives %v", again)
	}
	r.holds(s.Squares)
	if events := seen(watch); strings.Contains(events, ",") || !strings.HasSuffix(events, fmt.Sprint(" ", after.Version)) {
		r.Errorf("the watcher saw %q", events)
	}
	if restarts := r.Stats().Restarts; (fault == nil) != (restarts == 0) || restarts > 1 {
		r.Errorf("%d restarts", restarts)
	}
}
