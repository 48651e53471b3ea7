package inspect

import (
	"cmp"
	"sync"
	"time"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/stepper"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// recorder sorts a game's latest messages into operations, and follows what
// the squares hold by their own reports. It is the game's [host.Observer].
type recorder struct {
	game     *host.Game
	stop     func()
	onClosed func(*recorder)
	users    int    // guarded by Inspector.mu
	firstID  uint64 // The ids from here on are kept for a replay, and the log's follow them.

	mu sync.Mutex
	stepper.Stepper[*operation]
	debuggers   []string
	breakpoints []*boarddv1.Breakpoint

	found *game.Game // as the recording began; nil until the game has been read

	callID   uint64     // of the latest call,
	asked    *operation // and its operation
	current  *operation // the one that the actors are working on; nil at rest
	answered uint64     // the id of the last call answered

	quad      board.Quad
	histories [64]*actorv1.History
	stale     board.Bitboard
	loading   bool // The coordinator has asked the journal for the game, and has no mirror until it gets it.

	evidence evidence
}

type operation struct {
	id           uint64
	name, detail string
	time         time.Time // zero if the operation is replayed
	before       board.Quad
	begun, done  bool
	err          error
}

type record = stepper.Record[*operation]

func newRecorder(g *host.Game, onClosed func(*recorder)) *recorder {
	r := &recorder{game: g, onClosed: onClosed, stale: game.AllSquares}
	r.firstID = uint64(g.Clock.Now().UnixMicro()) // so that ids keep rising across sleep and restarts
	r.LastID = r.firstID + replayedIDs
	r.mu.Lock()
	defer r.mu.Unlock()
	stopReceipts := g.Post.OnReceipt(r.noteReceipt)
	stopHolding := g.Post.Hold(r.take)
	r.stop = func() {
		stopHolding()
		stopReceipts()
		g.SetObserver(nil)
	}
	g.SetObserver(r)
	if committed := g.Committed(); committed != nil {
		r.found, r.quad, r.stale = committed.Game.Core, committed.Game.Core.Mirror(), 0
		for s := range game.AllSquares.Squares() {
			r.histories[s] = committed.Game.Core.History(s)
		}
	}
	return r
}

// Closed gives the recorder's place to another game.
func (r *recorder) Closed() { r.onClosed(r) }

// take sees every parcel of the game as it is sent, and reports whether it has taken over its delivery.
func (r *recorder) take(parcel delivery.Parcel) bool {
	r.mu.Lock()
	kept, op := r.follow(parcel.Message)
	arrivesOnce := !parcel.Fate.Repeat && parcel.Fate.Delay == 0
	if op == nil || arrivesOnce {
		defer r.mu.Unlock()
		return op != nil && r.Take(parcel, kept, op)
	}
	r.mu.Unlock()

	// A late message or a copy is logged when it is due, since only then can its receiver ignore it, or a pause hold it.
	parcel.Arrivals(func(due delivery.Parcel) {
		r.mu.Lock()
		holds := r.Take(due, kept, op)
		r.mu.Unlock()
		if !holds {
			due.Deliver()
		}
	})
	return true
}

// follow notes what a message tells of its sender. It returns what the log is to
// keep of the message, and its operation, which is nil if it is not to be logged.
func (r *recorder) follow(message any) (kept any, op *operation) {
	switch m := message.(type) {
	case *api.Call:
		if isQuery(m) || m.ID <= r.answered {
			return nil, nil
		}
		op = r.operationOf(m)
		return op, op
	case *actorv1.Changed:
		r.track(piece.Square(m.Square), piece.Piece(m.After), m.History)
		r.evidence.reported(m)
	case *coordinator.Open:
		r.loading = true
	case *coordinator.Restarted:
		r.followRestart(m)
	}
	return lighten(message), r.working()
}

func (r *recorder) followRestart(news *coordinator.Restarted) {
	if news.Address != coordinator.Self {
		s := piece.Square(news.Address)
		r.track(s, piece.Blank, nil)
		r.stale.Set(s)
		return
	}
	r.stale = game.AllSquares
	if news.Exit == "" { // The first coordinator of a tree starts with 64 new squares.
		r.quad, r.histories = board.Quad{}, [64]*actorv1.History{}
	}
}

func (r *recorder) noteReceipt(receipt delivery.Receipt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.NoteReceipt(receipt)
}

func isQuery(call *api.Call) bool { return api.KindOf(call.Request).Class == api.Query }

func (r *recorder) track(s piece.Square, p piece.Piece, history *actorv1.History) {
	if p == piece.Blank {
		history = nil // after a lift it is the history of the piece handed over
	}
	r.quad, r.histories[s] = r.quad.With(s, p), history
	r.stale.Clear(s)
}

func (r *recorder) newOperation(name, detail string) *operation {
	return &operation{id: r.NewID(), name: name, detail: detail, before: r.quad, time: r.game.Clock.Now()}
}

func (r *recorder) operationOf(call *api.Call) *operation {
	if r.callID != call.ID {
		r.callID, r.asked = call.ID, r.newOperation(methodName(call.Request), arguments(call.Request))
	}
	return r.asked
}

// working returns the operation under way. Messages that no call has caused are a repair.
func (r *recorder) working() *operation {
	if r.current == nil {
		r.current = r.newOperation("Repair", "")
		r.current.done = true
		if r.game.Committed() == nil {
			r.current.name = "Wake"
		}
	}
	return r.current
}

// Observe follows the coordinator from one operation to the next.
func (r *recorder) Observe(effect any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.evidence.observe(effect, r.game)
	switch e := effect.(type) {
	case *hosting.Publish:
		r.found, r.loading = cmp.Or(r.found, e.Game.Core), false
	case coordinator.Rested:
		r.current = nil
	case hosting.Serving:
		if r.current = nil; isQuery(e.Call) {
			return
		}
		if r.current = r.operationOf(e.Call); !r.current.begun {
			r.current.begun, r.current.before = true, r.quad
		}
	case *hosting.Reply:
		if r.answered = e.Call.ID; isQuery(e.Call) {
			return
		}
		op, outcome := r.operationOf(e.Call), "ok"
		if op.done, op.err = true, e.Err; e.Err != nil {
			outcome = e.Err.Error()
		}
		answer := &remark{name: "answer", detail: outcome}
		r.Write(record{ID: r.NewID(), Extra: op, From: coordinator.Self, To: coordinator.Client, Message: answer})
		r.current = nil
	}
}
