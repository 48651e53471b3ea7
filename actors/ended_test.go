package actors_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func inEvent(name string) []*boarddv1.Tag { return []*boarddv1.Tag{{Name: "Event", Value: name}} }

func TestAGameKeepsTheTimeOfItsEnding(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "f3 e5 g4")
		time.Sleep(time.Minute)
		mate := r.play("Qh4").EndTime
		if time.Since(mate.AsTime()) > time.Second {
			r.Fatalf("the mate was at %v", mate)
		}
		r.restartAfter(time.Hour, true)
		corrected := r.change(&boarddv1.CorrectResultRequest{GameId: "g", Result: "1-0"}).EndTime
		if !corrected.AsTime().Equal(mate.AsTime()) {
			r.Errorf("a correction moved the ending from %v to %v", mate, corrected)
		}
		undone := r.change(&boarddv1.UndoRequest{GameId: "g"}).EndTime
		if undone != nil {
			r.Errorf("a game in play ended at %v", undone)
		}
	})
}

func TestAFinishedImportHasAnEndTimeOnlyIfItWasPlayedToday(t *testing.T) {
	bubble(t, func(r *rig) {
		// It is now midnight in UTC at the start of 2000, and still 1999 in the west.
		dates := map[string]bool{
			"2000.01.01": true, "2000-01-01": true, "1999.12.31": true,
			"1999.12.30": false, "2000.01.02": false, "2000.??.??": false, "1950.01.01": false, "": false,
		}
		for date, today := range dates {
			file := fmt.Appendf(nil, "[Date %q] 1. e4 1-0", date)
			id := r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: file})[0].Game.Id
			game := r.change(&boarddv1.CorrectResultRequest{GameId: id, Result: "0-1"})
			if (game.EndTime != nil) != today {
				r.Errorf("a game of %q has the end time %v", date, game.EndTime)
			}
		}
	})
}

func TestTheFeedListsResultsButNoArchive(t *testing.T) {
	bubble(t, func(r *rig) {
		for _, id := range []string{"first", "second", "g"} {
			r.must(&boarddv1.CreateGameRequest{GameId: id, Tags: inEvent("Club")})
		}
		r.must(&boarddv1.ResignRequest{GameId: "first"})
		r.must(&boarddv1.ResignRequest{GameId: "second"})
		r.imports(liveFile("1. e4 *"), "new 3")
		relayed := r.imports(liveFile("1. e4 e5 1-0"), "updated 3")[0].Game.Id
		r.imports(`[Event "Club"] [Date "1950.01.01"] 1. d4 1-0`, "new 4")
		r.restart()
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Results: 5000}), "PRESENT g *, PRESENT "+relayed+" 1-0, PRESENT second 0-1, PRESENT first 0-1, CAUGHT_UP")
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Results: 1, Event: "club"}), "PRESENT g *, PRESENT second 0-1, CAUGHT_UP")
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Results: 9, GameIds: []string{"first"}}), "PRESENT first 0-1, CAUGHT_UP")

		broken := r.feed(&boarddv1.WatchGamesRequest{Results: 9, Tags: inEvent("Club")})
		<-broken.responses
		broken.request.Cursor = (<-broken.responses).Cursor
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: broken.request.Cursor}), "CAUGHT_UP")
		r.hears(r.feed(broken.request), "PRESENT second 0-1, PRESENT first 0-1, CAUGHT_UP")
	})
}

func TestTheFeedFindsAnEventAsPeopleTypeIt(t *testing.T) {
	bubble(t, func(r *rig) {
		for id, event := range map[string]string{"g": "Réti-Memorial", "b": "Réti-Memorial B", "signs": "***"} {
			r.must(&boarddv1.CreateGameRequest{GameId: id, Tags: inEvent(event)})
		}
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Event: "***"}), "PRESENT signs *, CAUGHT_UP")
		memorial := r.feed(&boarddv1.WatchGamesRequest{Event: " reti  MEMORIAL"})
		r.hears(memorial, "PRESENT g *, CAUGHT_UP")

		r.must(&boarddv1.ResignRequest{GameId: "b"})
		r.must(&boarddv1.EditGameRequest{GameId: "b", Tags: inEvent("Reti memorial")})
		r.must(&boarddv1.EditGameRequest{GameId: "g", Tags: inEvent("Other")})
		r.hears(memorial, "EDITED b 0-1, LEFT g *")
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Event: "reti memorial", Results: 9}), "PRESENT b 0-1, CAUGHT_UP")
		r.must(&boarddv1.DeleteGameRequest{GameId: "b"})
		r.hears(memorial, "DELETED b 0-1")
		r.isRefusal(<-r.feed(&boarddv1.WatchGamesRequest{Event: strings.Repeat("x", 256)}).ended, codes.InvalidArgument, "INVALID_FIELD")
	})
}
