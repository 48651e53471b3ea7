package tests

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// filesOf gives the content of each file in a folder, by its path there.
func filesOf(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(must(os.ReadFile(filepath.Join(folder, path)))(t))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "journal"), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(folder, path), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func flipped(content string, at int) string {
	b := []byte(content)
	b[at] ^= 1 << (at % 8)
	return string(b)
}

// stoppedStore plays some games, and gives their PGN, a backup, and the store after SIGTERM.
func stoppedStore(t *testing.T) (games map[string]string, backup, stopped map[string]string) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	s, games, folder := serve(t), map[string]string{}, t.TempDir()
	for n := range 30 {
		id := s.create(&boarddv1.CreateGameRequest{GameId: fmt.Sprint("g", n)})
		for _, move := range []string{"e4", "c5", "Nf3", "d6", "d4"}[:1+n%5] {
			must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: id, Move: move}))(t)
		}
		games[id] = must(s.ExportGame(t.Context(), &boarddv1.ExportGameRequest{GameId: id}))(t).Pgn
	}
	if output, ok := s.cli("backup", folder); !ok {
		t.Fatal(output)
	}
	_ = s.conn.Close()
	if err := s.process.Process.Signal(syscall.SIGTERM); err != nil || s.process.Wait() != nil {
		t.Fatal(err, s.log.String())
	}
	return games, filesOf(t, folder), filesOf(t, s.data)
}

// lost gives the games that answer DATA_LOSS. All others must be whole.
func (s *server) lost(games map[string]string) (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(games)) {
		export, err := s.ExportGame(s.t.Context(), &boarddv1.ExportGameRequest{GameId: id})
		if outcome(export, err) == "DataLoss JOURNAL_DAMAGED" {
			ids = append(ids, id)
		} else if export.GetPgn() != games[id] {
			s.t.Errorf("%s is %q, %v", id, export.GetPgn(), err)
		}
	}
	return ids
}

// internal/rescue does the same to larger stores, and to those of earlier releases.
func TestHarmToEachFileOfAStoreAndOfABackup(t *testing.T) {
	testkit.RaceOnlyLong(t, "opens a store for each harm")
	t.Parallel()
	games, backup, stopped := stoppedStore(t)
	random, stores := rand.New(rand.NewPCG(13, 0)), []map[string]string{backup, stopped}
	if testkit.Race || !testkit.Long() {
		stores = stores[:1]
	}
	for kind, store := range stores {
		for _, path := range slices.Sorted(maps.Keys(store)) {
			for _, harm := range []string{"removed", "flipped", "cut"}[:min(3, 1+len(store[path]))] {
				files, at := maps.Clone(store), random.IntN(max(1, len(store[path])))
				switch harm {
				case "removed":
					delete(files, path)
				case "flipped":
					files[path] = flipped(files[path], at)
				case "cut":
					files[path] = files[path][:at]
				}
				t.Run(fmt.Sprint(kind, " ", filepath.Base(path), " ", harm, " ", at), func(t *testing.T) { judgeHarm(t, games, files) })
			}
		}
	}
}

func judgeHarm(t *testing.T, games, files map[string]string) {
	folder := folderOf(t, files)
	output, whole := run(t, "verify", folder, "--json")
	var report struct {
		Refusal string
		Files   []string
		Damaged []struct{ ID string }
	}
	if err := json.Unmarshal([]byte(output), &report); err != nil || whole != (report.Refusal == "" && report.Files == nil) {
		t.Fatal(output)
	}
	if report.Refusal != "" {
		// The port is taken, so that a server which accepts the store ends too.
		output, _ := run(t, "serve", "--data", folder, "--grpc", takenAddress(t))
		contains(t, output, report.Refusal, "nothing was changed")
	}
	if !maps.Equal(filesOf(t, folder), files) {
		t.Error("the folder was changed")
	}
	if report.Refusal != "" {
		return
	}
	var named []string
	for _, game := range report.Damaged {
		if games[game.ID] != "" { // and not an example
			named = append(named, game.ID)
		}
	}
	slices.Sort(named)
	if lost := (&server{t: t, data: folder}).launch().lost(games); !slices.Equal(lost, named) {
		t.Errorf("%q are lost, and verify names %q", lost, named)
	}
}

func TestCommandsGetPastDamagedGames(t *testing.T) {
	t.Parallel()
	games, files, _ := stoppedStore(t)
	for path, content := range files {
		if strings.HasSuffix(path, ".sst") {
			files[path] = flipped(content, len(content)/3)
		}
	}
	folder, backup, saved := folderOf(t, files), t.TempDir(), t.TempDir()
	verdict, ok := run(t, "verify", folder, "--save", saved)
	s := (&server{t: t, data: folder}).launch()
	lost := s.lost(games)
	if ok || len(lost) == 0 || len(lost) > len(games)/3 {
		t.Fatalf("%q are lost, and verify says: %s", lost, verdict)
	}
	list, listed := s.cli("list")
	export, exported := s.cli("export")
	copied, backedUp := s.cli("backup", backup)
	if !listed || exported || backedUp || strings.Count(export, "1. e4") != len(games)-len(lost) {
		t.Errorf("list: %s\nexport: %s\nbackup: %s", list, export, copied)
	}
	for id := range games {
		contains(t, list, id+" ")
	}
	if got := (&server{t: t, data: backup}).launch().lost(games); !slices.Equal(got, lost) {
		t.Errorf("the backup has lost %q, and the server %q", got, lost)
	}
	for _, id := range lost {
		contains(t, verdict, "game "+id+":")
		contains(t, copied, "game "+id+":")
		contains(t, export, "boardd: "+id+":")
		must(s.DeleteGame(t.Context(), &boarddv1.DeleteGameRequest{GameId: id}))(t)
		delete(games, id)
	}
	if got := (&server{t: t, data: saved}).launch().lost(games); got != nil {
		t.Errorf("%q were not saved", got)
	}
}

func TestAGameWhoseClockStandsStillIsHealthy(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, command := range []string{"new g --time 5+0", "move g e4 e5 Nf3", "fault g g8 crash moveto 1000"} {
		if out, ok := s.cli(strings.Fields(command)...); !ok {
			t.Fatal(out)
		}
	}
	contains(t, outcome(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "g", Move: "Nf6"})), "Unavailable")
	eventually(t, "the game is set aside", func() bool {
		return strings.Contains(outcome(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "g", Move: "Nf6"})), "GAME_SET_ASIDE")
	})
	backup := t.TempDir()
	if out, ok := s.cli("backup", backup); !ok {
		t.Fatal(out)
	}
	verdict, _ := run(t, "verify", backup)
	contains(t, verdict, " 0 damaged", "is whole")
}

func TestBackupIntoAnyEmptyFolder(t *testing.T) {
	t.Parallel()
	s, here, target, mount := serve(t), t.TempDir(), t.TempDir(), t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := os.Mkdir(filepath.Join(mount, "lost+found"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, folder := range map[string]string{".": here, link: target, mount: mount} {
		before := must(os.Stat(folder))(t)
		cmd := command(t, "backup", name, "--server", s.address)
		cmd.Dir = here
		contains(t, string(must(cmd.CombinedOutput())(t)), "copied ")
		// A mount point cannot be replaced by another folder.
		if output, ok := run(t, "verify", folder); !ok || !os.SameFile(before, must(os.Stat(folder))(t)) {
			t.Errorf("%s: %s", name, output)
		}
	}
}
