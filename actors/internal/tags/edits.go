package tags

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Edits are part of the game, so that its first and last entries are still all that a search reads.

// MergeEdits checks a request, and returns all of a game's edits once it is made. A name is its side's tag.
func MergeEdits(earlier []*boarddv1.Tag, request *boarddv1.EditGameRequest) ([]*boarddv1.Tag, error) {
	edits := Copy(request.Tags)
	if request.White != nil {
		edits = append(edits, &boarddv1.Tag{Name: "White", Value: *request.White})
	}
	if request.Black != nil {
		edits = append(edits, &boarddv1.Tag{Name: "Black", Value: *request.Black})
	}
	if len(edits) == 0 {
		return nil, api.BadField("tags", "or a name must be given")
	}
	if err := Check(request.GetWhite(), request.GetBlack(), edits); err != nil {
		return nil, err
	}
	merged := overlay(earlier, edits)
	if len(merged) > MaxCount {
		return nil, api.BadField("tags", "of one game can be edited up to %d", MaxCount)
	}
	return merged, nil
}

// SetEdits gives a game its edits, and the fields that follow from them.
func SetEdits(game *boarddv1.Game, edits []*boarddv1.Tag) {
	game.EditedTags = edits
	for name, field := range map[string]*string{"White": &game.White, "Black": &game.Black, "Event": &game.Event, "Date": &game.Date} {
		if Find(edits, name) != nil {
			*field = Short(edits, name)
		}
	}
}

// overlay keeps the place and spelling of the tags that it gives a new value.
func overlay(tags, edits []*boarddv1.Tag) []*boarddv1.Tag {
	tags = Copy(tags)
	for _, edit := range Copy(edits) {
		if tag := Find(tags, edit.Name); tag != nil {
			tag.Value = edit.Value
		} else {
			tags = append(tags, edit)
		}
	}
	return tags
}

func withEdits(created, edits []*boarddv1.Tag) []*boarddv1.Tag {
	if len(edits) == 0 {
		return created
	}
	return slices.DeleteFunc(overlay(created, edits), func(tag *boarddv1.Tag) bool { return tag.Value == "" && Find(edits, tag.Name) != nil })
}

// NewlyEdited returns the names of the tags that were edited between two versions of a game.
func NewlyEdited(before, after *boarddv1.Game) (names []string) {
	for _, edit := range after.GetEditedTags() {
		if earlier := Find(before.GetEditedTags(), edit.Name); earlier == nil || earlier.Value != edit.Value {
			names = append(names, edit.Name)
		}
	}
	return names
}

// FromFile returns the tags of a file's game.
func FromFile(game *pgn.Game) (tags []*boarddv1.Tag) {
	for _, tag := range game.Tags {
		tags = append(tags, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
	}
	return tags
}

// FollowFile returns an import's edits once its tags have gone from its first file's to its latest's.
// The arbiter's edits stand. A tag that was edited stays among the edits, so that the feed sees it change back.
func FollowFile(earlier, first, latest []*boarddv1.Tag, arbiterEdits []string) ([]*boarddv1.Tag, error) {
	var changes []*boarddv1.Tag
	for _, tag := range slices.Concat(latest, first, earlier) {
		value := Find(latest, tag.Name).GetValue()
		differs := value != Find(first, tag.Name).GetValue() || Find(earlier, tag.Name) != nil
		byArbiter := slices.ContainsFunc(arbiterEdits, func(name string) bool { return strings.EqualFold(name, tag.Name) })
		if differs && !byArbiter {
			changes = append(changes, &boarddv1.Tag{Name: tag.Name, Value: value})
		}
	}
	edits := overlay(earlier, changes)
	// Every later entry of the game repeats its edits.
	const maxBytes = 24 << 10
	if proto.Size(&boarddv1.Game{EditedTags: edits}) > maxBytes {
		return nil, api.Exhausted(api.TooManyChanges, "the tags that differ from the game's first import take more than the limit of %d KiB", maxBytes>>10)
	}
	return edits, nil
}
