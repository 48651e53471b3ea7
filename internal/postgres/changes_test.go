//go:build unix

package postgres

import (
	"testing"

	"github.com/boardd/boardd/internal/testkit"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func changesAfter(t *testing.T, db *DB, after uint64) <-chan *journalv1.Changes {
	pages := make(chan *journalv1.Changes, 1)
	db.Changes(after, 10, func(page *journalv1.Changes, err error) {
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
	start := (<-changesAfter(t, db, 0)).Last
	slow := must(db.requests.Begin(t.Context()))(t)
	must(0, slow.SendBatch(t.Context(), batchOf(markWriter(), statement(noteChanges(`select serial, 1, null::bytea from boardd.games`)))).Close())(t)
	h.move(t, "e4") // which has the later position, and does not wait

	reading := changesAfter(t, db, start)
	for number(t, db, `select count(*) from pg_stat_activity where query like '%ShareLock%' and datname = current_database() and pid <> pg_backend_pid()`) == 0 && len(reading) == 0 {
		continue // until the reader has met the mark
	}
	must(0, slow.Commit(t.Context()))(t)
	if page := <-reading; len(page.Changes) != 2 || page.Next != start+2 {
		t.Errorf("got %v", page)
	}

	testkit.SQL(t, url, `select setval('boardd.positions', last_value + 99999) from boardd.positions`)
	h.move(t, "e5") // into the slot of e4
	if kept, lost := <-changesAfter(t, db, start+2), <-changesAfter(t, db, start+1); kept.Lost || !lost.Lost {
		t.Errorf("got %v and %v", kept, lost)
	}
}
