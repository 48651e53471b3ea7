package actors

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// admit serves a call unless it may not be, or has been already. A repeat is
// looked for first: its version and its move are stale because it succeeded.
func (c *coordinator) admit(serve step) error {
	if err := c.call.caller.mayCall(c.ledger.committed(), c.call.request); err != nil {
		return err
	}
	request, changes := c.call.request.(change)
	if last := c.ledger.last; changes && last.RequestId == c.call.requestID && bytes.Equal(last.Fingerprint, c.call.fingerprint) {
		return c.answer(response(request, last.Event), nil)
	}
	if id := c.call.requestID; id != "" {
		if version, seen := c.receipts[digestOf([]byte(id))]; seen {
			return c.answerAgain(request, uint64(version))
		}
	}
	// Either of these is a change of its own, after which the call is served.
	if flag := c.ledger.flag(); flag != 0 {
		if owed := c.tree.game.games.arbiter.owes(c.tree.game.id); owed > 0 {
			return c.refund(owed)
		}
		if flag <= c.call.arrived {
			return c.dropFlag()
		}
	}
	if !changes {
		return serve()
	}
	if !c.honoursTicket() {
		return moved(c.tree.game.id)
	}
	version := c.ledger.committed().Version
	if expected, given := expectedVersion(request); given && expected != version {
		return refusal(codes.Aborted, "VERSION_MISMATCH", "the game is at version %d, not %d", version, expected).
			with("version", strconv.FormatUint(version, 10))
	}
	if err := c.call.caller.mayChange(c.ledger.committed(), request); err != nil {
		return err
	}
	if limit := c.config().MaxVersion; version >= uint64(limit) && !endsGame(request) {
		return refusal(codes.ResourceExhausted, "TOO_MANY_CHANGES", "a game takes at most %d changes", limit)
	}
	return serve()
}

// answerAgain gives the answer that a request got the first time.
func (c *coordinator) answerAgain(request change, version uint64) error {
	id, resume := c.tree.game.id, c.consult("read", "entries")
	c.config().Journal.Read(id, version, 1, func(entries []*journalv1.Entry, err error) {
		resume(func() error {
			switch {
			case err != nil:
				return readError(id, err)
			case len(entries) == 0 || !bytes.Equal(entries[0].Fingerprint, c.call.fingerprint):
				return requestReused(request.GetRequestId())
			default:
				return c.answer(response(request, entries[0].Event), nil)
			}
		})
	})
	return nil
}

// commit stores the call's change, and then answers it.
func (c *coordinator) commit(event *boarddv1.GameEvent) error {
	entry := &journalv1.Entry{Event: event, RequestId: c.call.requestID, Fingerprint: c.call.fingerprint}
	if score, imports := c.call.request.(*actorv1.PlayScore); imports {
		entry.Moves = score.Moves
	}
	return c.append(entry, func() error { return c.answer(response(c.call.request, event), nil) })
}

// append writes the draft to the journal. That is the commit point: only after
// it does the mirror change, do watchers hear, and is the caller answered.
func (c *coordinator) append(entry *journalv1.Entry, then step) error {
	event, now := entry.Event, c.tree.game.games.now()
	if c.draft.past != c.ledger.past {
		c.draft.clocks.turnBegan = now.uptime
	}
	event.Game, event.Time = c.draft.view(c.ledger.committed()), timestamppb.New(now.wall)
	if event.Game.Clocks = c.draft.viewClocks(now); event.Game.Clocks != nil {
		entry.TurnBeganNanos, entry.FlagNanos = int64(c.draft.clocks.turnBegan), int64(c.draft.flag())
	}
	if event.Kind == boarddv1.EventKind_EVENT_KIND_MOVED || event.Kind == boarddv1.EventKind_EVENT_KIND_REPLACED {
		event.Move = event.Game.LastMove
	}

	resume := c.consult("append", "appended")
	c.config().Journal.Append(c.epoch, entry, func(err error) {
		if err == nil {
			c.tree.game.stored.Store(event.Game.Version)
		}
		arbiter := &c.tree.game.games.arbiter
		if entry.FlagNanos != 0 {
			arbiter.expect(time.Duration(entry.FlagNanos))
		}
		if err != nil && !errors.Is(err, ErrFull) {
			arbiter.call(event.Game.Id) // it may be stored all the same, and then watchers must hear
		}
		resume(func() error { return c.onAppended(entry, err, then) })
	})
	return nil
}

func (c *coordinator) onAppended(entry *journalv1.Entry, err error, then step) error {
	if errors.Is(err, ErrFull) {
		return journalError(c.tree.game.id, err)
	}
	if g := c.tree.game; errors.Is(err, ErrFenced) && c.config().Sharing != nil {
		g.games.remove(g, c.self, moved(g.id)) // reading back would take the game from its new owner
		return moved(g.id)
	}
	if err != nil {
		// The entry may be stored, or another owner may have written. Never guess: read back.
		c.forget()
		return &setback{cause: fmt.Sprintf("the journal failed: %v", err)}
	}
	c.draft.last = entry
	c.ledger, c.written = new(c.draft), 0
	c.receipts = addReceipt(c.receipts, entry)
	if entry.Event.Kind == boarddv1.EventKind_EVENT_KIND_MOVED {
		c.counters().moves.Add(1)
	} else if len(entry.Moves) > 0 {
		c.counters().moves.Add(int64(len(entry.Moves)))
	}
	c.publish()
	return then()
}

func addReceipt(receipts map[digest]uint32, entry *journalv1.Entry) map[digest]uint32 {
	if entry.RequestId == "" {
		return receipts
	}
	if receipts == nil {
		receipts = map[digest]uint32{}
	}
	receipts[digestOf([]byte(entry.RequestId))] = uint32(entry.Event.Game.Version)
	return receipts
}

func (c *coordinator) publish() {
	if !c.self.Retired() {
		c.tree.game.committed.Store(c.ledger)
		c.tree.game.epoch.Store(c.epoch)
		c.tree.game.games.feeds.publish(c.ledger.last.Event)
	}
}
