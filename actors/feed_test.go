package actors_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// feed is a watch of all games, which keeps its request at the last cursor.
type feed struct {
	*stream[*boarddv1.WatchGamesResponse]
	request *boarddv1.WatchGamesRequest
}

// decoded gives a stream the feed's responses as a client reads them.
type decoded struct {
	actors.Stream[*boarddv1.WatchGamesResponse]
}

func (d decoded) Send(response *actors.FeedResponse) error {
	data, err := response.AppendProto(nil)
	message := &boarddv1.WatchGamesResponse{}
	err = cmp.Or(err, proto.Unmarshal(data, message))
	if err != nil {
		return err
	}
	return d.Stream.Send(message)
}

func (r *rig) feed(request *boarddv1.WatchGamesRequest) feed {
	f, games := feed{&stream[*boarddv1.WatchGamesResponse]{make(chan *boarddv1.WatchGamesResponse, 100), make(chan error, 1)}, request}, r.Games
	go func() {
		f.ended <- games.WatchGames(actors.WithCaller(r.Context(), actors.Caller{Spectator: true}), request, decoded{f})
	}()
	synctest.Wait()
	return f
}

func (r *rig) hears(f feed, want string) {
	r.Helper()
	var events []string
	for time.Sleep(200 * time.Millisecond); len(f.responses) > 0; {
		e := <-f.responses
		f.request.Cursor = e.Cursor
		events = append(events, strings.Join(strings.Fields(fmt.Sprint(strings.TrimPrefix(e.Kind.String(), "EVENT_KIND_"), " ", e.Game.GetId(), " ", e.Game.GetResult())), " "))
	}
	if got := strings.Join(events, ", "); got != want {
		r.Errorf("the feed has %s\nwant %s", got, want)
	}
}

func TestTheFeedTellsOfAllGamesAndWakesNone(t *testing.T) {
	club := []*boarddv1.Tag{{Name: "Event", Value: "Club"}}
	bubble(t, func(r *rig) {
		for _, request := range []*boarddv1.CreateGameRequest{{GameId: "g", Tags: club}, {GameId: "over", Tags: club}, {GameId: "other"}, {GameId: "lab", Lab: true}} {
			r.must(request)
		}
		r.must(&boarddv1.ResignRequest{GameId: "over"})
		r.restart()
		all, tagged, named := r.feed(&boarddv1.WatchGamesRequest{}), r.feed(&boarddv1.WatchGamesRequest{Tags: club}), r.feed(&boarddv1.WatchGamesRequest{GameIds: []string{"over", "new", "over", "lab"}})
		r.hears(all, "PRESENT other *, PRESENT g *, CAUGHT_UP")
		r.hears(tagged, "PRESENT g *, CAUGHT_UP")
		if r.hears(named, "PRESENT over 0-1, CAUGHT_UP"); r.Stats().LiveGames != 0 {
			r.Error("a game was woken")
		}

		r.play("e4")
		r.must(&boarddv1.CreateGameRequest{GameId: "new"})
		r.must(&boarddv1.DeleteGameRequest{GameId: "other"})
		r.must(&boarddv1.DeleteGameRequest{GameId: "lab"})
		r.must(&boarddv1.EditGameRequest{GameId: "new", Tags: club})
		r.hears(all, "MOVED g *, CREATED new *, DELETED other *, EDITED new *")
		r.hears(tagged, "MOVED g *, EDITED new *")
		r.hears(named, "CREATED new *, EDITED new *")

		// While nobody watches, a game ends, is deleted, and has its id taken.
		r.restart()
		r.isRefusal(<-tagged.ended, codes.Unavailable, "SHUTTING_DOWN")
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Tags: club})
		r.play("d4 d5")
		r.must(&boarddv1.CorrectResultRequest{GameId: "over", Result: "1/2-1/2"})
		r.restartAfter(time.Hour, false)
		r.hears(r.feed(tagged.request), "DELETED g 1-0, CREATED g *, MOVED g *, MOVED g *, RESULT_CORRECTED over 1/2-1/2, CAUGHT_UP")

		for _, cursor := range []string{"1", "9000000000000000000"} {
			r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: cursor}), "RESET, PRESENT g *, PRESENT new *, PRESENT over 1/2-1/2, CAUGHT_UP")
		}
		for _, bad := range []*boarddv1.WatchGamesRequest{{Cursor: "x"}, {Cursor: "1.some.2"}, {Cursor: "1~"}, {GameIds: []string{"not an id"}}, {GameIds: make([]string, 1001)}} {
			r.isRefusal(<-r.feed(bad).ended, codes.InvalidArgument, "INVALID_FIELD")
		}
	})
}

func TestTheFeedChargesNobodyForAServerThatWasAway(t *testing.T) {
	bubble(t, func(r *rig) {
		controls := map[string]string{"g": "600", "delayed": "600d90", "undelayed": "600d5", "unbegun": "600"}
		for id, control := range controls {
			r.must(&boarddv1.CreateGameRequest{GameId: id, TimeControl: &boarddv1.TimeControl{Notation: control}, FirstMoveTimeout: seconds(100)})
		}
		for id, moves := range map[string]string{"g": "e4 e5", "delayed": "e4 e5 Nf3", "undelayed": "e4 e5 Nf3"} {
			for move := range strings.FieldsSeq(moves) {
				r.must(&boarddv1.MakeMoveRequest{GameId: id, Move: move})
			}
		}
		r.must(&boarddv1.CreateGameRequest{GameId: "untimed"})
		var midway, last *boarddv1.WatchGamesResponse
		for first := r.feed(&boarddv1.WatchGamesRequest{}); len(first.responses) > 0; {
			midway, last = last, <-first.responses
		}
		time.Sleep(20 * time.Second)
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: last.Cursor}), "CAUGHT_UP")

		r.restartAfter(time.Hour, true)
		time.Sleep(10 * time.Second)
		feeds := map[feed]int{
			r.feed(&boarddv1.WatchGamesRequest{}): 5, r.feed(&boarddv1.WatchGamesRequest{Cursor: last.Cursor}): 4,
			r.feed(&boarddv1.WatchGamesRequest{Cursor: last.Cursor, GameIds: []string{"g", "untimed"}}): 1,
			r.feed(&boarddv1.WatchGamesRequest{Cursor: midway.Cursor}):                                  5 + 4, // its page again, and then all that run
		}
		if r.Stats().LiveGames != 0 {
			r.Error("a game was woken")
		}
		for f, games := range feeds {
			if len(f.responses) != games+1 {
				r.Fatalf("%v has %d responses, want %d games and CAUGHT_UP", f.request, len(f.responses), games)
			}
			for range games {
				got := (<-f.responses).Game
				if want := r.must(&boarddv1.GetGameRequest{GameId: got.Id}).(*boarddv1.GetGameResponse).Game; !proto.Equal(got, want) {
					r.Errorf("the feed has %v\nwant %v", got, want)
				}
			}
			last = <-f.responses
		}
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: last.Cursor}), "CAUGHT_UP")
	})
}

func TestAFilteredFeedHearsOfTheGamesThatLeaveIt(t *testing.T) {
	tag := func(name, value string) []*boarddv1.Tag { return []*boarddv1.Tag{{Name: name, Value: value}} }
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Tags: tag("Event", "Club")})
		r.must(&boarddv1.CreateGameRequest{GameId: "other"})
		club, open := r.feed(&boarddv1.WatchGamesRequest{Tags: tag("event", "Club")}), r.feed(&boarddv1.WatchGamesRequest{Tags: tag("Result", "*"), GameIds: []string{"g"}})
		r.must(&boarddv1.EditGameRequest{GameId: "other", Tags: tag("Round", "2")})
		r.must(&boarddv1.EditGameRequest{GameId: "g", Tags: tag("Event", "League")})
		r.play("e4")
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		r.must(&boarddv1.ResignRequest{GameId: "other"})
		r.hears(club, "PRESENT g *, CAUGHT_UP, LEFT g *")
		r.hears(open, "PRESENT g *, CAUGHT_UP, EDITED g *, MOVED g *, LEFT g 1-0")
	})
}

func TestAFilteredFeedHearsOfAGameThatLeftAndWasDeleted(t *testing.T) {
	bubble(t, func(r *rig) {
		request := &boarddv1.WatchGamesRequest{Tags: []*boarddv1.Tag{{Name: "Event", Value: "Club"}}}
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Tags: request.Tags})
		r.hears(r.feed(request), "PRESENT g *, CAUGHT_UP")
		r.must(&boarddv1.EditGameRequest{GameId: "g", Tags: []*boarddv1.Tag{{Name: "Event", Value: "League"}}})
		r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
		r.hears(r.feed(request), "LEFT g *, CAUGHT_UP")
	})
}

// fickle is a client that is slow, and hangs up at any moment.
type fickle struct {
	*rig
	random  *rand.Rand
	request *boarddv1.WatchGamesRequest
	games   map[string]*boarddv1.Game
}

var errHungUp = errors.New("hung up")

func (*fickle) Ready() error { return nil }

func (f *fickle) Send(e *boarddv1.WatchGamesResponse) error {
	if time.Sleep(time.Duration(f.random.IntN(8)) * time.Millisecond); f.random.IntN(25) == 0 {
		return errHungUp
	}
	if f.request.Cursor = e.Cursor; e.Game == nil {
		return nil
	}
	known, step := f.games[e.Game.Id], uint64(when(e.Kind != boarddv1.EventKind_EVENT_KIND_PRESENT, 1))
	if known != nil && e.Game.Version != known.Version+step {
		f.Errorf("%s: %v %d follows version %d", e.Game.Id, e.Kind, e.Game.Version, known.Version)
	}
	f.games[e.Game.Id] = e.Game
	return nil
}

func TestAFickleClientHearsEachGameInOrder(t *testing.T) {
	for seed := range uint64(10) {
		var options []func(*actors.Config)
		if seed%2 == 1 {
			options = append(options, shared)
		}
		bubble(t, func(r *rig) {
			const games = 20
			for i := range games {
				r.must(&boarddv1.CreateGameRequest{GameId: fmt.Sprint(i)})
			}
			watcher := r
			if seed%2 == 1 {
				watcher = r.neighbour() // which hears of nothing but through the journal
			}
			r.disk.set(func() { r.disk.delay = time.Millisecond })
			random := rand.New(rand.NewPCG(seed, 1))
			f := &fickle{r, rand.New(rand.NewPCG(seed, 2)), &boarddv1.WatchGamesRequest{}, map[string]*boarddv1.Game{}}
			ctx, stop := context.WithCancel(r.Context())
			stopped := make(chan error)
			go func() {
				err := errHungUp
				for errors.Is(err, errHungUp) {
					err = watcher.WatchGames(ctx, f.request, decoded{f})
				}
				stopped <- err
			}()
			for range 300 {
				id := fmt.Sprint(random.IntN(games))
				if _, err := r.try(&boarddv1.MakeMoveRequest{GameId: id, Move: "e4"}); err != nil {
					r.must(&boarddv1.UndoRequest{GameId: id})
				}
			}
			for i := range games {
				r.must(&boarddv1.ResignRequest{GameId: fmt.Sprint(i)})
			}
			time.Sleep(time.Minute)
			if stop(); !errors.Is(<-stopped, context.Canceled) {
				r.Error("the feed ended by itself")
			}
			for _, game := range r.list(&boarddv1.ListGamesRequest{}) {
				if heard := f.games[game.Id]; heard.GetVersion() != game.Version || heard.Result != game.Result {
					r.Errorf("seed %d: %v was last heard of as %v", seed, game, heard)
				}
			}
		}, options...)
	}
}

func TestAGameThatTakesAnIDIsFilteredByItsOwnTags(t *testing.T) {
	bubble(t, func(r *rig) {
		club := []*boarddv1.Tag{{Name: "Site", Value: "Club"}}
		f := r.feed(&boarddv1.WatchGamesRequest{Tags: club})
		r.must(&boarddv1.CreateGameRequest{GameId: "g"})
		r.hears(f, "CAUGHT_UP")
		r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Tags: club})
		r.hears(f, "CREATED g *")
		r.play("e4")
		r.hears(f, "MOVED g *")
	})
}
