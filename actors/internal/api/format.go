package api

import (
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// NeedsFormat2 reports whether a server of format 1 could misread an entry.
// What a game is created with is looked at only in its first entry.
func NeedsFormat2(entry *journalv1.Entry) bool {
	event, game := entry.GetEvent(), entry.GetEvent().GetGame()
	over := game.GetStatus() > boarddv1.Status_STATUS_ONGOING
	switch event.GetKind() {
	case boarddv1.EventKind_EVENT_KIND_CREATED:
		c := game.GetClocks().GetControl()
		return IsImported(game) || game.GetFirstMoveTimeout() != nil ||
			c.GetMoves() > 0 || c.GetDelay() != nil || c.GetPerMove() != nil || c.GetBlack() != nil
	case boarddv1.EventKind_EVENT_KIND_IMPORTED:
		return true // it read results by other rules, and had no null moves
	case boarddv1.EventKind_EVENT_KIND_MOVED:
		return over && IsImported(game) && game.Status > boarddv1.Status_STATUS_STALEMATE // it plays on there
	case boarddv1.EventKind_EVENT_KIND_REDONE:
		return over && (IsImported(game) || game.Status >= boarddv1.Status_STATUS_THREEFOLD_REPETITION) // it restores no ending
	case boarddv1.EventKind_EVENT_KIND_RESIGNED:
		return game.GetWinner() == Nobody
	case boarddv1.EventKind_EVENT_KIND_DRAW_CLAIMED:
		return event.Move != nil
	default:
		return event.GetKind() > boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED
	}
}
