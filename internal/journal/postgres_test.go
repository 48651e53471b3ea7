//go:build unix

package journal_test

import (
	"log/slog"
	"testing"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/postgres"
	"github.com/boardd/boardd/internal/testkit"
)

func TestContractOnPostgres(t *testing.T) {
	server := testkit.StartPostgres(t)
	journal.Contract(t, func(t *testing.T, maxGames int) actors.Journal {
		url := server.NewDatabase(t)
		db, err := postgres.Open(t.Context(), url, postgres.Options{MaxGames: maxGames, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = db.Close() })
		testkit.SQL(t, url, "update boardd.clock set uptime_nanos = 1000") // as if it had been served
		if _, err := db.Nodes(t.Context()); err != nil {
			t.Fatal(err)
		}
		return db
	})
}
