//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func liveGame(event, moves string) string {
	return fmt.Sprintf("[Event %q] [Site \"Wijk\"] [Date \"2025.01.18\"] [Round \"1\"] [White \"Ada\"] [Black \"Bo\"]\n\n%s\n\n", event, moves)
}

// importsText imports a file with some text, and checks the end of what the command prints.
func (s *server) importsText(text, want string) {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "live.pgn")
	must(0, os.WriteFile(file, []byte(text), 0o600))(s.t)
	if output, ok := s.cli("import", file); !ok || !strings.HasSuffix(output, want+"\n") {
		s.t.Errorf("the import printed %q, want %q", output, want)
	}
}

func (s *server) gamesOf(event string) []*boarddv1.Game {
	s.t.Helper()
	return must(s.ListGames(s.t.Context(), &boarddv1.ListGamesRequest{Tags: []*boarddv1.Tag{{Name: "Event", Value: event}}}))(s.t).Games
}

const (
	oneImported = "games: 1 imported, 0 already there, 0 bad"
	oneThere    = "games: 0 imported, 1 already there, 0 bad"
	oneUpdated  = "games: 0 imported, 0 already there, 0 bad, 1 updated"
)

// followsALiveFile imports a file on two servers in turn, which may be the same one.
func followsALiveFile(t *testing.T, one, other *server) {
	one.importsText(liveGame("Open", "1. e4 e5 *"), oneImported)
	id := one.gamesOf("Open")[0].Id
	watch := one.listen("/games/" + id + "/events")
	watch.hears("PRESENT")
	other.importsText(liveGame("Open", "1. e4 c5 2. Nf3 *"), oneUpdated)
	watch.hears("UNDONE", "MOVED "+id+" c5", "MOVED "+id+" Nf3", "EDITED")
	one.importsText(liveGame("Open", "1. e4 e5 *"), oneUpdated)
	one.importsText(liveGame("Open", `[Result "1-0"] 1. e4 c5`), oneThere) // caught while it is being written
	other.importsText(liveGame("Open", "1. e4 c5 2. Nf3 {best} 1-0"), oneUpdated)
	one.importsText(liveGame("Open", "1. e4 c5 2. Nf3 {best} 1-0"), oneThere)
	one.importsText(liveGame("Open", "1. e4 e5 *"), oneThere)
	one.says([2]string{"export " + id, "1. e4 c5 2. Nf3 {best} 1-0"})
	other.audit(id)

	// Long comments put these two games in different parts.
	filler := strings.Repeat("1. c4 {"+strings.Repeat("word ", 12_000)+"} 1-0\n\n", 10)
	one.importsText(liveGame("Twins", "1. e4 *")+filler+liveGame("Twins", "1. e4 e5 *"), "games: 12 imported, 0 already there, 0 bad")
	other.importsText(liveGame("Twins", "1. e4 c5 *")+filler+liveGame("Twins", "1. e4 e5 2. d4 *"), "10 already there, 0 bad, 2 updated")
	if twins := one.gamesOf("Twins"); len(twins) != 2 || twins[0].LastMove.San != "d4" || twins[1].LastMove.San != "c5" {
		t.Errorf("the two games are %v", twins)
	}

	for round := range 5 {
		event := fmt.Sprint("Race ", round)
		var importers sync.WaitGroup
		for i, moves := range []string{"1. d4 *", "1. d4 d5 2. c4 e6 *", "1. d4 d5 2. c4 c6 0-1"} {
			importers.Go(func() {
				request := &boarddv1.ImportGamesRequest{Pgn: []byte(liveGame(event, moves))}
				results, err := []*server{one, other}[i%2].ImportGames(t.Context(), request)
				if err == nil {
					_, err = results.Recv()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		importers.Wait()
		if games := one.gamesOf(event); len(games) != 1 || games[0].Result != "0-1" || games[0].LastMove.San != "c6" {
			t.Errorf("three importers at once made %v", games)
		}
	}
}

func TestALiveFileIsFollowed(t *testing.T) {
	t.Parallel()
	s := serve(t)
	followsALiveFile(t, s, s)

	s.importsText(liveGame("Saved", "1. e4 *"), oneImported)
	backup, saved := t.TempDir(), t.TempDir()
	s.says([2]string{"backup " + backup, "copied"})
	output, _ := run(t, "verify", backup, "--save", saved)
	contains(t, output, " 0 damaged")
	(&server{t: t, data: saved}).launch().importsText(liveGame("Saved", "1. e4 e5 *"), oneUpdated)
}

func TestALiveFileIsFollowedOnPostgres(t *testing.T) {
	t.Parallel()
	url := testkit.StartPostgres(t).NewDatabase(t)
	s := serveDatabase(t, url)
	followsALiveFile(t, s, s)

	// This is how a node of schema 2 leaves an import.
	s.importsText(liveGame("Older", "1. e4 *"), oneImported)
	testkit.SQL(t, url, "update boardd.games set pairing = null where serial = (select max(serial) from boardd.games)")
	s.importsText(liveGame("Older", "1. e4 e5 *"), oneUpdated)
}

func TestALiveFileIsFollowedInACluster(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 2)
	followsALiveFile(t, c.nodes[0].server, c.nodes[1].server)
}

func TestTheLastReleasesImportsAreBroughtUpToDate(t *testing.T) {
	c := startReleasedCluster(t, lastRelease)
	folder := (&server{t: t, data: t.TempDir(), program: c.program}).launch()
	upgraded, old := c.nodes[0], c.nodes[1]
	for _, s := range []*server{folder, old.server} {
		s.importsText(liveGame("Open", "1. e4 e5 2. Nf3 *")+liveGame("Over", "1. d4 1-0"), "games: 2 imported, 0 already there, 0 bad")
	}
	folder.kill()
	upgraded.stop()
	for _, s := range []*server{folder, upgraded.server} {
		s.program = ""
		s.start()
		s.importsText(liveGame("Open", "1. e4 c5 *")+liveGame("Over", "1. d4 1-0"), "1 already there, 0 bad, 1 updated")
	}

	// With the new node gone, the old ones must replay what it has stored.
	upgraded.importsText(liveGame("Open", "1. e4 -- 2. d4 d5 *"), oneUpdated)
	upgraded.importsText(liveGame("Open", "1. e4 -- 2. d4 1-0"), oneUpdated)
	upgraded.stop()
	old.awaitSize(2)
	id := old.gamesOf("Open")[0].Id
	old.audit(id)
	old.says([2]string{"export " + id, "1. e4 -- 2. d4 1-0"})
}
