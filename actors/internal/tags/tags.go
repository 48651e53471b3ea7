// Package tags says which PGN tags a game has: those that it was created with, as
// they have been edited since, and those that follow from its state. The export,
// the filters and GetGame all take a game's tags from here, so they always agree.
package tags

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/timecontrol"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// IsUnknown reports whether a value is one of those that PGN uses for "not known".
func IsUnknown(value string) bool { return value == "" || value == "?" || value == "????.??.??" }

// Short returns a tag's value for use in a field of a game. The value is cut to
// [MaxBytes], and is empty if it is unknown.
func Short(tags []*boarddv1.Tag, name string) string {
	value := Find(tags, name).GetValue()
	if IsUnknown(value) {
		return ""
	}
	return strings.ToValidUTF8(value[:min(len(value), MaxBytes)], "")
}

// SetEventAndDate fills those fields of a game from the tags that it was created with.
func SetEventAndDate(game *boarddv1.Game, created []*boarddv1.Tag) {
	game.Event, game.Date = Short(created, "Event"), Short(created, "Date")
	if Find(created, "Date") == nil && !api.IsImported(game) {
		game.Date = game.CreateTime.AsTime().Format("2006.01.02")
	}
}

// Export returns the tags of a game's export, given those that it was created with.
// It leaves it to the PGN writer to add the tags of the starting position.
func Export(game *boarddv1.Game, created []*boarddv1.Tag) pgn.Tags {
	tags := make(pgn.Tags, 0, len(created)+7)
	edited := withEdits(created, game.EditedTags)
	for _, tag := range edited {
		tags = append(tags, pgn.Tag{Name: tag.Name, Value: tag.Value})
	}
	if !api.IsImported(game) {
		tags.Set("Date", game.Date)
		tags.Set("White", game.White)
		tags.Set("Black", game.Black)
	}
	setControlTags(&tags, game.Clocks.GetControl())
	if game.Chess960 {
		tags.Set("Variant", "Chess960")
	}
	if Find(edited, "PlyCount") != nil {
		tags.Set("PlyCount", strconv.FormatUint(uint64(game.Ply), 10))
	}
	tags.Set("Result", game.Result)
	ongoing := game.Status == boarddv1.Status_STATUS_ONGOING
	asInFile := api.IsImported(game) && ongoing && cmp.Or(Short(edited, "Result"), "*") == "*" || api.AsImported(game)
	switch {
	case tags.Get("Termination") != "" && (asInFile || !ongoing && game.Termination == Short(created, "Termination")):
		// The tag already has the file's whole text, which the game's field may have cut short.
	case game.Termination != "":
		tags.Set("Termination", game.Termination)
	case ongoing && !asInFile:
		tags.Set("Termination", pgn.Termination(0))
	}
	return tags
}

// Current returns the tags that a game was created with, with its present result and length.
func Current(game *boarddv1.Game, created []*boarddv1.Tag) []*boarddv1.Tag {
	if !api.IsImported(game) {
		return withEdits(created, game.EditedTags) // Only an import can have the tags below.
	}
	tags, exported := Copy(withEdits(created, game.EditedTags)), Export(game, created)
	for _, name := range []string{"Result", "Termination", "PlyCount"} {
		tag := Find(tags, name)
		if tag != nil {
			tag.Value = exported.Get(name)
		}
	}
	return tags
}

// Copy copies tags field by field, which drops any unknown fields of a request.
func Copy(tags []*boarddv1.Tag) (copies []*boarddv1.Tag) {
	for _, tag := range tags {
		copies = append(copies, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
	}
	return copies
}

// Find returns the first tag with a name, or nil. It ignores the case of the name.
func Find(tags []*boarddv1.Tag, name string) *boarddv1.Tag {
	for _, tag := range tags {
		if strings.EqualFold(tag.Name, name) {
			return tag
		}
	}
	return nil
}

// setControlTags gives two controls a tag each, since TimeControl can hold only one.
func setControlTags(tags *pgn.Tags, control *boarddv1.TimeControl) {
	switch {
	case control == nil:
	case control.Black == nil:
		tags.Set("TimeControl", timecontrol.Format(control))
	default:
		tags.Set("TimeControl", "?")
		tags.Set("WhiteTimeControl", timecontrol.Format(control))
		tags.Set("BlackTimeControl", timecontrol.Format(control.Black))
	}
}
