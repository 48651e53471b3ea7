package api

import (
	"regexp"
	"strings"
	"unicode"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxTags     = 64
	maxTagBytes = 255 // of a value, as in PGN, and of a player's name
)

var tagName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_]{0,63}$`)

var ownTags = []*boarddv1.Tag{
	{Name: "Result"}, {Name: "Termination"}, {Name: "PlyCount"}, {Name: "Variant"}, {Name: "FEN"}, {Name: "SetUp"},
}

// ImportPrefix begins the id of every imported game, and of no other.
const ImportPrefix = "pgn-"

// CopyTags builds tags afresh, without any unknown fields.
func CopyTags(tags []*boarddv1.Tag) (copies []*boarddv1.Tag) {
	for _, tag := range tags {
		copies = append(copies, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
	}
	return copies
}

// CheckSetup checks what a new game is told besides its position and its time control.
func CheckSetup(request *boarddv1.CreateGameRequest) error {
	switch timeout := request.FirstMoveTimeout; {
	case strings.HasPrefix(request.GameId, ImportPrefix):
		return BadField("game_id", "may not begin with %q, which is kept for imported games", ImportPrefix)
	case request.Lab && (request.Seated || request.TimeControl != nil || timeout != nil):
		return BadField("lab", "has no sides, and so no seats or clocks")
	case timeout == nil && request.ForfeitNoShow:
		return BadField("forfeit_no_show", "needs a first_move_timeout")
	case timeout != nil:
		if err := checkSpan("first_move_timeout", "a time", timeout.AsDuration()); err != nil {
			return err
		}
	}
	return checkLabels(request.White, request.Black, request.Tags)
}

func checkLabels(white, black string, tags []*boarddv1.Tag) error {
	switch {
	case !isLine(white) || !isLine(black):
		return BadField("white", "and black must each be one line of at most %d bytes", maxTagBytes)
	case len(tags) > maxTags:
		return BadField("tags", "are at most %d", maxTags)
	}
	for i, tag := range tags {
		switch {
		case !tagName.MatchString(tag.Name):
			return BadField("tags", "%.70q is not a name of up to 64 letters, digits and '_'", tag.Name)
		case !isLine(tag.Value):
			return BadField("tags", "the value of %s must be one line of at most %d bytes", tag.Name, maxTagBytes)
		case findTag(ownTags, tag.Name) != nil:
			return BadField("tags", "%s is the server's to write, from the game itself", tag.Name)
		case findTag(tags[:i], tag.Name) != nil:
			return BadField("tags", "%s is given twice", tag.Name)
		}
	}
	return nil
}

func isLine(text string) bool {
	return len(text) <= maxTagBytes && !strings.ContainsFunc(text, unicode.IsControl)
}

func findTag(tags []*boarddv1.Tag, name string) *boarddv1.Tag {
	for _, tag := range tags {
		if strings.EqualFold(tag.Name, name) {
			return tag
		}
	}
	return nil
}
