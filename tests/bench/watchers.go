package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"regexp"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/boardd/boardd/internal/bench"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var audienceName = flag.String("audience", "", "measure only the audiences of the part watchers whose names match this regular expression")

// audience is some clients that watch while others play.
type audience struct {
	name    string
	pause   time.Duration // between the moves of the watched game
	readers int           // of the whole feed, each of which is due every move
	arrange func(context.Context, *server)
}

func audiences() []audience {
	all := func(int) *boarddv1.WatchGamesRequest { return &boarddv1.WatchGamesRequest{} }
	byID := func(n int) *boarddv1.WatchGamesRequest {
		return &boarddv1.WatchGamesRequest{GameIds: []string{fmt.Sprint("absent-", n)}}
	}
	// Every game in play has the first of these tags, and none has the second.
	byTags := func(n int) *boarddv1.WatchGamesRequest {
		return &boarddv1.WatchGamesRequest{Tags: []*boarddv1.Tag{{Name: "Date", Value: time.Now().UTC().Format("2006.01.02")}, {Name: "White", Value: fmt.Sprint("Nobody ", n)}}}
	}
	byEvent := func(int) *boarddv1.WatchGamesRequest { return &boarddv1.WatchGamesRequest{Event: "No such event"} }
	return []audience{
		{"the dashboard's stream of one game at full speed", 0, 0, debugger},
		{"5,000 watchers on one game, which moves once a second", time.Second, 0, watchers},
		{"1,000 idle readers of the feed over gRPC, each with a game id of its own", time.Second, 0, overGRPC(1000, byID)},
		{"1,000 idle readers of the feed as events, each with a common tag and a rare one", time.Second, 0, asEvents(1000, byTags)},
		{"1,000 idle readers of the feed over Connect, all with one event", time.Second, 0, overConnect(1000, byEvent)},
		{"100 readers of the whole feed over gRPC", time.Second, 100, overGRPC(100, all)},
		{"100 readers of the whole feed as events", time.Second, 100, asEvents(100, all)},
		{"100 readers of the whole feed over Connect", time.Second, 100, overConnect(100, all)},
		{"1 reader of the whole feed over gRPC", time.Second, 1, overGRPC(1, all)},
		{"the 5,000 watchers and the 100 readers over gRPC", time.Second, 0, func(ctx context.Context, s *server) { watchers(ctx, s); overGRPC(100, all)(ctx, s) }},
	}
}

// measureWatchers gives the moves in other games while some audience watches.
func measureWatchers() {
	for _, audience := range audiences() {
		if must(regexp.MatchString(*audienceName, audience.name)) {
			measureAudience(audience)
			if audience.readers > 0 {
				measureDelay(audience)
			}
		}
	}
}

// measureDelay gives the time in which a move reaches every reader, while one game makes 50 moves a second.
func measureDelay(audience audience) {
	s := serveNew()
	defer s.stop()
	ctx, leave := context.WithCancel(context.Background())
	defer leave()
	move := shuffle(boarddv1.NewGameServiceClient(s), "shuffle")
	audience.arrange(ctx, s)
	var delays series
	for range 100 {
		time.Sleep(20 * time.Millisecond)
		due := heard.Load() + int64(audience.readers)
		must(move(ctx))
		answered := time.Now()
		for heard.Load() < due {
			if time.Since(answered) > time.Minute {
				log.Panic("a move has not reached every reader")
			}
			time.Sleep(50 * time.Microsecond)
		}
		delays = append(delays, time.Since(answered).Seconds()*1000)
	}
	fmt.Printf("| on a quiet server, from a move's answer until the last reader has it | %.1f ms | | |\n", delays.median())
}

func measureAudience(audience audience) {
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
	switch messages := watched.heard.median(); {
	case audience.readers > 0: // Readers that lag cost less, so the cost means nothing without this.
		fmt.Printf("| responses that a reader got meanwhile, for each 100 moves | %.0f | | |\n", 100*messages/float64(audience.readers))
	case messages > 0:
		fmt.Printf("| messages that watchers and readers got for each | %.2f | | |\n", messages)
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

// filters gives the request of each of some readers of the feed.
type filters func(reader int) *boarddv1.WatchGamesRequest

func overGRPC(readers int, request filters) func(context.Context, *server) {
	return func(ctx context.Context, s *server) {
		games := boarddv1.NewGameServiceClient(s.connect(ctx))
		for n := range readers {
			readAll(must(games.WatchGames(ctx, request(n))))
		}
	}
}

// asEvents passes on only the tags of a request.
func asEvents(readers int, request filters) func(context.Context, *server) {
	return func(_ context.Context, s *server) {
		for n := range readers {
			query := url.Values{}
			for _, tag := range request(n).Tags {
				query.Add("tag", tag.Name+"="+tag.Value)
			}
			readBody(must(http.Get(s.url+"/games/events?"+query.Encode())), skipEvent) //nolint:bodyclose // it ends with the server
		}
	}
}

func overConnect(readers int, request filters) func(context.Context, *server) {
	return func(_ context.Context, s *server) {
		for n := range readers {
			readBody(s.openConnect(boarddv1.GameService_WatchGames_FullMethodName, request(n)), skipEnvelope) //nolint:bodyclose // it ends with the server
		}
	}
}

func (s *server) openConnect(method string, request proto.Message) *http.Response {
	message := must(proto.Marshal(request))
	body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
	return must(http.Post(s.url+method, "application/connect+proto", bytes.NewReader(body)))
}

// readBody is [readAll] for a stream on the HTTP port.
func readBody(response *http.Response, skipResponse func(*bufio.Reader) error) {
	body := bufio.NewReaderSize(response.Body, 32<<10)
	check(skipResponse(body))
	go func() {
		for skipResponse(body) == nil {
			heard.Add(1)
		}
	}()
}

func skipEvent(body *bufio.Reader) error {
	for {
		line, err := body.ReadSlice('\n')
		if err != nil || bytes.HasPrefix(line, []byte(`data: {"kind"`)) {
			return err
		}
	}
}

func skipEnvelope(body *bufio.Reader) error {
	prefix, err := body.Peek(5)
	if err != nil {
		return err
	}
	if prefix[0] != 0 {
		return io.EOF // This envelope ends the stream.
	}
	_, err = body.Discard(len(prefix) + int(binary.BigEndian.Uint32(prefix[1:])))
	return err
}

// connect makes a connection apart from the players'.
func (s *server) connect(ctx context.Context) *grpc.ClientConn {
	conn := dial(s.Target())
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return conn
}

var heard atomic.Int64 // by all of readAll and readBody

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
	response := s.openConnect(boarddv1.DebugService_Attach_FullMethodName, &boarddv1.AttachRequest{GameId: "shuffle"}) //nolint:bodyclose // it ends with the server
	go func() {
		if n, _ := io.Copy(io.Discard, response.Body); n < 100_000 {
			log.Panic("the debugger saw next to nothing")
		}
	}()
}
