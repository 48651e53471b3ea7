package actors

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file says what a [Journal] keeps of a deleted game. None of it has a name or a tag.

// Deleted returns the change that tells of a game's deletion, given its first
// and last entries. It has the game, since those who read it may not have heard the result.
func Deleted(id string, first, last *journalv1.Entry, now time.Time) *journalv1.Change {
	change, game := &journalv1.Change{}, tags.Upgrade(last.GetEvent().GetGame(), first.GetTags())
	if game == nil {
		game = &boarddv1.Game{Id: id} // it is damaged
	} else if first.GetEvent() != nil {
		change.TagHashes = search.HashTags(game, first.Tags)
	}
	change.Event = &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_DELETED, Game: tags.Anonymous(game), Time: timestamppb.New(now)}
	change.Event.Game.Version++
	return change
}

// Tombstone returns as much of a deleted game's entry as a repeat of its request needs.
func Tombstone(entry *journalv1.Entry) *journalv1.Entry {
	tombstone := &journalv1.Entry{RequestId: entry.GetRequestId(), Fingerprint: entry.GetFingerprint()}
	if event := entry.GetEvent(); event.GetGame() != nil {
		tombstone.Event = &boarddv1.GameEvent{Kind: event.Kind, Game: tags.Anonymous(event.Game), Time: event.Time}
	}
	return tombstone
}

// Anonymize takes the names and tags out of a deletion that format 2 stored. It leaves any other change as it is.
func Anonymize(change *journalv1.Change) {
	if event := change.Event; event.GetKind() == boarddv1.EventKind_EVENT_KIND_DELETED && event.Game != nil {
		event.Game, change.Summary = tags.Anonymous(event.Game), nil
	}
}
