package actors_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func tagList(pairs ...string) (list []*boarddv1.Tag) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		list = append(list, &boarddv1.Tag{Name: name, Value: value})
	}
	return list
}

func TestADeletedGameLeavesNoNameOrTag(t *testing.T) {
	bubble(t, func(r *rig) {
		resumed := r.feed(&boarddv1.WatchGamesRequest{})
		r.hears(resumed, "CAUGHT_UP")
		earlier := resumed.request.Cursor
		creation := &boarddv1.CreateGameRequest{
			GameId: "g", RequestId: "made", White: "Secret Ada", Tags: tagList("Black=Secret Bo", "Event=Secret Cup", "Date=1858.11.02", "Site=Secret Hall"),
		}
		created := r.must(creation)
		r.must(&boarddv1.EditGameRequest{GameId: "g", Tags: tagList("Round=Secret 2")})
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		imports := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse, 1)}
		file := `[White "Secret Cy"] [Termination "Secret Cy won on time"] [Result "1-0"] 1. e4 {secret} 1-0`
		if err := r.ImportGames(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(file)}, imports); err != nil {
			r.Fatal(err)
		}
		for _, id := range []string{"g", (<-imports.responses).Game.Id} {
			r.must(&boarddv1.DeleteGameRequest{GameId: id, RequestId: "unmade"})
		}

		check := func(what string, data []byte) {
			if bytes.Contains(bytes.ToLower(data), []byte("secret ")) || bytes.Contains(data, []byte("1858")) {
				r.Errorf("%s has %q", what, data)
			}
		}
		err := r.disk.Update(func(w journal.Writer) error {
			return w.Scan(nil, []byte{0xff}, 1000, func(key, value []byte) error {
				check(fmt.Sprintf("the record %q", key), value)
				return nil
			})
		})
		if err != nil {
			r.Fatal(err)
		}
		var endings []string
		for f := r.feed(&boarddv1.WatchGamesRequest{Cursor: earlier}); len(f.responses) > 1; {
			e := <-f.responses
			check("the feed", fmt.Append(nil, e))
			endings = append(endings, fmt.Sprint(e.Kind, " ", e.Game.Result, " ", e.Game.Status, " ", e.Game.Termination))
		}
		if got := strings.Join(endings, ", "); got != "EVENT_KIND_DELETED 0-1 STATUS_RESIGNATION normal, EVENT_KIND_DELETED 1-0 STATUS_TIMEOUT time forfeit" {
			r.Errorf("the feed has %s", got)
		}

		time.Sleep(23 * time.Hour)
		if again := r.must(creation); !proto.Equal(again, created) {
			r.Errorf("the creation, sent again, gets %v", again)
		}
	})
}

// lookalike finds a value that a game's summary cannot tell from Event=Club.
func lookalike() string {
	for n := 0; ; n++ {
		if value := fmt.Sprint("Open ", n); uint16(crc32.ChecksumIEEE([]byte("event="+value))) == uint16(crc32.ChecksumIEEE([]byte("event=Club"))) {
			return value
		}
	}
}

func TestAFilterPassesADeletionOnlyIfItPassedTheGame(t *testing.T) {
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", White: "Ada", Tags: tagList("Event=Club", "Site=?")})
		wants := map[feed]string{}
		for filter, passes := range map[string]bool{
			"Event=Club": true, "event=Club;White=Ada": true, "Site=?": true, "Round=": true,
			"Event=" + lookalike(): false, "Event=club": false, "Event=Club;White=Bo": false, "Event=?": false, "PlyCount=0": false, "Site=Club": false,
		} {
			f := r.feed(&boarddv1.WatchGamesRequest{Tags: tagList(strings.Split(filter, ";")...)})
			wants[f] = "CAUGHT_UP"
			if passes {
				wants[f] = "PRESENT g *, CAUGHT_UP, DELETED g *"
			}
		}
		r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
		for f, want := range wants {
			r.hears(f, want)
		}
	})
}
