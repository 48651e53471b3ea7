package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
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

func start(name string, args ...string) *server { return launch(exec.Command(name, args...)) }

func launch(process *exec.Cmd) *server {
	s := &server{binary: process.Path, process: process}
	s.process.Stderr = os.Stderr
	lines := bufio.NewReader(must(s.process.StdoutPipe()))
	check(s.process.Start())
	for first := true; first || lines.Buffered() > 0; first = false {
		switch words := strings.Fields(must(lines.ReadString('\n'))); {
		case len(words) > 1 && words[0] == "gRPC":
			s.ClientConn = dial(words[1])
		case len(words) > 1 && words[0] == "HTTP":
			s.url = words[1]
		}
	}
	return s
}

func dial(address string) *grpc.ClientConn {
	return must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))
}

func (s *server) stop() { _, _, _ = s.Close(), s.process.Process.Kill(), s.process.Wait() }

// load runs callers, after a moment's warming up.
func load(callers []bench.Caller) *bench.Result {
	must(bench.Run(context.Background(), callers, *span/6, nil))
	return must(bench.Run(context.Background(), callers, *span, nil))
}

// costs is what some load came to, round by round.
type costs struct{ rate, tail, processor, heard series }

// on measures some load on a server, after a moment's warming up, and stops the server.
func (c *costs) on(s *server, load func(*server) []bench.Caller) {
	defer s.stop()
	callers := load(s)
	must(bench.Run(context.Background(), callers, *span/6, nil))
	before, heardBefore := s.processorMilliseconds(), heard.Load()
	result := must(bench.Run(context.Background(), callers, *span, nil))
	c.processor = append(c.processor, (s.processorMilliseconds()-before)*1000/float64(result.Calls))
	c.heard = append(c.heard, float64(heard.Load()-heardBefore)/float64(result.Calls))
	c.rate, c.tail = append(c.rate, result.Rate()/1000), append(c.tail, result.Percentile(99).Seconds()*1000)
}

func serveNew() *server { return serveWith(boardd) }

// serveWith starts a fresh server of some build, with some more variables.
func serveWith(binary string, variables ...string) *server {
	process := exec.Command(binary, "serve", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-level", "error", "--data", must(os.MkdirTemp(scratch, "data")))
	process.Env = append(os.Environ(), variables...)
	return launch(process)
}

func (s *server) players() *bench.Players {
	return bench.NewPlayers(boarddv1.NewGameServiceClient(s), scripts)
}

func (s *server) emptyCalls() []bench.Caller {
	health := healthv1.NewHealthClient(s)
	return slices.Repeat([]bench.Caller{func(ctx context.Context) (bool, error) {
		_, err := health.Check(ctx, &healthv1.HealthCheckRequest{})
		return true, err
	}}, callers)
}

func (s *server) streamed() []bench.Caller {
	players := s.players()
	players.Play = must(bench.OpenStream(context.Background(), boarddv1.NewGameServiceClient(s)))
	return players.Callers(callers)
}

func (s *server) unary() []bench.Caller { return s.players().Callers(callers) }

func measureGRPC() {
	var empty, unary, streamed costs
	for range *rounds {
		empty.on(serveNew(), (*server).emptyCalls)
		unary.on(serveNew(), (*server).unary)
		streamed.on(serveNew(), (*server).streamed)
	}
	row("durable moves over Play", "%.1f k/s", streamed.rate, "empty unary calls", empty.rate)
	row("the server's processor time for one", "%.0f µs", streamed.processor, "for an empty call", empty.processor)
	row("durable unary MakeMove", "%.1f k/s", unary.rate, "empty unary calls", empty.rate)
	row("its p99", "%.1f ms", unary.tail, "an empty call's", empty.tail)
	row("the server's processor time for it", "%.0f µs", unary.processor, "for an empty call", empty.processor)
}

func measurePeer() {
	peer := build("tests/bench/peer", ".")
	var ours, theirs costs
	for range *rounds {
		ours.on(serveNew(), (*server).unary)
		theirs.on(start(peer), peerPlayers)
	}
	row("durable unary MakeMove", "%.1f k/s", ours.rate, "corentings/chess behind grpc-go, no disk", theirs.rate)
}

// measureFinished gives a move's cost on a server that has played many games to their end.
func measureFinished() {
	var fresh, used costs
	for range *rounds {
		fresh.on(serveNew(), (*server).unary)
		used.on(serveNew(), func(s *server) []bench.Caller {
			finishGames(boarddv1.NewGameServiceClient(s), 5000)
			return s.unary()
		})
	}
	row("the server's processor time for a unary move, after 5,000 games have ended", "%.0f µs", used.processor, "on a fresh server", fresh.processor)
}

// finishGames plays whole tournament games, one after another for each caller. One that has not ended by its last move is resigned.
func finishGames(client boarddv1.GameServiceClient, games int) {
	ctx := context.Background()
	var working sync.WaitGroup
	for caller := range callers {
		working.Go(func() {
			for n := caller; n < games; n += callers {
				game := must(client.CreateGame(ctx, &boarddv1.CreateGameRequest{GameId: strconv.Itoa(n), PlayOn: true})).Game
				moves := scripts[n%len(scripts)].Moves
				for ply := range moves {
					game = must(client.MakeMove(ctx, carefulMove(game.Id, moves, ply))).Game
				}
				if game.Status == boarddv1.Status_STATUS_ONGOING {
					must(client.Resign(ctx, &boarddv1.ResignRequest{GameId: game.Id}))
				}
			}
		})
	}
	working.Wait()
}

// measureResident plays 10,000 games 40 plies in, on a server.
func measureResident() {
	const games, plies = 10_000, 40
	var empty series
	each := sample(func() float64 {
		s := serveNew()
		defer s.stop()
		empty = append(empty, peakResident(s.process.Process.Pid)/games)
		playAll(boarddv1.NewGameServiceClient(s), games, plies)
		return peakResident(s.process.Process.Pid) / games
	})[0]
	row("a server's peak resident memory for each of 10,000 live games, 40 plies in", "%.1f KiB", each, "the share of it that it had at its start", empty)
}

// playAll creates the games "0", "1" and so on, and plays one ply of them all before the next.
func playAll(client boarddv1.GameServiceClient, games, plies int) {
	var working sync.WaitGroup
	for caller := range callers {
		working.Go(func() {
			for ply := -1; ply < plies; ply++ {
				for n := caller; n < games; n += callers {
					if id := strconv.Itoa(n); ply < 0 {
						must(client.CreateGame(context.Background(), &boarddv1.CreateGameRequest{GameId: id, PlayOn: true}))
					} else {
						must(client.MakeMove(context.Background(), realMove(n, ply)))
					}
				}
			}
		})
	}
	working.Wait()
}

// peakResident is in KiB.
func peakResident(process int) (peak float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", process)))), "VmHWM:")
	must(fmt.Sscan(rest, &peak))
	return peak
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
