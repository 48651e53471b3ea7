package tags

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Each version of a game carries all of its edits, so that a search needs to read
// only the game's first and last entries.

// MergeEdits checks a request, and returns a game's earlier edits with the request's added.
// A player's new name counts as an edit of the tag White or Black.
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

// overlay returns a copy of tags with edits applied. A tag that gets a new value keeps its place and spelling.
func overlay(tags, edits []*boarddv1.Tag) []*boarddv1.Tag {
	tags = Copy(tags)
	for _, edit := range Copy(edits) {
		tag := Find(tags, edit.Name)
		if tag != nil {
			tag.Value = edit.Value
		} else {
			tags = append(tags, edit)
		}
	}
	return tags
}

// withEdits applies edits to the tags that a game was created with. An edit with an empty value removes its tag.
func withEdits(created, edits []*boarddv1.Tag) []*boarddv1.Tag {
	if len(edits) == 0 {
		return created
	}
	return slices.DeleteFunc(overlay(created, edits), func(tag *boarddv1.Tag) bool { return tag.Value == "" && Find(edits, tag.Name) != nil })
}

// NewlyEdited returns the names of the tags that were edited between two versions of a game.
func NewlyEdited(before, after *boarddv1.Game) (names []string) {
	for _, edit := range after.GetEditedTags() {
		earlier := Find(before.GetEditedTags(), edit.Name)
		if earlier == nil || earlier.Value != edit.Value {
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

// FollowFile returns the edits that turn the tags of an import's first file into those of
// its latest file. It leaves alone the tags that the arbiter has edited. A tag that was
// edited earlier stays among the edits, so that the feed sees it change back.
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
	// Every later entry of the game repeats its edits, so their size is limited.
	const maxBytes = 24 << 10
	if proto.Size(&boarddv1.Game{EditedTags: edits}) > maxBytes {
		return nil, api.Exhausted(api.TooManyChanges, "the tags that differ from the game's first import take more than the limit of %d KiB", maxBytes>>10)
	}
	return edits, nil
}
