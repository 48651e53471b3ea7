//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// longLease outlasts any stall of a busy machine, so that it lapses in no test by accident.
const longLease = "1m"

// serveDatabase gives the server a long lease, unless the flags name another.
func serveDatabase(t *testing.T, url string, flags ...string) *server {
	t.Helper()
	return (&server{t: t, flags: append([]string{"--postgres", url, "--lease", longLease}, flags...)}).launch()
}

func TestMigrateCopiesAFolderWhole(t *testing.T) {
	testkit.RaceOnlyLong(t, "migrates every fixture")
	t.Parallel()
	database := testkit.StartPostgres(t)
	for name := range fixtures {
		url, folder := database.NewDatabase(t), copyOfFixture(t, name)
		migrate := func(folder string) string {
			output, _ := run(t, "migrate", "--data", folder, "--postgres", url)
			return output
		}
		contains(t, migrate(filepath.Join(folder, "misspelt")), "is not a data folder")
		contains(t, migrate(folder), "copied ")
		contains(t, migrate(folder), "games already")
		s := serveDatabase(t, url)
		s.holds(name)
		contains(t, migrate(folder), "is being served")
		output, _ := s.cli("backup", t.TempDir())
		contains(t, output, "pg_dump")
		(&server{t: t, data: folder}).launch().holds(name)
	}
}

// The fixture is a dump of a database with schema 1. Never rewrite it.
func TestASchema1DatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	url := testkit.StartPostgres(t).NewDatabase(t)
	testkit.SQL(t, url, string(must(os.ReadFile("testdata/schema-v1.sql"))(t)))

	// It is refused for as long as a node of that schema holds a lease.
	testkit.SQL(t, url, "insert into boardd.nodes (id, address, grpc, lease) values ('old', '', '127.0.0.1:7061', '1 hour')")
	refusedBesideOlderNode(t, url, "127.0.0.1:7061")
	testkit.SQL(t, url, "delete from boardd.nodes")
	serveDatabase(t, url).holds("store-v1-hosted")
}

func refusedBesideOlderNode(t *testing.T, url, address string) {
	t.Helper()
	// The port is taken, so that a server which accepts the database ends too.
	output, _ := run(t, "serve", "--postgres", url, "--cluster", "127.0.0.1:0", "--grpc", takenAddress(t))
	contains(t, output, "an older boardd is serving it", address, "stop all the older nodes, and then start this one")
}

func TestStoredGamesKeepTheirResultsOnPostgres(t *testing.T) {
	testkit.RaceOnlyLong(t, "starts two servers for each fixture")
	t.Parallel()
	database := testkit.StartPostgres(t)
	for name := range storedResults {
		dumped, copied := database.NewDatabase(t), database.NewDatabase(t)
		testkit.SQL(t, dumped, string(must(os.ReadFile("testdata/schema-"+name+".sql"))(t)))
		output, _ := run(t, "migrate", "--data", copyOfFixture(t, "store-"+name), "--postgres", copied)
		contains(t, output, "copied ")
		for _, url := range []string{dumped, copied} {
			serveDatabase(t, url).holdsResults(name)
			testkit.SQL(t, url, `do $$ begin assert not exists(select from boardd.games where summary is null or summarized is distinct from version); end $$`)
		}
	}
}

func TestOneServerOnPostgres(t *testing.T) {
	t.Parallel()
	database := testkit.StartPostgres(t)
	url := strings.Replace(database.NewDatabase(t), "@", ":hunter2@", 1)
	s := serveDatabase(t, url, "--lease", "2s")
	l := startLoad(s, 4)
	l.await(50)
	s.kill()
	s.start()
	l.await(50)
	database.Crash()
	database.Start()
	l.await(50)
	l.end()
	s.audit("load0")

	// While it is stopped, another takes over.
	must(0, s.process.Process.Signal(syscall.SIGSTOP))(t)
	heir := serveDatabase(t, url)
	heir.audit("load0")
	must(0, s.process.Process.Signal(syscall.SIGCONT))(t)
	if got := outcome(s.GetGame(t.Context(), &boarddv1.GetGameRequest{GameId: "load0"})); got != "Unavailable NO_LEASE" {
		t.Error(got)
	}
	second, ok := run(t, "serve", "--grpc", "127.0.0.1:0", "--http", "off", "--postgres", url, "--lease", "1s")
	if contains(t, second, "the boardd at "+heir.address+" uses it already"); ok {
		t.Error("a second server exits with 0")
	}
	absent, _ := run(t, "serve", "--postgres", strings.Replace(url, "/games", "/absent", 1))
	if contains(t, absent, `database "absent1" does not exist`); strings.Contains(s.banner+s.log.String()+second+absent, "hunter2") {
		t.Error("the password was printed")
	}
}
