package feed

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// dice makes filters and changes from so few names and values that they often meet.
type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) gameID() string { return pick(d, "a", "b", "c", api.ImportPrefix+"a") }

func (d dice) tags(most int) (list []*boarddv1.Tag) {
	for range d.IntN(most + 1) {
		list = append(list, &boarddv1.Tag{
			Name:  pick(d, "Event", "event", "Site", "SITE", "ſite", "Lab", "lab", "Round", "White", "Result", "Termination", "PlyCount", "Été", "éTÉ"),
			Value: pick(d, "Club", "Club", "club!", "*", "1-0", "1", "?", ""),
		})
	}
	return list
}

func (d dice) reader() (api.Caller, *boarddv1.WatchGamesRequest) {
	request := &boarddv1.WatchGamesRequest{Tags: d.tags(2), Event: pick(d, "", "", "", "CLUB", "*")}
	for range pick(d, 0, 0, 1, 3) {
		request.GameIds = append(request.GameIds, d.gameID())
	}
	seat := api.Seat{GameID: d.gameID(), Color: boarddv1.Color_COLOR_WHITE}
	return pick(d, api.Caller{Spectator: true}, api.Caller{}, api.Caller{Admin: true}, api.Caller{Seat: seat}), request
}

// change also returns the tags that the game was created with, which a deletion does not keep.
func (d dice) change() (*journalv1.Change, []*boarddv1.Tag) {
	created := d.tags(4)
	game := &boarddv1.Game{
		Id: d.gameID(), CreateTime: &timestamppb.Timestamp{}, Status: boarddv1.Status_STATUS_ONGOING, Result: "*", Ply: 1, EditedTags: d.tags(1),
		White: pick(d, "", "Club"), Event: tags.Short(created, "Event"), Lab: d.IntN(8) == 0, WhiteReissues: uint32(d.IntN(20) / 19),
	}
	if d.IntN(4) == 0 {
		game.Status, game.Result, game.Termination = boarddv1.Status_STATUS_CHECKMATE, "1-0", "Club"
	}
	if d.IntN(3) == 0 {
		game.Id, game.Version = api.ImportPrefix+"a", pick[uint64](d, 2, 3)
	}
	kind := pick(d, moved, moved, moved, boarddv1.EventKind_EVENT_KIND_UNDONE, boarddv1.EventKind_EVENT_KIND_EDITED,
		boarddv1.EventKind_EVENT_KIND_ADJUDICATED, boarddv1.EventKind_EVENT_KIND_DELETED)
	change := &journalv1.Change{Event: &boarddv1.GameEvent{Kind: kind, Game: game}}
	switch {
	case kind != boarddv1.EventKind_EVENT_KIND_DELETED:
		change.Tags = created
	case d.IntN(4) > 0:
		change.TagHashes = search.HashTags(game, created)
	}
	return change, created
}

const moved = boarddv1.EventKind_EVENT_KIND_MOVED

// plainVerdict judges by the filter of a list of games, and by the manual's rules for LEFT.
func plainVerdict(caller api.Caller, request *boarddv1.WatchGamesRequest, change *journalv1.Change, created []*boarddv1.Tag) verdict {
	game, kind := change.Event.Game, change.Event.Kind
	deleted := kind == boarddv1.EventKind_EVENT_KIND_DELETED
	wanted, event := request.Tags, request.Event
	if event != "" {
		wanted = append([]*boarddv1.Tag{{Name: "Event"}}, wanted...)
	}
	if deleted {
		event = ""
	}
	query, _ := search.NewFeedQuery(caller, &boarddv1.WatchGamesRequest{Tags: request.Tags, Event: event})
	asksForEdit := slices.ContainsFunc(wanted, func(tag *boarddv1.Tag) bool {
		edit := tags.Find(game.EditedTags, tag.Name)
		return edit != nil && len(edit.Name) == len(tag.Name)
	})
	asksForEnding := tags.Find(wanted, "Result") != nil || tags.Find(wanted, "Termination") != nil
	var left bool
	switch {
	case deleted:
		left = asksForEnding || asksForEdit && change.TagHashes != nil
	case kind == boarddv1.EventKind_EVENT_KIND_ADJUDICATED && api.IsImported(game):
		left = asksForEnding || asksForEdit
	case kind == boarddv1.EventKind_EVENT_KIND_EDITED:
		left = asksForEdit
	default:
		left = asksForEnding && (kind == boarddv1.EventKind_EVENT_KIND_UNDONE || game.Result != "*")
	}
	switch {
	case access.CheckReplaced(caller, game) != nil:
		return refuse
	case len(request.GameIds) > 0 && !slices.Contains(request.GameIds, game.Id):
		return skip
	case deleted && change.TagHashes == nil && len(request.Tags) > 0:
		return startOver
	case query.Matches(game, func() []*boarddv1.Tag { return created }):
		return pass
	case left && (caller.Admin || !game.Lab):
		return leave
	default:
		return skip
	}
}

func subscribe(t *testing.T, ss *subscriptions, caller api.Caller, request *boarddv1.WatchGamesRequest) *subscription {
	t.Helper()
	f, err := newFilter(caller, request)
	if err != nil {
		t.Fatal(err)
	}
	s := newSubscription(f)
	ss.add(s)
	return s
}

func TestTheIndexWakesExactlyTheReadersThatThePlainFilterWould(t *testing.T) {
	seen := map[verdict]int{}
	for seed := range uint64(10) {
		d, ss := dice{rand.New(rand.NewPCG(seed, 0))}, &subscriptions{}
		readers, requests := make([]*subscription, 40), make([]*boarddv1.WatchGamesRequest, 40)
		for round := range 100 {
			for i, s := range readers {
				if s == nil || d.IntN(10) == 0 {
					if s != nil {
						ss.remove(s)
					}
					var caller api.Caller
					caller, requests[i] = d.reader()
					readers[i] = subscribe(t, ss, caller, requests[i])
				}
				if !readers[i].asleep {
					ss.sleep(readers[i], math.MaxUint64)
				}
			}
			newest, concerned := &page{}, make([]bool, len(readers))
			for range 1 + d.IntN(3) {
				stored, created := d.change()
				c := newChange(stored)
				newest.changes = append(newest.changes, c)
				for i, s := range readers {
					want := plainVerdict(s.caller, requests[i], stored, created)
					if got := s.judge(c); got != want {
						t.Fatalf("seed %d: the verdict is %d, want %d, for %v on %v with %v", seed, got, want, requests[i], stored, created)
					}
					seen[want]++
					concerned[i] = concerned[i] || want != skip
				}
			}
			ss.announce(newest)
			if ss.anyAwake() != slices.Contains(concerned, true) {
				t.Fatalf("seed %d, round %d: %d readers are counted as asleep", seed, round, ss.sleepers)
			}
			for i, s := range readers {
				if woken := len(s.woken) > 0; woken != concerned[i] {
					t.Fatalf("seed %d, round %d: whether %v is woken should be %v", seed, round, requests[i], concerned[i])
				}
				s.woken = make(chan storage.Bookmark, 1)
			}
		}
		for _, s := range readers {
			ss.remove(s)
		}
		if len(ss.root.present)+len(ss.root.absent)+len(ss.root.byGame)+len(ss.byField)+len(ss.bySeat)+len(ss.all.members) > 0 || ss.sleepers != 0 {
			t.Errorf("seed %d: the index is left as %+v", seed, ss.index)
		}
	}
	for v := range refuse + 1 {
		if seen[v] < 100 {
			t.Errorf("the verdict %d was tested only %d times", v, seen[v])
		}
	}
}

func TestTheIndexDoesNotLookAtAReaderWhoseFilterFails(t *testing.T) {
	club := &boarddv1.Tag{Name: "Event", Value: "Club"}
	var ss subscriptions
	for i := range 100 {
		rare := strconv.Itoa(i)
		for _, request := range []*boarddv1.WatchGamesRequest{
			{GameIds: []string{rare}},
			{GameIds: []string{rare}, Tags: []*boarddv1.Tag{club}},
			{GameIds: []string{"g"}, Tags: []*boarddv1.Tag{{Name: "Round", Value: rare}}},
			{Tags: []*boarddv1.Tag{club, {Name: "Round", Value: rare}}},
			{Tags: []*boarddv1.Tag{club, {Name: "Board", Value: rare}}},
			{Tags: []*boarddv1.Tag{{Name: "Event", Value: "?"}}},
			{Tags: []*boarddv1.Tag{{Name: "Result", Value: "1-0"}}},
			{Tags: []*boarddv1.Tag{club}, Event: rare},
			{Event: "League"},
		} {
			subscribe(t, &ss, api.Caller{Spectator: true}, request)
		}
	}
	wanting := subscribe(t, &ss, api.Caller{Spectator: true}, &boarddv1.WatchGamesRequest{GameIds: []string{"g"}, Event: "club"})
	move := moveIn("g")
	move.Tags, move.Event.Game.Event = []*boarddv1.Tag{club}, club.Value
	var found []*subscription
	ss.find(newChange(move), func(g *group) { found = append(found, g.members...) })
	if !slices.Equal(found, []*subscription{wanting}) {
		t.Errorf("the index finds %d readers for a move that one wants", len(found))
	}
}
