package state

import (
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/board"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Entry returns the journal entry that makes a draft the next version. If the
// draft is at another ply than the last version, a new turn begins now.
func (g *Game) Entry(change Change, now clocks.Instant) *journalv1.Entry {
	if g.Core.Ply() != g.View().Ply {
		g.clocks.BeginTurn(now.Uptime)
	}
	// The parts live and die together, so they are one allocation.
	parts := new(struct {
		entry journalv1.Entry
		event boarddv1.GameEvent
		time  timestamppb.Timestamp
		view  viewRoom
	})
	entry, event := &parts.entry, &parts.event
	parts.time.Seconds, parts.time.Nanos = now.Wall.Unix(), int32(now.Wall.Nanosecond())
	event.Kind, event.Plies, event.Game, event.Time = change.Kind, change.Plies, g.nextView(g.View(), &parts.view), &parts.time
	entry.Event = event
	if change.Moved || change.Kind == boarddv1.EventKind_EVENT_KIND_MOVED {
		event.Move, event.Effect = event.Game.LastMove, view.Effect(g.Core.LastAction().Effect)
	}
	if change.Kind == boarddv1.EventKind_EVENT_KIND_REPLACED {
		event.Move = event.Game.LastMove
	}
	change.amend(event.Game)
	event.Game.EndTime = endTime(g.View(), event.Game, event.Time)
	g.storeTime(entry, now)
	if !search.SameSummary(g.View(), event.Game) {
		entry.Summary = search.Summarize(event.Game, g.first.Tags)
	}
	return entry
}

// Commit notes that a draft's entry is stored.
func (g *Game) Commit(entry *journalv1.Entry) {
	if g.source != nil {
		g.source = g.source.After(entry)
	} else if entry.Score != "" {
		g.source = imports.Source{}.After(entry)
	}
	g.last = entry
	if entry.RequestId != "" {
		g.keys = g.keys.With(entry.RequestId, entry.Event.Game.Version)
	}
	side := offeredBy(entry.Event.Kind, entry.Event.Game.DrawOffer, entry.Event.Game.TakebackOffer)
	if side != api.Nobody {
		g.offers[side]++
	}
}

// viewRoom is the memory for a game as callers see it.
type viewRoom struct {
	game     boarddv1.Game
	lastMove boarddv1.Move
}

// nextView describes the game as the version that follows another.
func (g *Game) nextView(previous *boarddv1.Game, room *viewRoom) *boarddv1.Game {
	next := &room.game
	*next = boarddv1.Game{
		Id: previous.Id, Version: previous.Version + 1, CreateTime: previous.CreateTime, PlayOn: g.playOn,
		Fen: view.FEN(g.Core), Lab: g.Core.IsLab(), Status: boarddv1.Status_STATUS_ONGOING, Result: "*", Event: previous.Event, Date: previous.Date,
		Ply: g.Core.Ply(), Redoable: g.Core.Undone(),
		Seated: previous.Seated, White: previous.White, Black: previous.Black, DrawOffer: g.drawOffer, TakebackOffer: g.takebackOffer,
		FirstMoveTimeout: previous.FirstMoveTimeout, ForfeitNoShow: previous.ForfeitNoShow, ClocksStopped: g.stopped, Locked: g.locked,
		EditedTags: previous.EditedTags, WhiteReissues: previous.WhiteReissues, BlackReissues: previous.BlackReissues,
	}
	if g.Core.Ply() > 0 {
		next.LastMove = view.Move(g.Core.LastAction(), &room.lastMove)
	}
	if !g.Core.IsLab() {
		position := g.Core.Chess().Position()
		next.Turn, next.Check, next.Chess960 = api.ColorOf(position.Turn()), position.InCheck(), position.IsChess960()
	}
	end, over := g.ending()
	chess, unfinished := g.Core.Chess().(board.Unfinished)
	if over {
		next.Status, next.Winner, next.Result, next.Termination = end.status, end.winner(), end.result, end.termination
		next.CannotMate = end.cannotMate
	} else if unfinished {
		for _, claim := range chess.Claims() {
			next.Claimable = append(next.Claimable, view.Claim(claim))
		}
	}
	return next
}
