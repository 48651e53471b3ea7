package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/boardd/boardd/internal/bench"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// measureWatchers gives the moves in other games while some audience watches.
func measureWatchers() {
	audiences := []struct {
		name    string
		pause   time.Duration // between the moves of the watched game
		arrange func(context.Context, *server)
	}{
		{"the dashboard's stream of one game at full speed", 0, debugger},
		{"5,000 watchers on one game, which moves once a second", time.Second, watchers},
		{"100 readers of the feed", time.Second, feedReaders},
		{"both of those", time.Second, func(ctx context.Context, s *server) { watchers(ctx, s); feedReaders(ctx, s) }},
	}
	for _, audience := range audiences {
		var watched, unwatched costs
		for range *rounds {
			unwatched.on(serveNew(), func(s *server) []bench.Caller { return append(s.unary(), shuffler(s, audience.pause)) })
			ctx, leave := context.WithCancel(context.Background())
			watched.on(serveNew(), func(s *server) []bench.Caller {
				defer audience.arrange(ctx, s)
				return append(s.unary(), shuffler(s, audience.pause))
			})
			leave()
		}
		row("moves in other games, with "+audience.name, "%.1f k/s", watched.rate, "with none", unwatched.rate)
		row("the server's processor time for each", "%.0f µs", watched.processor, "with none", unwatched.processor)
		if messages := watched.heard.median(); messages > 0 {
			fmt.Printf("| messages that watchers and readers got for each | %.1f | | |\n", messages)
		}
	}
}

// shuffler plays the game "shuffle", and is not counted.
func shuffler(s *server, pause time.Duration) bench.Caller {
	move, due := shuffle(boarddv1.NewGameServiceClient(s), "shuffle"), time.Now()
	return func(ctx context.Context) (counts bool, err error) {
		if time.Now().Before(due) {
			time.Sleep(time.Millisecond) // and no longer, or the run would wait for it
			return false, nil
		}
		due = due.Add(pause)
		_, err = move(ctx)
		return false, err
	}
}

func watchers(ctx context.Context, s *server) {
	games := boarddv1.NewGameServiceClient(s.connect(ctx))
	for range 5000 {
		readAll(must(games.WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: "shuffle"})))
	}
}

func feedReaders(ctx context.Context, s *server) {
	games := boarddv1.NewGameServiceClient(s.connect(ctx))
	for range 100 {
		readAll(must(games.WatchGames(ctx, &boarddv1.WatchGamesRequest{})))
	}
}

// connect makes a connection apart from the players'.
func (s *server) connect(ctx context.Context) *grpc.ClientConn {
	conn := dial(s.Target())
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return conn
}

var heard atomic.Int64 // by all of readAll

// readAll waits for the first response, and then reads on until the server stops.
func readAll[R any](stream grpc.ServerStreamingClient[R]) {
	must(stream.Recv())
	go func() {
		for stream.RecvMsg(&emptypb.Empty{}) == nil { // real readers decode on machines of their own
			heard.Add(1)
		}
	}()
}

// debugger holds the dashboard's stream open on the HTTP port, and reads all of it.
func debugger(_ context.Context, s *server) {
	request := must(proto.Marshal(&boarddv1.AttachRequest{GameId: "shuffle"}))
	body := bytes.NewReader(append([]byte{0, 0, 0, 0, byte(len(request))}, request...))
	response, err := http.Post(s.url+boarddv1.DebugService_Attach_FullMethodName, "application/connect+proto", body) //nolint:bodyclose // it ends with the server
	check(err)
	go func() {
		if n, _ := io.Copy(io.Discard, response.Body); n < 100_000 {
			log.Panic("the debugger saw next to nothing")
		}
	}()
}
