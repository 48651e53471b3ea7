package search

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A deleted game leaves no name or tag behind. A feed that is filtered by tags
// must still learn of its end, so its deletion is stored with hashes of the tags.

// These are the facts that a hash can state about a tag. They are stored, so they never change.
const (
	tagExists = "exists"
	tagEquals = "equals"
	tagEdited = "edited"
)

// hashFact hashes one fact about a tag. It includes the game's identity, so that
// nobody can tell from the hashes that two games had the same player.
func hashFact(game *boarddv1.Game, fact, name, value string) uint64 {
	digest := api.DigestOf(fmt.Appendf(nil, "%s %d %s %d:%s=%s", game.Id, game.CreateTime.AsTime().UnixNano(), fact, len(name), strings.ToLower(name), value))
	return binary.BigEndian.Uint64(digest[:])
}

// HashTags returns the hashes for a game's deletion, given the tags that it was created with.
func HashTags(game *boarddv1.Game, created []*boarddv1.Tag) (hashes []uint64) {
	exported := tags.Export(game, created)
	for _, tag := range exported {
		value := exported.Get(tag.Name)
		if !tags.IsUnknown(value) {
			hashes = append(hashes, hashFact(game, tagExists, tag.Name, ""), hashFact(game, tagEquals, tag.Name, value))
		}
	}
	for _, tag := range game.EditedTags {
		hashes = append(hashes, hashFact(game, tagEdited, tag.Name, ""))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// hadTag reports whether a deleted game would have passed a filter by one tag.
func hadTag(deletion *journalv1.Change, tag *boarddv1.Tag) bool {
	if tags.IsUnknown(tag.Value) {
		return !slices.Contains(deletion.TagHashes, hashFact(deletion.Event.Game, tagExists, tag.Name, ""))
	}
	return slices.Contains(deletion.TagHashes, hashFact(deletion.Event.Game, tagEquals, tag.Name, tag.Value))
}

// hadEdit reports whether the arbiter had edited a tag of a deleted game.
func hadEdit(deletion *journalv1.Change, name string) bool {
	return slices.Contains(deletion.TagHashes, hashFact(deletion.Event.Game, tagEdited, name, ""))
}
