package actors

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// recordedMessages is how many of a game's latest messages are kept. Times
// Config.MaxRecorded, it bounds the memory of the whole server's traces.
const recordedMessages = 1024

const chunkSize = 64

// recorder keeps a game's latest messages, sorted into operations, and holds
// new ones back while the game is paused. Debuggers fetch from it at their own
// pace, so their number and their speed cost the game nothing.
type recorder struct {
	game   *game
	remove func()
	users  int // guarded by Games.mu
	paused atomic.Bool

	mu      sync.Mutex
	ring    [recordedMessages / chunkSize]*[chunkSize]record // made as needed, since most games are short
	written uint64
	ids     uint64

	call    *call
	asked   *operation // the call's
	current *operation // the one that the actors are working on; nil at rest

	// The squares, by their own reports.
	quad      board.Quad
	histories [64]*actorv1.History
	unseated  board.Bitboard

	answeredVersion uint64
	doubled         bool // a call has made more than one change
	atDisk          bool

	pause
}

type record struct {
	id        uint64
	operation *operation
	letter    delivery.Letter
	fate      string
}

type operation struct {
	id           uint64
	name, detail string
	time         time.Time
	before       board.Quad
	version      uint64 // of the game before the call's own change
	done         bool
	err          error
}

// record gives a game a recorder, at the cost of the game that has had one
// longest and has no debugger. It needs Games.mu.
func (gs *Games) record(g *game) *recorder {
	if r := g.recorder.Load(); r != nil {
		return r
	}
	if len(gs.recorded) >= gs.config.MaxRecorded {
		i := slices.IndexFunc(gs.recorded, func(old *game) bool { return old.recorder.Load().users == 0 })
		if i < 0 {
			return nil
		}
		gs.recorded[i].recorder.Swap(nil).remove()
		gs.recorded = slices.Delete(gs.recorded, i, i+1)
	}
	// Ids begin at the time, so that they keep rising across sleep and restarts.
	r := &recorder{game: g, unseated: allSquares, ids: uint64(gs.config.Clock.Now().UnixMicro())}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove = g.post.Hold(r.take)
	if l := g.committed.Load(); l != nil {
		r.quad, r.unseated = l.mirror, 0
		for s := range allSquares.Squares() {
			r.histories[s] = l.histories.at(s)
		}
	}
	g.recorder.Store(r)
	gs.recorded = append(gs.recorded, g)
	return r
}

// take sees every letter of the game, and reports whether it holds this one back.
func (r *recorder) take(parcel delivery.Parcel) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry := record{letter: parcel.Letter, fate: parcel.Fate.Note}
	switch m := parcel.Message.(type) {
	case *call:
		if isQuery(m.request) || m.answered.Load() {
			return false
		}
		// Calls and the journal's answers point to far more than a trace should keep alive.
		entry.operation = r.operationOf(m)
		entry.letter.Message = entry.operation
	case *journalAnswer:
		entry.letter.Message, r.atDisk = &journalRequest{m.stamp, m.name}, false
	case *journalRequest:
		r.atDisk = true
	case *actorv1.Changed:
		r.track(piece.Square(m.Square), piece.Piece(m.After), m.History)
	case restarted:
		if s := piece.Square(m.child.Index()); m.child.Index() == coordinatorAddress {
			r.unseated, r.atDisk = allSquares, false
		} else {
			r.track(s, piece.Blank, nil)
			r.unseated.Set(s)
		}
	}
	if entry.operation == nil {
		entry.operation = r.working()
	}
	entry.id = r.newID()
	if parcel.CanHold() && r.holds(entry, parcel) {
		return true
	}
	r.write(entry)
	return false
}

func (r *recorder) track(s piece.Square, p piece.Piece, history *actorv1.History) {
	if p == piece.Blank {
		history = nil // after a lift it is the history of the piece handed over
	}
	r.quad, r.histories[s] = r.quad.With(s, p), history
	r.unseated.Clear(s)
}

func (r *recorder) newID() uint64 {
	r.ids++
	return r.ids
}

func (r *recorder) write(entry record) {
	*r.at(r.written) = entry
	r.written++
}

// at returns the place in the ring of the n-th message.
func (r *recorder) at(n uint64) *record {
	chunk := &r.ring[n%recordedMessages/chunkSize]
	if *chunk == nil {
		*chunk = new([chunkSize]record)
	}
	return &(*chunk)[n%chunkSize]
}

func (r *recorder) newOperation(name, detail string) *operation {
	return &operation{id: r.newID(), name: name, detail: detail, before: r.quad, time: r.game.games.config.Clock.Now()}
}

func (r *recorder) operationOf(c *call) *operation {
	if r.call != c {
		r.call, r.asked = c, r.newOperation(methodName(c.request), arguments(c.request))
	}
	return r.asked
}

// working returns the operation under way. Messages that no call has caused are a repair.
func (r *recorder) working() *operation {
	if r.current == nil {
		r.current = r.newOperation("Repair", "")
		r.current.done = true
		if r.game.committed.Load() == nil {
			r.current.name = "Wake"
		}
	}
	return r.current
}

// attempting says that the actors now work on a call, or with nil that they rest.
func (r *recorder) attempting(c *call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current = nil; c == nil || isQuery(c.request) {
		return
	}
	r.current = r.operationOf(c)
	if r.current.version == 0 {
		r.current.before = r.quad
	}
	if l := r.game.committed.Load(); l != nil && !bytes.Equal(l.last.Fingerprint, c.fingerprint) {
		r.current.version = l.committed().Version
	}
}

func (r *recorder) answered(c *call, response proto.Message, err error) {
	if isQuery(c.request) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	op, outcome := r.operationOf(c), "ok"
	if op.done, op.err = true, err; err != nil {
		outcome = err.Error()
	}
	if changed, ok := response.(interface{ GetGame() *boarddv1.Game }); ok && err == nil {
		r.answeredVersion = max(r.answeredVersion, changed.GetGame().Version)
		r.doubled = r.doubled || (op.version != 0 && changed.GetGame().Version > op.version+1)
	}
	r.write(record{id: r.newID(), operation: op, letter: delivery.Letter{From: coordinatorAddress, To: clientAddress, Message: remark{"answer", outcome}}})
	r.call, r.asked, r.current = nil, nil, nil
}
