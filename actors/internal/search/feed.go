package search

import (
	"bytes"
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// NewFeedQuery checks the filters of a request for the feed of all games.
func NewFeedQuery(caller api.Caller, request *boarddv1.WatchGamesRequest) (*Query, error) {
	if len(request.Event) > tags.MaxBytes {
		return nil, api.BadField("event", "is %d bytes long, and the limit is %d", len(request.Event), tags.MaxBytes)
	}
	q, err := NewQuery(caller, &boarddv1.ListGamesRequest{Tags: request.Tags})
	if err != nil {
		return nil, err
	}
	q.event = foldEvent(request.Event)
	q.terms = q.makeTerms()
	return q, nil
}

// InPlay returns the query narrowed to the games that go on.
func (q Query) InPlay() *Query {
	q.request = proto.CloneOf(q.request)
	q.request.Status = []boarddv1.Status{boarddv1.Status_STATUS_ONGOING}
	return &q
}

// Ended returns the query narrowed to the games that have an end time.
func (q Query) Ended() *Query {
	q.ended = true
	q.tagHashes = append([]uint16{hashEnded(q.event)}, q.tagHashes...)
	return &q
}

// foldEvent returns an event's name without case, accents or punctuation, as a player's is compared.
// A name that has no letters or digits stays as it is.
func foldEvent(name string) string {
	return cmp.Or(string(bytes.TrimSpace(foldName(name))), strings.TrimSpace(name))
}

// hashEnded returns the hash that marks the summary of a game with an end time, in one event or with "" in any.
// It lets a search for results pass over an archive without reading its games. No real tag has a space in its name.
func hashEnded(foldedEvent string) uint16 {
	hash, _ := hashTag("ended in", foldedEvent)
	return hash
}
