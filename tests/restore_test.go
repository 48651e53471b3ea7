//go:build unix

package tests

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func (s *server) stop() {
	s.t.Helper()
	s.listening.Store(nil)
	must(0, s.process.Process.Signal(syscall.SIGTERM))(s.t)
	must(0, s.process.Wait())(s.t)
}

// watching runs "boardd watch", and returns a function that reads its output up to a text.
func (s *server) watching(args ...string) (until func(text string)) {
	watch := command(s.t, append([]string{"watch", "--server", s.steadyAddress()}, args...)...)
	lines := bufio.NewScanner(must(watch.StdoutPipe())(s.t))
	must(0, watch.Start())(s.t)
	s.t.Cleanup(func() { _ = watch.Wait() }) // it is killed as the test ends
	return func(text string) {
		s.t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		s.t.Fatalf("the watch has ended before %q", text)
	}
}

// startsAfreshAfter loses a move to a restore, and then plays another in its place.
func (s *server) startsAfreshAfter(backUp func() (restore func())) {
	s.says([2]string{"move demo e4 e5", "version 3"})
	restore := backUp()
	s.says([2]string{"move demo Nf3", "version 4"})
	game := s.listen("/games/demo/events").hears("PRESENT demo")
	feed := s.listen("/games/events?game=demo").hears("PRESENT demo", "CAUGHT_UP")
	until := s.watching("demo")
	until("after Nf3")

	restore()
	until("the watch starts afresh")
	until("version 3, after e5")
	s.listen("/games/demo/events?after_version=4").hears("RESET demo", "PRESENT demo")
	for _, move := range []string{"d4", "d5"} {
		must(insist(s.t.Context(), s.MakeMove, &boarddv1.MakeMoveRequest{GameId: "demo", Move: move, RequestId: move}))(s.t)
		until("after " + move)
		s.listen("/games/demo/events", "Last-Event-ID", game).hears("RESET demo", "PRESENT demo")
		s.listen("/games/events?game=demo", "Last-Event-ID", feed).hears("RESET", "PRESENT demo", "CAUGHT_UP")
	}
}

func TestWatchersStartAfreshAfterARestore(t *testing.T) {
	t.Parallel()
	for name, copyTo := range map[string]func(s *server, folder string){
		"of a backup": func(s *server, folder string) { s.says([2]string{"backup " + folder, "copied"}) },
		"of a copied folder": func(s *server, folder string) {
			s.stop()
			must(0, os.CopyFS(folder, os.DirFS(s.data)))(s.t)
			s.start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, folder := serve(t), filepath.Join(t.TempDir(), "copy")
			s.startsAfreshAfter(func() func() {
				copyTo(s, folder)
				return func() {
					s.kill()
					s.data = folder
					s.start()
				}
			})
		})
	}
}

// The server goes on running, as it does when its database fails over to a standby that lags.
func TestWatchersStartAfreshAfterADatabaseIsRestored(t *testing.T) {
	t.Parallel()
	url := testkit.StartPostgres(t).NewDatabase(t)
	s := serveDatabase(t, url)
	s.startsAfreshAfter(func() func() {
		testkit.SQL(t, url, `create schema copy; create table copy.games as table boardd.games; create table copy.entries as table boardd.entries;
			create table copy.changes as table boardd.changes; create table copy.positions as select last_value from boardd.positions`)
		return func() {
			testkit.SQL(t, url, `delete from boardd.games; delete from boardd.entries; delete from boardd.changes;
				insert into boardd.games table copy.games; insert into boardd.entries table copy.entries; insert into boardd.changes table copy.changes;
				select setval('boardd.positions', last_value) from copy.positions`)
		}
	})
}

func TestAWatcherStartsAfreshWhenAnIDIsUsedAgain(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.says([2]string{"move demo e4", "version 2"})
	last := s.listen("/games/demo/events").hears("PRESENT demo")
	s.says([2]string{"delete demo", "deleted"}, [2]string{"new demo", "version 1"}, [2]string{"move demo d4 d5", "version 3"})
	s.listen("/games/demo/events", "Last-Event-ID", last).hears("RESET demo", "PRESENT demo")
}
