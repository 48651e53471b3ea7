// Package search finds stored games. A [Query] finds them by player, date, result
// or tag, and a [Pairing] finds the earlier imports of a game in a file.
//
// The package reads no journal. It makes the summaries and hashes that a journal
// stores with each game, and judges the ones that it is shown. Since they are
// stored, a change to how they are made needs a migration.
package search

import (
	"math"
	"slices"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Query is the checked filters of a request for a list of games. A journal uses it as its filter.
type Query struct {
	request *boarddv1.ListGamesRequest
	admin   bool

	results   []byte
	player    nameQuery
	dated     bool
	from, to  date
	tagHashes []uint16 // A summary must have all of these.

	// Only the feed has these filters.
	event string // This is in the form that foldEvent gives.
	ended bool
	terms []Term // These say the same as the tags, the event and admin, in the form that a [Change] is asked.
}

// NewQuery checks the filters of a request.
func NewQuery(caller api.Caller, request *boarddv1.ListGamesRequest) (*Query, error) {
	_, colorErr := api.ParseColor(request.Color)
	switch {
	case max(len(request.Tags), len(request.Status), len(request.Results)) > tags.MaxCount:
		return nil, api.BadField("tags", "statuses and results are at most %d each", tags.MaxCount)
	case len(request.Player) > tags.MaxBytes:
		return nil, api.BadField("player", "is %d bytes long, and the limit is %d", len(request.Player), tags.MaxBytes)
	case request.Color != api.Nobody && colorErr != nil:
		return nil, colorErr
	case request.Color != api.Nobody && strings.TrimSpace(request.Player) == "":
		return nil, api.BadField("color", "is the side that a player had, and so needs a player")
	}
	q := &Query{request: request, admin: caller.Admin, player: newNameQuery(request.Player)}
	for _, text := range request.Results {
		result, err := pgn.ParseResult(text)
		if err != nil {
			return nil, api.BadField("results", "%v", err)
		}
		q.results = append(q.results, byte(slices.Index(results, result)))
	}
	for _, tag := range request.Tags {
		// A summary from format 2 has its game's control rounded, and so cannot rule out one with a fraction.
		rounded := strings.HasSuffix(strings.ToLower(tag.Name), "timecontrol") && strings.Contains(tag.Value, ".")
		hash, summarized := hashTag(tag.Name, tag.Value)
		if summarized && !rounded {
			q.tagHashes = append(q.tagHashes, hash)
		}
	}
	return q, q.readDates(request.DateFrom, request.DateTo)
}

func (q *Query) readDates(from, to string) error {
	const form = "is a date such as 1858, 1858.11 or 1858.11.02, not %.30q"
	var ok bool
	q.from, ok = parseDate(from)
	if !ok && from != "" {
		return api.BadField("date_from", form, from)
	}
	q.to, ok = parseDate(to)
	if !ok && to != "" {
		return api.BadField("date_to", form, to)
	}
	q.dated = from != "" || to != ""
	q.to = q.to.last()
	if to == "" {
		q.to = math.MaxUint32
	}
	if q.from > q.to {
		return api.BadField("date_to", "%s is before the start of the range, %s", to, from)
	}
	return nil
}

// Likely reports whether a game may match, judging by its stored summary.
// It returns false only if the game is sure not to match.
func (q *Query) Likely(stored []byte) bool {
	var game summary
	if !game.read(stored) {
		return true
	}
	status := q.request.Status
	return (len(status) == 0 || slices.Contains(status, boarddv1.Status(game.status))) &&
		(len(q.results) == 0 || slices.Contains(q.results, game.result)) &&
		(!q.dated || game.date != 0 && game.date.last() >= q.from && game.date <= q.to) &&
		!slices.ContainsFunc(q.tagHashes, func(hash uint16) bool { return !game.hasTag(hash) }) &&
		(q.request.Color != boarddv1.Color_COLOR_BLACK && q.player.matches(game.white) ||
			q.request.Color != boarddv1.Color_COLOR_WHITE && q.player.matches(game.black))
}

// Matches reports whether a game passes every filter. It calls readTags only if
// the query asks for tags, since that costs the journal a read.
func (q *Query) Matches(game *boarddv1.Game, readTags func() []*boarddv1.Tag) bool {
	wanted, player := q.request.Tags, strings.TrimSpace(q.request.Player)
	before := q.request.CreatedBefore
	switch {
	case game.Lab && !q.admin:
		return false
	case q.ended && game.EndTime == nil:
		return false
	case q.event != "" && q.event != foldEvent(eventOf(game, readTags)):
		return false
	case before != nil && (game.CreateTime == nil || !game.CreateTime.AsTime().Before(before.AsTime())):
		return false
	case len(wanted)+len(q.request.Status)+len(q.results)+len(player) == 0 && !q.dated:
		return true
	case len(q.player.words) == 0 && // The text has no letters or digits, so it is compared as it is.
		(q.request.Color == boarddv1.Color_COLOR_BLACK || !strings.Contains(game.White, player)) &&
		(q.request.Color == boarddv1.Color_COLOR_WHITE || !strings.Contains(game.Black, player)):
		return false
	}
	var created []*boarddv1.Tag
	if len(wanted) > 0 {
		created = readTags()
	}
	exported := tags.Export(game, created)
	return q.Likely(Summarize(game, created)) && !slices.ContainsFunc(wanted, func(want *boarddv1.Tag) bool {
		got := exported.Get(want.Name)
		return got != want.Value && (!tags.IsUnknown(got) || !tags.IsUnknown(want.Value))
	})
}

// eventOf returns a game's event. A game from format 1 has it only among its tags.
func eventOf(game *boarddv1.Game, readTags func() []*boarddv1.Tag) string {
	if tags.LacksResult(game) {
		return tags.Short(readTags(), "Event")
	}
	return game.Event
}
