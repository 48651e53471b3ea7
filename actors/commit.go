package actors

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// admit serves a call unless it may not be, or has been already. A repeat is
// looked for first: its version and its move are stale because it succeeded.
func (c *coordinator) admit(serve step) error {
	if c.ledger.isLab() && !mayUseLabs(c.call.ctx) {
		return labForbidden()
	}
	request, changes := c.call.request.(change)
	if !changes {
		return serve()
	}
	if last := c.ledger.last; last.RequestId == request.GetRequestId() && bytes.Equal(last.Fingerprint, c.call.fingerprint) {
		return c.answer(response(request, last.Event), nil)
	}
	if id := request.GetRequestId(); id != "" {
		if version, seen := c.receipts[digestOf([]byte(id))]; seen {
			return c.answerAgain(request, uint64(version))
		}
	}
	version := c.ledger.committed().Version
	if expected, given := expectedVersion(request); given && expected != version {
		return refusal(codes.Aborted, "VERSION_MISMATCH", "the game is at version %d, not %d", version, expected).
			with("version", strconv.FormatUint(version, 10))
	}
	if limit := c.config().MaxVersion; version >= uint64(limit) {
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
				return journalError(id, err)
			case len(entries) == 0 || !bytes.Equal(entries[0].Fingerprint, c.call.fingerprint):
				return requestReused(request.GetRequestId())
			default:
				return c.answer(response(request, entries[0].Event), nil)
			}
		})
	})
	return nil
}

// conclude commits a change that ends the game and moves no piece.
func (c *coordinator) conclude(kind boarddv1.EventKind, err error) error {
	if err != nil {
		return err
	}
	return c.commit(&boarddv1.GameEvent{Kind: kind})
}

// commit appends the draft to the journal. That is the commit point: only
// after it does the mirror change, do watchers hear, and is the caller answered.
func (c *coordinator) commit(event *boarddv1.GameEvent) error {
	event.Game, event.Time = c.draft.view(c.ledger.committed()), timestamppb.New(c.config().Clock.Now())
	if event.Kind == boarddv1.EventKind_EVENT_KIND_MOVED || event.Kind == boarddv1.EventKind_EVENT_KIND_REPLACED {
		event.Move = event.Game.LastMove
	}
	entry := &journalv1.Entry{Event: event, RequestId: c.call.request.(change).GetRequestId(), Fingerprint: c.call.fingerprint}

	resume := c.consult("append", "appended")
	c.config().Journal.Append(c.epoch, entry, func(err error) {
		if err == nil {
			c.tree.game.stored.Store(event.Game.Version)
		}
		resume(func() error { return c.onAppended(entry, err) })
	})
	return nil
}

func (c *coordinator) onAppended(entry *journalv1.Entry, err error) error {
	if errors.Is(err, ErrFull) {
		return journalError(c.tree.game.id, err)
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
	}
	c.publish()
	return c.answer(response(c.call.request, entry.Event), nil)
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
		c.tree.game.games.feeds.publish(c.ledger.last.Event)
	}
}

// response is the answer to a request that caused an event. It depends on
// nothing else, which is why a repeat can get the same one.
func response(request proto.Message, event *boarddv1.GameEvent) proto.Message {
	switch request.(type) {
	case *boarddv1.MakeMoveRequest:
		return &boarddv1.MakeMoveResponse{Game: event.Game, Effect: event.Effect}
	case *boarddv1.MoveToRequest:
		return &boarddv1.MoveToResponse{Game: event.Game, Effect: event.Effect}
	case *boarddv1.UndoRequest:
		return &boarddv1.UndoResponse{Game: event.Game}
	case *boarddv1.RedoRequest:
		return &boarddv1.RedoResponse{Game: event.Game}
	case *boarddv1.ResignRequest:
		return &boarddv1.ResignResponse{Game: event.Game}
	case *boarddv1.ClaimDrawRequest:
		return &boarddv1.ClaimDrawResponse{Game: event.Game}
	case *boarddv1.ReplaceRequest:
		return &boarddv1.ReplaceResponse{Game: event.Game}
	default:
		panic(fmt.Sprintf("a %T changes a game but has no response", request))
	}
}
