package api

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxTags      = 64
	maxTagBytes  = 255 // of a value, as in PGN, and of a player's name
	maxBase      = 30 * 24 * time.Hour
	maxIncrement = 24 * time.Hour
)

var tagName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_]{0,63}$`)

var ownTags = []*boarddv1.Tag{
	{Name: "Result"}, {Name: "Termination"}, {Name: "PlyCount"}, {Name: "Variant"}, {Name: "FEN"}, {Name: "SetUp"},
}

// ImportPrefix begins the id of every imported game, and of no other.
const ImportPrefix = "pgn-"

// CopyControl builds a time control afresh, since that of a request may carry
// unknown fields of any size, and durations that are not well formed.
func CopyControl(control *boarddv1.TimeControl) *boarddv1.TimeControl {
	if control == nil {
		return nil
	}
	return &boarddv1.TimeControl{Base: durationpb.New(control.Base.AsDuration()), Increment: durationpb.New(control.Increment.AsDuration())}
}

// CopyTags builds tags afresh, without any unknown fields.
func CopyTags(tags []*boarddv1.Tag) (copies []*boarddv1.Tag) {
	for _, tag := range tags {
		copies = append(copies, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
	}
	return copies
}

// CheckSetup checks what a new game is told besides its position.
func CheckSetup(request *boarddv1.CreateGameRequest) error {
	control := request.TimeControl
	switch base, increment := control.GetBase().AsDuration(), control.GetIncrement().AsDuration(); {
	case strings.HasPrefix(request.GameId, ImportPrefix):
		return BadField("game_id", "may not begin with %q, which is kept for imported games", ImportPrefix)
	case request.Lab && (request.Seated || control != nil):
		return BadField("lab", "has no sides, and so no seats or clocks")
	case control != nil && (base < time.Second || base > maxBase):
		return BadField("time_control", "needs a base from 1 second to 30 days, not %v", base)
	case increment < 0 || increment > maxIncrement:
		return BadField("time_control", "needs an increment from 0 to 24 hours, not %v", increment)
	case !isLine(request.White) || !isLine(request.Black):
		return BadField("white", "and black must each be one line of at most %d bytes", maxTagBytes)
	case len(request.Tags) > maxTags:
		return BadField("tags", "are at most %d", maxTags)
	}
	for i, tag := range request.Tags {
		switch {
		case !tagName.MatchString(tag.Name):
			return BadField("tags", "%.70q is not a name of up to 64 letters, digits and '_'", tag.Name)
		case !isLine(tag.Value):
			return BadField("tags", "the value of %s must be one line of at most %d bytes", tag.Name, maxTagBytes)
		case findTag(ownTags, tag.Name) != nil:
			return BadField("tags", "%s is the server's to write, from the game itself", tag.Name)
		case findTag(request.Tags[:i], tag.Name) != nil:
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
