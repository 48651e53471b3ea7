package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Term is one condition of a feed's query: a game's field of this name has this value.
// A field is a tag, or one of those below. An empty value asks that the field is missing or unknown.
type Term struct{ Name, Value string }

// A tag's name is folded to upper case, so no tag has one of these names.
const (
	eventField = "event" // The value is in the form that foldEvent gives.
	labField   = "lab"   // Only a lab board has it.
)

// endingTags are the tags that change when a game ends, or goes on again.
var endingTags = []string{foldTagName("Result"), foldTagName("Termination")}

// foldTagName gives one spelling to all the names that PGN takes for the same tag.
func foldTagName(name string) string {
	return strings.Map(func(letter rune) rune {
		if letter < utf8.RuneSelf {
			return unicode.ToUpper(letter)
		}
		least := letter
		for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
			if utf8.RuneLen(other) == utf8.RuneLen(letter) {
				least = min(least, other)
			}
		}
		return least
	}, name)
}

func knownValue(value string) string {
	if tags.IsUnknown(value) {
		return ""
	}
	return value
}

func (q *Query) makeTerms() (terms []Term) {
	for _, tag := range q.request.Tags {
		terms = append(terms, Term{foldTagName(tag.Name), knownValue(tag.Value)})
	}
	if q.event != "" {
		terms = append(terms, Term{eventField, q.event})
	}
	if !q.admin {
		terms = append(terms, Term{Name: labField})
	}
	slices.SortFunc(terms, func(a, b Term) int {
		if (a.Value == "") != (b.Value == "") {
			return cmp.Compare(b.Value, a.Value)
		}
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value, b.Value))
	})
	return slices.Compact(terms)
}

// Terms returns all that a feed's query asks of a game, in an order that does not depend
// on the request's. The terms with a value come first, since they rule out most games.
func (q *Query) Terms() []Term { return q.terms }

// Change is a journal's change as the feed's queries see it. What they ask of it is
// worked out at most once, however many they are. It is safe for concurrent use.
type Change struct {
	*journalv1.Change
	// Altered names the fields that the change can have altered. It is empty for a deletion, which keeps no names.
	Altered []string

	once   sync.Once
	fields map[string]string
}

// NewChange wraps a change, which must not be modified afterwards.
func NewChange(change *journalv1.Change) *Change {
	return &Change{Change: change, Altered: alteredFields(change.Event)}
}

func alteredFields(event *boarddv1.GameEvent) []string {
	game := event.Game
	switch {
	case event.Kind == boarddv1.EventKind_EVENT_KIND_DELETED:
		return nil
	case event.Kind == boarddv1.EventKind_EVENT_KIND_EDITED:
		return editedFields(game)
	case event.Kind == boarddv1.EventKind_EVENT_KIND_ADJUDICATED && api.IsImported(game): // A file's result may come with new tags.
		return append(editedFields(game), endingTags...)
	case event.Kind == boarddv1.EventKind_EVENT_KIND_UNDONE || game.Status != boarddv1.Status_STATUS_ONGOING:
		return endingTags
	default:
		return nil
	}
}

func editedFields(game *boarddv1.Game) (names []string) {
	for _, tag := range game.EditedTags {
		names = append(names, foldTagName(tag.Name))
	}
	if tags.Find(game.EditedTags, "Event") != nil {
		names = append(names, eventField)
	}
	return names
}

// IsDeletion reports whether the change is its game's last. Such a change has no fields.
func (c *Change) IsDeletion() bool { return c.Event.Kind == boarddv1.EventKind_EVENT_KIND_DELETED }

// Fields returns the game's fields after the change, by name. The caller must not modify them.
func (c *Change) Fields() map[string]string {
	c.once.Do(func() {
		game := c.Event.Game
		c.fields = map[string]string{eventField: foldEvent(eventOf(game, c.GetTags))}
		// If a name is repeated, its first tag counts.
		for _, tag := range slices.Backward(tags.Export(game, c.Tags)) {
			c.fields[foldTagName(tag.Name)] = knownValue(tag.Value)
		}
	})
	return c.fields
}

// Has reports whether the game meets a term after the change.
func (c *Change) Has(term Term) bool {
	if term.Name == labField { // This spares a feed without filters the work of finding the tags.
		return !c.Event.Game.Lab
	}
	return c.Fields()[term.Name] == term.Value
}

// Passes reports whether a game has the query's tags and event after a change.
func (q *Query) Passes(change *Change) bool {
	if change.IsDeletion() {
		return (q.admin || !change.Event.Game.Lab) && !slices.ContainsFunc(q.request.Tags, func(tag *boarddv1.Tag) bool { return !hadTag(change.Change, tag) })
	}
	return !slices.ContainsFunc(q.terms, func(term Term) bool { return !change.Has(term) })
}

// CanJudge reports whether a change says enough for [Query.Passes]. A deletion that
// was stored without hashes of its tags does not, if the query asks for tags.
func (q *Query) CanJudge(change *Change) bool {
	return !change.IsDeletion() || len(change.TagHashes) > 0 || len(q.request.Tags) == 0
}

// MayHaveLost reports whether a change can have altered a tag that the query asks for.
func (q *Query) MayHaveLost(change *Change) bool {
	asksFor := func(names []string) bool {
		return slices.ContainsFunc(q.terms, func(term Term) bool { return slices.Contains(names, term.Name) })
	}
	switch {
	case change.Event.Game.Lab && !q.admin:
		return false
	case change.IsDeletion(): // A deletion stands for all of its game's unsent changes.
		return asksFor(endingTags) || q.event != "" && hadEdit(change.Change, "Event") ||
			slices.ContainsFunc(q.request.Tags, func(tag *boarddv1.Tag) bool { return hadEdit(change.Change, tag.Name) })
	default:
		return asksFor(change.Altered)
	}
}
