//go:build unix

package postgres

import (
	"testing"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/testkit"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func changesAfter(t *testing.T, db *DB, after *journalv1.Changes) <-chan *journalv1.Changes {
	pages := make(chan *journalv1.Changes, 1)
	db.Changes(actors.Bookmark{Position: after.GetNext(), Nonce: after.GetNextNonce()}, 10, func(page *journalv1.Changes, err error) {
		if err != nil {
			t.Error(err)
		}
		pages <- page
	})
	return pages
}

func slowCommit(t *testing.T, url string) {
	db := open(t, url)
	h := newHost(t, db)
	h.create(t)
	start := <-changesAfter(t, db, nil)
	slow := must(db.requests.Begin(t.Context()))(t)
	must(0, slow.SendBatch(t.Context(), batchOf(markWriter(), statement(noteChanges(`select serial, 1, null::bytea from boardd.games`)))).Close())(t)
	h.move(t, "e4") // which has the later position, and does not wait

	reading := changesAfter(t, db, start)
	for number(t, db, `select count(*) from pg_stat_activity where query like '%ShareLock%' and datname = current_database() and pid <> pg_backend_pid()`) == 0 && len(reading) == 0 {
		continue // until the reader has met the mark
	}
	must(0, slow.Commit(t.Context()))(t)
	page := <-reading
	if len(page.Changes) != 2 || page.Next != start.Next+2 {
		t.Fatalf("got %v", page)
	}

	testkit.SQL(t, url, `select setval('boardd.positions', last_value + 99999) from boardd.positions`)
	unused := <-changesAfter(t, db, nil) // a position with no change, as a failed transaction leaves
	h.move(t, "e5")                      // into the slot of e4
	if lost := <-changesAfter(t, db, start); !lost.Lost || unused.NextNonce != page.NextNonce {
		t.Errorf("got %v, and %v after %v", lost, unused, page)
	}
}

// unusedPositions tries a bookmark at a position with no change, also where the ring begins again.
func unusedPositions(t *testing.T, url string) {
	db := open(t, url)
	h := newHost(t, db)
	testkit.SQL(t, url, `select setval('boardd.positions', last_value - last_value % 100000 + 199997) from boardd.positions`)
	h.create(t)
	for _, move := range []string{"e4", "e5"} {
		testkit.SQL(t, url, `select nextval('boardd.positions') from generate_series(1, 5)`)
		mark := <-changesAfter(t, db, nil)
		h.move(t, move)
		if page := <-changesAfter(t, db, mark); mark.NextNonce == 0 || page.Lost || len(page.Changes) != 1 {
			t.Errorf("after %v: %v", mark, page)
		}
	}
}
