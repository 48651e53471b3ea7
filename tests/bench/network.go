package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/boardd/boardd/internal/bench"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const callers = 64

// server is a process that has said where it listens.
type server struct {
	*grpc.ClientConn
	url     string
	binary  string
	process *exec.Cmd
}

func start(name string, args ...string) *server {
	s := &server{binary: name, process: exec.Command(name, args...)}
	s.process.Stderr = os.Stderr
	lines := bufio.NewReader(must(s.process.StdoutPipe()))
	check(s.process.Start())
	for first := true; first || lines.Buffered() > 0; first = false {
		switch words := strings.Fields(must(lines.ReadString('\n'))); {
		case len(words) > 1 && words[0] == "gRPC":
			s.ClientConn = must(grpc.NewClient(words[1], grpc.WithTransportCredentials(insecure.NewCredentials())))
		case len(words) > 1 && words[0] == "HTTP":
			s.url = words[1]
		}
	}
	return s
}

func (s *server) stop() { _, _, _ = s.Close(), s.process.Process.Kill(), s.process.Wait() }

// load runs callers, after a moment's warming up.
func load(callers []bench.Caller) *bench.Result {
	must(bench.Run(context.Background(), callers, *span/6, nil))
	return must(bench.Run(context.Background(), callers, *span, nil))
}

func measureGRPC() {
	peer := build("tests/bench/peer", ".")
	var moves, empty, plain, watched, unwatched, movesTail, emptyTail series
	for range *rounds {
		func() {
			s := start(boardd, "serve", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0", "--data", must(os.MkdirTemp(scratch, "data")))
			defer s.stop()
			health, games := healthv1.NewHealthClient(s), boarddv1.NewGameServiceClient(s)
			result := load(slices.Repeat([]bench.Caller{func(ctx context.Context) (bool, error) {
				_, err := health.Check(ctx, &healthv1.HealthCheckRequest{})
				return true, err
			}}, callers))
			empty, emptyTail = append(empty, result.Rate()/1000), append(emptyTail, result.Percentile(99).Seconds()*1000)
			players := bench.NewPlayers(games, scripts).Callers(callers)
			result = load(players)
			moves, movesTail = append(moves, result.Rate()/1000), append(movesTail, result.Percentile(99).Seconds()*1000)

			players = append(players, shuffler(games))
			unwatched = append(unwatched, load(players).Rate()/1000)
			defer watch(s.url)()
			watched = append(watched, load(players).Rate()/1000)
		}()
		func() {
			s := start(peer)
			defer s.stop()
			plain = append(plain, load(peerPlayers(s)).Rate()/1000)
		}()
	}
	row("durable MakeMove, 64 callers replaying real games over gRPC", "%.1f k/s", moves, "an empty call", empty, "0.6 or more")
	row("its p99", "%.1f ms", movesTail, "an empty call", emptyTail, "3 or less")
	row("the same moves", "%.1f k/s", moves, "corentings/chess behind grpc-go, no disk", plain, "4 or more")
	row("the same moves, with one more game watched as the dashboard does", "%.1f k/s", watched, "not watched", unwatched, "0.9 or more")
}

// shuffler plays the game "shuffle" at full speed, and is not counted.
func shuffler(games boarddv1.GameServiceClient) bench.Caller {
	move := shuffle(games, "shuffle")
	return func(ctx context.Context) (bool, error) {
		_, err := move(ctx)
		return false, err
	}
}

// watch holds the dashboard's stream open on the HTTP port, and reads all of it.
func watch(url string) (stop func()) {
	request := must(proto.Marshal(&boarddv1.AttachRequest{GameId: "shuffle"}))
	body := bytes.NewReader(append([]byte{0, 0, 0, 0, byte(len(request))}, request...))
	response, err := http.Post(url+boarddv1.DebugService_Attach_FullMethodName, "application/connect+proto", body) //nolint:bodyclose // by stop
	check(err)
	read := make(chan int64)
	go func() {
		n, _ := io.Copy(io.Discard, response.Body) // ends with an error, when it is closed
		read <- n
	}()
	return func() {
		if check(response.Body.Close()); <-read < 100_000 {
			log.Panic("the watch saw next to nothing")
		}
	}
}

func peerPlayers(s *server) (players []bench.Caller) {
	var started atomic.Int64
	for player := range callers {
		var moves []string
		players = append(players, func(ctx context.Context) (bool, error) {
			request, isMove := fmt.Sprint(player), len(moves) > 0
			if isMove {
				request, moves = request+" "+moves[0], moves[1:]
			} else {
				moves = scripts[int(started.Add(1))%len(scripts)].Moves
			}
			return isMove, s.Invoke(ctx, "/Peer/Play", wrapperspb.String(request), &wrapperspb.StringValue{})
		})
	}
	return players
}
