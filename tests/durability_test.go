package tests

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"google.golang.org/grpc"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// load keeps players busy, each in its own game and with a watcher of its own.
// A move has no expected_version, so only its request id keeps a repeat from
// being played again, and a lost move would make the next one illegal.
type load struct {
	moved   chan struct{}
	stop    context.CancelFunc
	workers sync.WaitGroup
}

func startLoad(s *server, players int) *load {
	t := s.t
	playing, stop := context.WithCancel(t.Context())
	l := &load{moved: make(chan struct{}), stop: stop}
	for player := range players {
		id := fmt.Sprint("load", player)
		must(insist(t.Context(), s.CreateGame, &boarddv1.CreateGameRequest{GameId: id, RequestId: "create", PlayOn: true}))(t)
		l.workers.Go(func() {
			for version := uint64(2); playing.Err() == nil; version++ {
				moved, err := insist(playing, s.MakeMove, &boarddv1.MakeMoveRequest{
					GameId: id, RequestId: fmt.Sprint(version), Move: []string{"Ng1", "Ng8", "Nf3", "Nf6"}[version%4],
				})
				if moved.GetGame().GetVersion() != version && playing.Err() == nil {
					t.Errorf("%s: version %d is %v, %v", id, version, moved, err)
					stop()
				}
				select {
				case l.moved <- struct{}{}:
				default:
				}
			}
		})
		l.workers.Go(func() {
			for seen := uint64(0); playing.Err() == nil; {
				stream, err := s.WatchGame(playing, &boarddv1.WatchGameRequest{GameId: id, AfterVersion: new(seen)}, grpc.WaitForReady(true))
				for err == nil {
					var event *boarddv1.WatchGameResponse
					if event, err = stream.Recv(); err == nil {
						seen++
					}
					if (err == nil && event.Game.Version != seen) || strings.Contains(outcome(0, err), "VERSION_AHEAD") {
						t.Errorf("%s: the watcher wants version %d, and gets %v, %v", id, seen, event, err)
						stop()
					}
				}
			}
		})
	}
	go func() {
		l.workers.Wait()
		close(l.moved)
	}()
	return l
}

func (l *load) await(moves int) {
	for range moves {
		<-l.moved
	}
}

func (l *load) end() {
	l.stop()
	l.workers.Wait()
}

func TestKillUnderLoadLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	const players = 8
	s, random := serve(t), rand.New(rand.NewPCG(9, 0))
	l := startLoad(s, players)
	for range testkit.Size(8, 50) {
		l.await(1 + random.IntN(150))
		s.kill()
		s.start()
	}
	l.await(5 * players)
	l.end()
	for player := range players {
		id := fmt.Sprint("load", player)
		s.audit(id)
		if game := must(s.GetGame(t.Context(), &boarddv1.GetGameRequest{GameId: id}))(t).Game; uint64(game.Ply)+1 != game.Version || game.Ply == 0 {
			t.Errorf("got %v", game)
		}
	}
}

func TestTerminationDrains(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	s := serve(t, "--log-format", "json")
	watch := must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "demo"}))(t)
	must(watch.Recv())(t)
	// A move that cannot finish until its hung square has been replaced.
	must(s.InjectFault(t.Context(), &boarddv1.InjectFaultRequest{GameId: "demo", Actor: "e4", Fault: boarddv1.Fault_FAULT_HANG, OnMessage: "replace"}))(t)
	messages := must(s.WatchMessages(t.Context(), &boarddv1.WatchMessagesRequest{GameId: "demo"}))(t)
	must(messages.Header())(t)
	moved := make(chan string)
	go func() {
		moved <- outcome(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))
	}()
	for must(messages.Recv())(t).Message.Fate != "hangs its receiver" {
	}

	if err := s.process.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(<-moved, " ", must(watch.Recv())(t).Move.San, " ", outcome(watch.Recv()), " ", s.process.Wait()); got != "OK e4 Unavailable SHUTTING_DOWN <nil>" {
		t.Error(got)
	}
	contains(t, s.log.String(), `"msg":"an actor failed","game":"demo","actor":"e4","generation":1,"exit":"hung"`)
	s.flags = nil // Only the banner in text suggests a move.
	s.start()
	contains(t, s.banner, "move demo e5")
}

func TestBackupWhileServing(t *testing.T) {
	t.Parallel()
	s, folder := serve(t), filepath.Join(t.TempDir(), "new", "backup")
	l := startLoad(s, 4)
	l.await(3000) // more than one chunk of the stream
	before := must(s.ListGames(t.Context(), &boarddv1.ListGamesRequest{}))(t).Games
	if output, ok := s.cli("backup", folder); !ok {
		t.Fatal(output)
	}
	l.end()
	output, _ := s.cli("backup", folder)
	contains(t, output, "already exists")
	output, _ = run(t, "serve", "--grpc", "127.0.0.1:0", "--http", "off", "--data", s.data)
	contains(t, output, "is another boardd using it?")

	restored := (&server{t: t, data: folder}).launch()
	for _, game := range before {
		restored.audit(game.Id)
		if got := must(restored.GetGame(t.Context(), &boarddv1.GetGameRequest{GameId: game.Id}))(t).Game; got.Version < game.Version {
			t.Errorf("%s is at version %d, and was at %d before the backup", game.Id, got.Version, game.Version)
		}
	}

	s.kill()
	if output, ok := s.cli("backup", folder+"2"); ok || len(must(os.ReadDir(filepath.Dir(folder)))(t)) != 1 {
		t.Errorf("a backup that failed left something behind: %s", output)
	}
}
