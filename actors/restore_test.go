package actors_test

import (
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// lastCursor takes the events so far.
func lastCursor(s *stream[*boarddv1.WatchGameResponse]) (cursor string) {
	for synctest.Wait(); len(s.responses) > 0; {
		cursor = (<-s.responses).Cursor
	}
	return cursor
}

func (r *rig) resumes(cursor, want string) {
	r.Helper()
	if got := seen(r.watchWith(&boarddv1.WatchGameRequest{GameId: "g", Cursor: cursor}, 10)); got != want {
		r.Errorf("the watch resumes with %q, want %q", got, want)
	}
}

func TestWatchersStartAfreshAfterACopyIsRestored(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4 e5")
		all, one := r.feed(&boarddv1.WatchGamesRequest{}), r.watch(nil, 10)
		r.hears(all, "PRESENT g *, CAUGHT_UP")
		copied, earlyFeed, early := r.disk.Memory, all.request.Cursor, lastCursor(one)
		r.play("Nf3")
		r.hears(all, "MOVED g *")
		lateFeed, late := all.request.Cursor, lastCursor(one)

		r.close()
		r.disk = &disk{Memory: copied}
		r.restartAfter(time.Second, false)
		r.resumes(late, "RESET 3, PRESENT 3")
		r.play("d4")
		r.resumes(late, "RESET 4, PRESENT 4")
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: lateFeed}), "RESET, PRESENT g *, CAUGHT_UP")
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		r.resumes(late, "RESET 5, PRESENT 5")
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: lateFeed}), "RESET, PRESENT g 1-0, CAUGHT_UP")

		// Whoever has heard nothing that the copy lacks goes on from where it was.
		r.resumes(early, "MOVED 4, RESIGNED 5")
		r.hears(r.feed(&boarddv1.WatchGamesRequest{Cursor: earlyFeed}), "MOVED g *, RESIGNED g 1-0, CAUGHT_UP")
	})
}

func TestAWatcherStartsAfreshWhenAnIDIsUsedAgain(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4")
		old := lastCursor(r.watch(nil, 10))
		r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
		time.Sleep(time.Second)
		r.start("", "")
		r.resumes(old, "RESET 1, PRESENT 1")
		r.play("e4 e5")
		afresh := r.watchWith(&boarddv1.WatchGameRequest{GameId: "g", Cursor: old}, 10)
		cursor := lastCursor(afresh)
		r.play("Nf3")
		r.resumes(cursor, "MOVED 4")
		r.resumes("3", "MOVED 4")
		for _, bad := range []string{"x", "3-", "-3", "3-!", "03"} {
			r.isRefusal(<-r.watchWith(&boarddv1.WatchGameRequest{GameId: "g", Cursor: bad}, 10).ended, codes.InvalidArgument, "INVALID_FIELD")
		}
	})
}
