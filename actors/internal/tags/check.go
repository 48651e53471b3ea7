package tags

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// These are the limits on the tags of one request.
const (
	MaxCount = 64
	MaxBytes = 255 // This limits a tag's value, as PGN does, and a player's name.
)

var tagName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_]{0,63}$`)

// serverTags are the tags that the server writes from the game itself.
var serverTags = []*boarddv1.Tag{
	{Name: "Result"}, {Name: "Termination"}, {Name: "PlyCount"}, {Name: "Variant"}, {Name: "FEN"}, {Name: "SetUp"},
}

// Check refuses the names and tags of a request if a game may not have them.
func Check(white, black string, tags []*boarddv1.Tag) error {
	switch {
	case !isLine(white) || !isLine(black):
		return api.BadField("white", "and black must each be one line of at most %d bytes", MaxBytes)
	case len(tags) > MaxCount:
		return api.BadField("tags", "are at most %d", MaxCount)
	}
	for i, tag := range tags {
		switch {
		case !tagName.MatchString(tag.Name):
			return api.BadField("tags", "%.70q is not a name of up to 64 letters, digits and '_'", tag.Name)
		case !isLine(tag.Value):
			return api.BadField("tags", "the value of %s must be one line of at most %d bytes", tag.Name, MaxBytes)
		case Find(serverTags, tag.Name) != nil:
			return api.BadField("tags", "%s is the server's to write, from the game itself", tag.Name)
		case Find(tags[:i], tag.Name) != nil:
			return api.BadField("tags", "%s is given twice", tag.Name)
		}
	}
	return nil
}

func isLine(text string) bool {
	return len(text) <= MaxBytes && !strings.ContainsFunc(text, unicode.IsControl)
}
