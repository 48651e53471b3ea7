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

// scene is one kind of move, with what it must leave on the squares.
type scene struct {
	name, fen, before, move string
	undone                  uint32 // plies taken back before the move, which is then a redo
	squares                 map[string]string
}

const corners = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6"

var scenes = []scene{
	{name: "move", before: "d4 d5", move: "Bf4", squares: map[string]string{"c1": "blank", "f4": "WHITE BISHOP c1-f4"}},
	{name: "capture", before: "e4 d5", move: "exd5", squares: map[string]string{"e4": "blank", "d5": "WHITE PAWN e4-d5xPAWN e2-e4"}},
	{name: "en passant", fen: corners, move: "exd6", squares: map[string]string{"e5": "blank", "d5": "blank", "d6": "WHITE PAWN e5-d6xPAWN"}},
	{name: "promotion", fen: corners, move: "bxa8=N", squares: map[string]string{"b7": "blank", "a8": "WHITE KNIGHT b7-a8xROOK"}},
	{name: "castling", fen: corners, move: "O-O", squares: map[string]string{"e1": "blank", "h1": "blank", "g1": "WHITE KING e1-g1", "f1": "WHITE ROOK h1-f1"}},
	{name: "castling that swaps", fen: "4k3/8/8/8/8/8/8/5KR1 w G", move: "O-O", squares: map[string]string{"g1": "WHITE KING f1-g1", "f1": "WHITE ROOK g1-f1"}},
	{name: "castling where the king stays", fen: "4k3/8/8/8/8/8/8/6KR w H", move: "O-O", squares: map[string]string{"g1": "WHITE KING", "f1": "WHITE ROOK h1-f1", "h1": "blank"}},
	{name: "castling where the rook stays", fen: "4k3/8/8/8/8/8/8/4KR2 w F", move: "O-O", squares: map[string]string{"g1": "WHITE KING e1-g1", "f1": "WHITE ROOK", "e1": "blank"}},
	{name: "undo", before: "e4 a6 e5 d5 exd6", squares: map[string]string{"e5": "WHITE PAWN e4-e5 e2-e4", "d5": "BLACK PAWN d7-d5", "d6": "blank"}},
	{name: "undo of castling", fen: "4k3/8/8/8/8/8/8/5KR1 w G", before: "O-O", squares: map[string]string{"f1": "WHITE KING", "g1": "WHITE ROOK"}},
	{name: "redo", before: "e4 d5 exd5", undone: 2, squares: map[string]string{"e4": "blank", "d7": "blank", "d5": "WHITE PAWN e4-d5xPAWN e2-e4"}},
}

func (s scene) set(r *rig) (before *boarddv1.Game, request proto.Message) {
	before = r.start(s.fen, s.before)
	switch {
	case s.undone > 0:
		before = r.change(&boarddv1.UndoRequest{GameId: "g", Plies: s.undone})
		return before, &boarddv1.RedoRequest{GameId: "g", Plies: s.undone, RequestId: "it"}
	case s.move == "":
		return before, &boarddv1.UndoRequest{GameId: "g", RequestId: "it"}
	default:
		return before, &boarddv1.MakeMoveRequest{GameId: "g", Move: s.move, RequestId: "it"}
	}
}

func (s scene) record(t *testing.T) (transcript []*boarddv1.Message) {
	bubble(t, func(r *rig) {
		_, request := s.set(r)
		stop := r.post().Observe(func(letter delivery.Letter, fate delivery.Fate) {
			transcript = append(transcript, actors.Describe(letter, fate))
		})
		r.must(request)
		stop()
		r.holds(s.squares)
	})
	return transcript
}

func TestTranscripts(t *testing.T) {
	var text strings.Builder
	for _, s := range scenes {
		fmt.Fprintf(&text, "\n%s\n", strings.TrimSpace("# "+s.name+" "+s.move))
		for _, m := range s.record(t) {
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
	cells := 0
	for _, s := range scenes {
		victims := map[string]int{"coordinator": square.Coordinator, "h5": int(piece.H5)}
		for name := range s.squares {
			at, _ := piece.ParseSquare(name)
			victims[name] = int(at)
		}
		messages := len(s.record(t)) - 1 // the append is a call to the journal, and no message
		for _, dispatcher := range slices.Sorted(maps.Keys(dispatchers)) {
			for _, victim := range slices.Sorted(maps.Keys(victims)) {
				for _, mishap := range slices.Sorted(maps.Keys(mishaps)) {
					for at := range messages {
						if cells++; testkit.Race && cells%3 != 0 {
							continue
						}
						t.Run(fmt.Sprintf("%s/%s/%s %s at message %d", s.name, dispatcher, victim, mishap, at), func(t *testing.T) {
							t.Parallel()
							bubble(t, func(r *rig) { s.survive(r, victims[victim], mishaps[mishap], at) },
								func(c *actors.Config) { c.Dispatcher = dispatchers[dispatcher] })
						})
					}
				}
			}
		}
	}
	t.Logf("%d cells", cells)
}

func (s scene) survive(r *rig, victim int, fault *boarddv1.InjectFaultRequest, at int) {
	before, request := s.set(r)
	watch := r.watch(&before.Version, 10)
	var mu sync.Mutex
	var silentUntil time.Time
	sent := 0
	remove := r.post().Intercept(func(letter delivery.Letter) delivery.Fate {
		mu.Lock()
		defer mu.Unlock()
		switch sent++; {
		case sent != at+1:
		case fault == nil:
			silentUntil = time.Now().Add(400 * time.Millisecond)
		case letter.To == victim:
			return actors.FaultFate(r.Context(), r.config.Clock, fault.Fault, cmp.Or(fault.Duration.AsDuration(), time.Minute), letter.Message)
		default:
			r.Strike("g", victim, fault)
		}
		return delivery.Fate{Drop: time.Now().Before(silentUntil) && (letter.From == victim || letter.To == victim)}
	})

	began := time.Now()
	after := r.change(request)
	if took := time.Since(began); took > 2*time.Second || after.Version != before.Version+1 {
		r.Errorf("version %d became %d in %v", before.Version, after.Version, took)
	}
	r.holds(s.squares)
	time.Sleep(2 * time.Minute) // lets the hung wake, and do their worst
	remove()
	if again := r.change(request); !proto.Equal(again, after) || !proto.Equal(r.game(), after) {
		r.Errorf("sent again, it gives %v", again)
	}
	r.holds(s.squares)
	if events := seen(watch); strings.Contains(events, ",") || !strings.HasSuffix(events, fmt.Sprint(" ", after.Version)) {
		r.Errorf("the watcher saw %q", events)
	}
	if restarts := r.Stats().Restarts; (fault == nil) != (restarts == 0) || restarts > 1 {
		r.Errorf("%d restarts", restarts)
	}
}
