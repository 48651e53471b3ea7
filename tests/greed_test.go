package tests

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	grpcgzip "google.golang.org/grpc/encoding/gzip"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	reflectionv1 "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const importLimit = 4 << 20

// staysSmall checks the most memory that the server has had, where the system tells.
func (s *server) staysSmall() {
	s.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	if err != nil || testkit.Race {
		s.t.Log("the peak memory is known only on Linux, and without the race detector")
		return
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	must(fmt.Sscan(peak, &kib))(s.t)
	if s.t.Logf("the server's peak memory is %d MiB", kib>>10); kib>>10 >= 512 {
		s.t.Fail()
	}
}

func skipUnderRace(t *testing.T) {
	if testkit.Race {
		t.Skip("this floods the server to measure its memory, which the race detector multiplies")
	}
}

func (s *server) watchers() int {
	_, rest, _ := strings.Cut(s.get(http.DefaultClient, "/metrics", ""), "\nboardd_watchers ")
	var count int
	must(fmt.Sscan(rest, &count))(s.t)
	return count
}

// together makes some calls at once, and counts their outcomes.
func together(calls int, call func() string) map[string]int {
	var mu sync.Mutex
	var all sync.WaitGroup
	outcomes := map[string]int{}
	for range calls {
		all.Go(func() {
			got := call()
			mu.Lock()
			defer mu.Unlock()
			outcomes[got]++
		})
	}
	all.Wait()
	return outcomes
}

func only(t *testing.T, outcomes map[string]int, allowed ...string) {
	t.Helper()
	for got := range outcomes {
		if !slices.ContainsFunc(allowed, func(part string) bool { return strings.Contains(got, part) }) {
			t.Errorf("want one of %q in %.500s", allowed, got)
		}
	}
}

// upload sends a call's headers and part of its body over HTTP.
func (s *server) upload(method, token string, size int, part []byte) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))(s.t)
	s.t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST /boardd.v1.GameService/%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/grpc-web\r\nContent-Length: %d\r\n\r\n", method, token, size)
	go conn.Write(part) //nolint:errcheck // the server may refuse it
	return conn
}

func answerTo(t *testing.T, upload net.Conn) string {
	return transcript(t, must(http.ReadResponse(bufio.NewReader(upload), nil))(t)) //nolint:bodyclose // transcript does
}

// stall begins a gRPC call, and sends nothing.
func (s *server) stall(token, method string) string {
	stream := must(s.conn.NewStream(bearing(s.t.Context(), token), &grpc.StreamDesc{ClientStreams: true}, method))(s.t)
	return outcome(0, stream.RecvMsg(&boarddv1.Game{}))
}

// dialDeaf gives a connection whose windows do not grow, so that the server soon has to wait for it.
func (s *server) dialDeaf() *grpc.ClientConn {
	conn := must(grpc.NewClient(s.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(64<<10)))(s.t)
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestTheTokenIsCheckedBeforeTheBody(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "secret", "--client-timeout", "1000h")
	contains(t, answerTo(t, s.upload("GetGame", "wrong", 100, nil)), "Grpc-Status:[16]", "Grpc-Status-Details-Bin")
	contains(t, s.post("GetGame", "application/json", []byte("{}")), `401 `, `"code":"unauthenticated"`, "TOKEN_MISSING")
	for _, method := range []string{boarddv1.GameService_GetGame_FullMethodName, boarddv1.GameService_ImportGames_FullMethodName} {
		contains(t, s.stall("", method), "Unauthenticated TOKEN_MISSING")
	}
	contains(t, s.get(http.DefaultClient, "/metrics", "secret"), `boardd_call_seconds_count{code="Unauthenticated",method="GetGame"} 3`)
}

func TestRequestsOfTenTimesTheLimit(t *testing.T) {
	skipUnderRace(t)
	t.Parallel()
	s := serve(t)
	const tooLarge, noRoom = "is larger than the", "large requests may take"
	huge := make([]byte, 20*importLimit)
	bomb := gzipped(huge)
	for _, call := range []func() string{
		func() string { return s.post("GetGame", "application/json", bomb, "Content-Encoding", "gzip") },
		func() string {
			return s.post("ImportGames", "application/connect+json", framed(1, bomb), "Connect-Content-Encoding", "gzip")
		},
		func() string {
			return s.post("ImportGames", "application/grpc-web", framed(1, bomb), "Grpc-Encoding", "gzip")
		},
		func() string { return answerTo(t, s.upload("ImportGames", "", len(huge), nil)) },
	} {
		only(t, together(80, call), tooLarge, noRoom)
	}
	request := &boarddv1.ImportGamesRequest{Pgn: huge[:10*importLimit]}
	for _, options := range [][]grpc.CallOption{nil, {grpc.UseCompressor(grpcgzip.Name)}} {
		contains(t, outcome(must(s.ImportGames(t.Context(), request, options...))(t).Recv()), "ResourceExhausted REQUEST_TOO_LARGE")
	}

	// Empty tags are what grows most in decoding.
	tags := &boarddv1.CreateGameRequest{Tags: slices.Repeat([]*boarddv1.Tag{{}}, 80_000)}
	only(t, together(80, func() string { return outcome(s.CreateGame(t.Context(), tags)) }), "INVALID_FIELD", "TOO_MANY_UPLOADS")

	// All the room has been given back.
	request.Pgn = append(bytes.Repeat([]byte("\n"), importLimit-100), "1. e4 *"...)
	must(must(s.ImportGames(t.Context(), request))(t).Recv())(t)
	s.staysSmall()
}

func TestStalledUploadsLeaveRoomForMoves(t *testing.T) {
	t.Parallel()
	s := serve(t, "--client-timeout", "1000h")
	const fit = 8
	almost, answers := make([]byte, importLimit-1), make(chan string)
	var uploads []net.Conn
	for range 10 * fit {
		upload := s.upload("ImportGames", "", importLimit, almost)
		uploads = append(uploads, upload)
		go func() {
			answer, _ := io.ReadAll(upload) // the server closes the connection after a refusal
			select {
			case answers <- string(answer):
			case <-t.Context().Done():
			}
		}()
	}
	for range 9 * fit {
		contains(t, <-answers, "large requests may take 32 MiB")
	}
	large := func() string {
		return s.firstAnswer("", boarddv1.GameService_ImportGames_FullMethodName, &boarddv1.ImportGamesRequest{Pgn: []byte(strings.Repeat("\n", 5000) + "1. e4 *")})
	}
	contains(t, large(), "ResourceExhausted TOO_MANY_UPLOADS")
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	contains(t, s.post("MakeMove", "application/json", []byte(`{"game_id": "demo", "move": "e5"}`)), "200 ")
	for _, upload := range uploads {
		_ = upload.Close()
	}
	eventually(t, "there is room again", func() bool { return large() == "OK" })
	s.staysSmall()
}

func TestOutsidersHaveSharesOfTheirOwn(t *testing.T) {
	skipUnderRace(t)
	t.Parallel()
	s := serve(t, "--token", "secret", "--client-timeout", "1000h")
	const share = 1024
	game := must(s.CreateGame(bearing(t.Context(), "secret"), &boarddv1.CreateGameRequest{GameId: "g", Seated: true}))(t)
	flood := s.dialDeaf()
	for token, method := range map[string]string{"": healthv1.Health_Watch_FullMethodName, game.BlackToken: boarddv1.GameService_GetGame_FullMethodName} {
		contains(t, s.firstAnswer(token, method, &boarddv1.GetGameRequest{GameId: strings.Repeat("g", 5000)}), "REQUEST_TOO_LARGE")
		ctx, cancel := context.WithCancel(bearing(t.Context(), token))
		answers := make(chan string, 10*share)
		for range cap(answers) {
			stream := must(flood.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true}, method))(t)
			go func() { answers <- outcome(0, stream.RecvMsg(&boarddv1.Game{})) }()
		}
		for range 9 * share {
			if got := <-answers; got != "ResourceExhausted TOO_MANY_CALLS" {
				t.Fatal(got)
			}
		}
		must(s.GetGame(bearing(t.Context(), game.WhiteToken), &boarddv1.GetGameRequest{GameId: "g"}))(t)
		cancel()
		eventually(t, "the share is free again", func() bool { return s.firstAnswer(token, method, &boarddv1.GetGameRequest{GameId: "g"}) == "OK" })
	}
	s.staysSmall()
}

func TestAnEndlessCallTakesNoLargeRequest(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, method := range []string{
		boarddv1.GameService_WatchGame_FullMethodName, boarddv1.DebugService_WatchMessages_FullMethodName,
		boarddv1.DebugService_Attach_FullMethodName, healthv1.Health_Watch_FullMethodName,
	} {
		contains(t, s.firstAnswer("", method, &boarddv1.GetGameRequest{GameId: strings.Repeat("g", 5000)}), "REQUEST_TOO_LARGE")
	}
}

func TestARequestThatDoesNotArriveIsEnded(t *testing.T) {
	t.Parallel()
	s := serve(t, "--client-timeout", "2s")
	reflection := must(reflectionv1.NewServerReflectionClient(s.conn).ServerReflectionInfo(t.Context()))(t)
	ask := func() {
		_ = reflection.Send(&reflectionv1.ServerReflectionRequest{MessageRequest: &reflectionv1.ServerReflectionRequest_ListServices{}}) // Recv has the error
		must(reflection.Recv())(t)
	}
	ask()
	defer ask() // a stream may rest between its requests
	upload := s.upload("GetGame", "", 100, []byte{0})
	var stalled sync.WaitGroup
	for _, method := range []string{
		boarddv1.GameService_GetGame_FullMethodName, boarddv1.GameService_ImportGames_FullMethodName,
		healthv1.Health_Check_FullMethodName, "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
	} {
		stalled.Go(func() { contains(t, s.stall("", method), "DeadlineExceeded SLOW_CLIENT") })
	}
	stalled.Wait()
	contains(t, answerTo(t, upload), "Grpc-Status:[4]", "did not arrive within 2s")
	s.awaitFailure("ImportGames", "SLOW_CLIENT", 1)
	s.awaitFailure("GetGame", "SLOW_CLIENT", 2) // There is one for each port.
}

// awaitFailure waits until the log has some lines for calls that have failed for a reason.
func (s *server) awaitFailure(method, reason string, lines int) {
	s.t.Helper()
	line := regexp.MustCompile(`msg="call failed" method=` + method + ` .* reason=` + reason)
	eventually(s.t, "the log tells of "+reason+" in "+method, func() bool { return len(line.FindAllString(s.log.String(), -1)) == lines })
}

func TestAGatewayThatStopsReadingIsLogged(t *testing.T) {
	t.Parallel()
	s := serve(t, "--client-timeout", "3s", "--max-queue", "256")
	// The server finds the first stream open, the second closed, and the third with more calls than it will read.
	for i, calls := range []int{2000, 2000, 7000} {
		wire := must(boarddv1.NewGameServiceClient(s.dialDeaf()).Play(t.Context()))(t)
		go func() {
			for n := range calls {
				undo := &boarddv1.PlayRequest_Undo{Undo: &boarddv1.UndoRequest{GameId: fmt.Sprintf("%060d", n%32)}}
				_ = wire.Send(&boarddv1.PlayRequest{Call: undo}) // The server may have ended the stream.
			}
			if i == 1 {
				_ = wire.CloseSend()
			}
		}()
	}
	s.awaitFailure("Play", "SLOW_WATCHER", 3)
}

func TestAClientThatStopsReadingLosesItsPlace(t *testing.T) {
	t.Parallel()
	s := serve(t, "--client-timeout", "3s")
	games := boarddv1.NewGameServiceClient(s.dialDeaf())
	watchDemo := &boarddv1.WatchGameRequest{GameId: "demo"}

	// A watch with nothing to say outlasts the timeout, on both ports.
	quiet := must(s.WatchGame(t.Context(), watchDemo))(t)
	must(quiet.Recv())(t)
	quietHTTP := s.open("WatchGame", "application/connect+json", framed(0, []byte(`{"game_id": "demo"}`)))
	defer quietHTTP.Body.Close() //nolint:errcheck // only read from

	// Each bad game has a response, and these are far more than any buffer takes.
	file := &boarddv1.ImportGamesRequest{Pgn: gzipped(bytes.Repeat([]byte("[Event \"?\"]\n\n1. Nf6 *\n\n"), 20_000))}
	for range 4 {
		must(must(games.ImportGames(t.Context(), file))(t).Recv())(t)
	}
	eventually(t, "another import is taken", func() bool {
		return s.firstAnswer("", boarddv1.GameService_ImportGames_FullMethodName, &boarddv1.ImportGamesRequest{Pgn: []byte("1. e4 *")}) == "OK"
	})

	// A watch from the first version cannot fall behind, so only the timeout ends it.
	name := strings.Repeat("n", 255) // which every event repeats
	s.create(&boarddv1.CreateGameRequest{GameId: "long", PlayOn: true, White: name, Black: name})
	for ply := range 300 {
		must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "long", Move: []string{"Nf3", "Nf6", "Ng1", "Ng8"}[ply%4]}))(t)
	}
	unread := must(games.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "long", AfterVersion: proto.Uint64(0)}))(t)
	_, err := unread.Header()
	eventually(t, "only the quiet watches are left", func() bool { return s.watchers() == 2 })
	for err == nil {
		_, err = unread.Recv()
	}
	contains(t, outcome(0, err), "ResourceExhausted SLOW_WATCHER")
	s.awaitFailure("WatchGame", "SLOW_WATCHER", 1)

	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	must(quiet.Recv())(t)
	must(s.DeleteGame(t.Context(), &boarddv1.DeleteGameRequest{GameId: "demo"}))(t)
	contains(t, string(must(io.ReadAll(quietHTTP.Body))(t)), "e2e4", "not_found")
}

func TestResponsesThatAreNeverReadCostTheirConnection(t *testing.T) {
	skipUnderRace(t)
	t.Parallel()
	s := serve(t, "--client-timeout", "1000h")
	file := &boarddv1.ImportGamesRequest{Pgn: []byte(strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 250) + "*")}
	request := &boarddv1.ListMovesRequest{GameId: must(must(s.ImportGames(t.Context(), file))(t).Recv())(t).Game.Id, Fens: true}
	size := proto.Size(must(s.ListMoves(t.Context(), request))(t))
	watch := must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "demo"}))(t)
	must(watch.Recv())(t)

	// Each response is larger than its window, so the server is left with it.
	deaf := s.dialDeaf()
	total := testkit.Size(2, 10) * 64 << 20 // the server lets 64 MiB wait
	together(4, func() string {
		for range total / size / 4 {
			stream, err := deaf.NewStream(t.Context(), &grpc.StreamDesc{}, boarddv1.GameService_ListMoves_FullMethodName, grpc.WaitForReady(true))
			if err == nil && stream.SendMsg(request) == nil {
				_, _ = stream.Header() // the connection may have been closed
			}
		}
		return ""
	})
	eventually(t, "the log says so", func() bool { return strings.Contains(s.log.String(), "does not read its responses") })
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	must(watch.Recv())(t) // so the connection that reads has lasted
	if testkit.Long() {   // a short run sends too little to pass that limit
		s.staysSmall()
	}
}
