package tests

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// settings is the whole of a client's handshake in HTTP/2.
const settings = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00"

// withDescriptors gives a program that runs the binary under "ulimit -n".
func withDescriptors(t *testing.T, limit int) string {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on descriptors")
	}
	// Another process writes the script. If this one had it open while it forked, the script could not be run.
	script := filepath.Join(t.TempDir(), "limited")
	writer := exec.CommandContext(t.Context(), "sh", "-c", `cat > "$0" && chmod +x "$0"`, script)
	writer.Stdin = strings.NewReader(fmt.Sprintf("#!/bin/sh\nulimit -n %d && exec '%s' \"$@\"\n", limit, binary))
	must(0, writer.Run())(t)
	return script
}

// crowd opens connections that send some text and then nothing. It tells of each one that the server closes.
func (s *server) crowd(address string, size int, text string) (closed <-chan struct{}) {
	ended := make(chan struct{}, size)
	for range size {
		conn := must(net.Dial("tcp", strings.TrimPrefix(address, "http://")))(s.t)
		s.t.Cleanup(func() { _ = conn.Close() })
		go func() {
			_, _ = io.WriteString(conn, text) // the server may have closed it already
			_, _ = io.Copy(io.Discard, conn)
			ended <- struct{}{}
		}()
	}
	return ended
}

func TestACrowdLeavesRoomForPlayersAndTheStore(t *testing.T) {
	t.Parallel()
	const (
		host   = " HTTP/1.1\r\nHost: localhost\r\n"
		socket = "GET /socket" + host + "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
		feed   = "GET /games/g/events" + host + "\r\n"
	)
	limit := testkit.Size(200, 1024)
	closed, open := []string{"--token", "club", "--watch-token", "fan"}, []string{"--admin-token", "club"}
	for name, c := range map[string]struct {
		flags      []string
		grpc, http string // what the crowd sends to each port; SEAT stands for a seat's token
		short      bool
	}{
		"silence":                            {closed, "", "", true},
		"handshakes and streams":             {[]string{"--token", "club", "--public-watch"}, settings, feed, true},
		"one seat":                           {closed, settings, "GET /games/g.pgn?token=SEAT" + host + "\r\n", false},
		"one watch token":                    {closed, settings, "GET /games/g/events?token=fan" + host + "\r\n", false},
		"half-sent headers":                  {closed, settings[:10], "GET /" + host, false},
		"sockets":                            {closed, settings, socket, false},
		"streams where anyone may play":      {open, settings, feed, false},
		"streams where anyone may do it all": {nil, settings, feed, false},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.short {
				testkit.OnlyLong(t, "starts a server for a kind of crowd that the tests of internal/connlimit have too")
			}
			t.Parallel()
			s := (&server{t: t, data: t.TempDir(), program: withDescriptors(t, limit), flags: c.flags}).launch()
			// Like eventually's, this limit only ends a test that has already failed.
			club, cancel := context.WithTimeout(bearing(t.Context(), "club"), 2*time.Minute)
			defer cancel()
			game := must(insist(club, s.CreateGame, &boarddv1.CreateGameRequest{GameId: "g", Seated: true}))(t)
			watch := must(s.WatchGame(club, &boarddv1.WatchGameRequest{GameId: "g"}))(t)
			must(watch.Recv())(t)

			size := limit * 11 / 20
			onGRPC, onHTTP := s.crowd(s.address, size, c.grpc), s.crowd(s.url, size, strings.ReplaceAll(c.http, "SEAT", game.BlackToken))
			awaitClosed := func(count int) {
				for range count {
					select {
					case <-onGRPC:
					case <-onHTTP:
					case <-club.Done():
						t.Fatal("the crowd keeps its connections")
					}
				}
			}
			awaitClosed(1)
			// These fill the store's first log, so that it must open another file.
			for range 16 {
				must(s.CreateGame(club, &boarddv1.CreateGameRequest{Tags: largestTags()}))(t)
			}
			awaitClosed(2*size - limit*3/4)

			newcomer := boarddv1.NewGameServiceClient(s.dialDeaf())
			must(insist(bearing(t.Context(), game.WhiteToken), newcomer.MakeMove, &boarddv1.MakeMoveRequest{GameId: "g", Move: "e4", RequestId: "1"}))(t)
			eventually(t, "a player gets in over HTTP", func() bool { // a stalled machine can use up its grace period
				response, err := http.Get(s.url + "/games/g.pgn?token=club")
				return err == nil && strings.Contains(transcript(t, response), "1. e4")
			})
			must(watch.Recv())(t) // so the player's first connection has lasted
			contains(t, s.log.String(), "max_connections=")
		})
	}
}

func TestFewLongHeadsArriveAtOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "club")
	const allowed, surplus = 128, 8
	closed := s.crowd(s.url, allowed+surplus, "GET /games/events?"+strings.Repeat("x", 40<<10))
	started := time.Now()
	for range surplus {
		<-closed
	}
	if took := time.Since(started); testkit.Long() && took > 5*time.Second {
		t.Errorf("they lasted %v, as if only the timeout had closed them", took)
	}
	contains(t, s.get(http.DefaultClient, "/healthz?"+strings.Repeat("x", 16<<10), ""), "431 ")
	contains(t, s.get(http.DefaultClient, "/games/events?"+strings.Repeat("x", 145<<10), "club"), "414 ")
}

func TestACrowdOnTheClustersPortPartsNoNodes(t *testing.T) {
	testkit.OnlyLong(t, "starts a cluster")
	t.Parallel()
	c := startCluster(t, 0)
	c.program = withDescriptors(t, 1024)
	c.add()
	c.add()
	c.awaitWhole()
	const size, allowed = 1100, 128
	closed := c.nodes[0].crowd(c.nodes[0].listen, size, settings)
	eventually(t, "the crowd is within the limit", func() bool { return len(closed) >= size-allowed })
	c.add()
	c.awaitWhole()
	for _, n := range c.all() {
		must(n.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: n.create(&boarddv1.CreateGameRequest{}), Move: "e4"}))(t)
	}
}
