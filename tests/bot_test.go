package tests

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// steadyAddress forwards to the server, whose own port changes with each start.
func (s *server) steadyAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(s.t)
	s.t.Cleanup(func() { _ = listener.Close() })
	forward := func(client net.Conn) {
		defer client.Close() //nolint:errcheck // either end may be gone
		if address := s.listening.Load(); address != nil {
			if server, err := net.Dial("tcp", *address); err == nil {
				go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
				_, _ = io.Copy(client, server)
			}
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go forward(client)
		}
	}()
	return listener.Addr().String()
}

func TestStockfishPlaysTheBuiltInBotAcrossARestart(t *testing.T) {
	stockfish, s := testkit.Program(t, "stockfish"), serve(t)
	created := must(s.CreateGame(t.Context(), &boarddv1.CreateGameRequest{
		GameId: "g", Seated: true, TimeControl: &boarddv1.TimeControl{Base: durationpb.New(5 * time.Minute), Increment: durationpb.New(time.Second)},
	}))(t)
	watch, address := must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "g"}))(t), s.steadyAddress()
	var bots sync.WaitGroup
	for _, flags := range [][]string{
		{"--token", created.WhiteToken, "--engine", stockfish, "--engine-option", "Hash=4", "--engine-timeout", "2m"},
		{"--token", created.BlackToken},
	} {
		bots.Go(func() {
			if output, ok := run(t, append([]string{"bot", "g", "--move-time", "30ms", "--server", address}, flags...)...); !ok {
				t.Error(output)
				s.kill()
			}
		})
	}
	for must(watch.Recv())(t).Game.Ply < 6 {
	}
	s.kill()
	s.start()
	bots.Wait()
	game := must(insist(t.Context(), s.GetGame, &boarddv1.GetGameRequest{GameId: "g"}))(t).Game
	if game.Status == boarddv1.Status_STATUS_ONGOING || game.Status == boarddv1.Status_STATUS_TIMEOUT || game.Ply <= 6 {
		t.Errorf("got %v", game)
	}
	s.audit("g")
}

func TestAnEngineThatFailsIsNamedWithItsFault(t *testing.T) {
	shell, s := testkit.Program(t, "sh"), serve(t)
	const script = "#!%s\nwhile read word rest; do case $word in uci) echo uciok;; isready) echo readyok;; go) %s;; esac; done\n"
	for i, c := range []struct{ onGo, flag, want string }{
		{"exit 3", "", "ended before it said bestmove: exit status 3"},
		{":", "--engine-timeout=2s", "has stalled"},
		{"echo bestmove e2e5", "", `played the illegal move "e2e5"`},
		{"echo bestmove", "", `played the illegal move ""`},
		{":", "--engine-option=Hash=1", `has no option "Hash"`},
		{":", "--engine-option=Hash=1\nquit", "on one line"},
		{":", "--engine=no-such-engine", "cannot find the engine"},
		{":", "--side=", "say which side"},
	} {
		engine := write(t, filepath.Join(t.TempDir(), fmt.Sprint("engine", i)), fmt.Sprintf(script, shell, c.onGo))
		if err := os.Chmod(engine, 0o700); err != nil {
			t.Fatal(err)
		}
		output, ok := s.cli("bot", "demo", "--side", "white", "--move-time", "1ms", "--engine", engine, cmp.Or(c.flag, "--ascii"))
		if contains(t, output, c.want); ok {
			t.Errorf("%+v exits with 0", c)
		}
	}
}
