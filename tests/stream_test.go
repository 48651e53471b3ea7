package tests

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// gateway is a Play stream.
type gateway struct {
	boarddv1.GameService_PlayClient
	t       *testing.T
	lastTag uint64
}

func (s *server) gateway(token string) *gateway {
	return &gateway{GameService_PlayClient: must(s.Play(bearing(s.t.Context(), token)))(s.t), t: s.t}
}

var playCalls = (&boarddv1.PlayRequest{}).ProtoReflect().Descriptor().Oneofs().Get(0).Fields()

// send puts a call in a request, which may have a token or a timeout, and returns its tag.
func (g *gateway) send(request *boarddv1.PlayRequest, call proto.Message) uint64 {
	request = cmp.Or(request, &boarddv1.PlayRequest{})
	for i := range playCalls.Len() {
		if call != nil && playCalls.Get(i).Message() == call.ProtoReflect().Descriptor() {
			request.ProtoReflect().Set(playCalls.Get(i), protoreflect.ValueOfMessage(call.ProtoReflect()))
		}
	}
	g.lastTag++
	request.Tag = g.lastTag
	must(0, g.Send(request))(g.t)
	return request.Tag
}

// call wants the next answer to be this call's, with some outcome.
func (g *gateway) call(request *boarddv1.PlayRequest, call proto.Message, want string) *boarddv1.PlayResponse {
	g.t.Helper()
	return g.hears(g.send(request, call), want)
}

func (g *gateway) hears(tag uint64, want string) *boarddv1.PlayResponse {
	g.t.Helper()
	answer := must(g.Recv())(g.t)
	if got := verdict(answer); answer.Tag != tag || got != want {
		g.t.Fatalf("want %s for %d, and got %v", want, tag, answer)
	}
	return answer
}

func verdict(answer *boarddv1.PlayResponse) string {
	return strings.TrimSpace(fmt.Sprint(codes.Code(answer.GetRefusal().GetCode()), " ", answer.GetRefusal().GetReason()))
}

// playsInOrder sends whole games, each with a refusal and a repeat, and waits for no answer until the end.
func (g *gateway) playsInOrder(games int) {
	wanted := map[uint64]string{}
	for step, line := range []string{"", "f3 OK 2", "e5 OK 3", "e5 OK 3", "Ke3 FailedPrecondition CANNOT_REACH 0", "g4 OK 4", "Qh4# OK 5"} {
		for n := range games {
			id := fmt.Sprint("piped", n)
			if move, want, _ := strings.Cut(line, " "); step == 0 {
				wanted[g.send(nil, &boarddv1.CreateGameRequest{GameId: id})] = "OK 0"
			} else {
				wanted[g.send(nil, &boarddv1.MakeMoveRequest{GameId: id, Move: move, RequestId: move})] = want
			}
		}
	}
	must(0, g.CloseSend())(g.t)
	for range len(wanted) {
		answer := must(g.Recv())(g.t)
		if got := fmt.Sprint(verdict(answer), " ", answer.GetMakeMove().GetGame().GetVersion()); got != wanted[answer.Tag] {
			g.t.Fatalf("want %q, and got %v", wanted[answer.Tag], answer)
		}
		delete(wanted, answer.Tag)
	}
	if _, err := g.Recv(); !errors.Is(err, io.EOF) {
		g.t.Errorf("the stream ends with %v", err)
	}
}

func TestPlayKeepsEachGamesOrder(t *testing.T) {
	t.Parallel()
	serve(t).gateway("").playsInOrder(50)
}

func TestPlayReachesTheGamesOfEveryNode(t *testing.T) {
	t.Parallel()
	startCluster(t, 2).nodes[0].gateway("").playsInOrder(50)
}

func TestPlayCarriesEveryCallThatItNames(t *testing.T) {
	t.Parallel()
	g := serve(t).gateway("")
	g.call(nil, nil, "InvalidArgument MALFORMED_REQUEST")
	g.call(&boarddv1.PlayRequest{Timeout: &durationpb.Duration{}}, &boarddv1.UndoRequest{GameId: "demo"}, "InvalidArgument MALFORMED_REQUEST")
	id := g.call(nil, &boarddv1.CreateGameRequest{}, "OK").GetCreateGame().Game.Id
	refusal := g.call(nil, &boarddv1.MakeMoveRequest{GameId: id, Move: "e2e5", Trace: true}, "FailedPrecondition CANNOT_REACH").GetRefusal()
	if refusal.Metadata["refused_by"] != "e2" || len(refusal.Trace) == 0 {
		t.Errorf("the refusal lacks its details: %v", refusal)
	}
	for _, move := range strings.Fields("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8") {
		g.call(nil, &boarddv1.MakeMoveRequest{GameId: id, Move: move}, "OK")
	}
	answered := map[protoreflect.Name]bool{"create_game": true, "make_move": true}
	for _, call := range []proto.Message{
		&boarddv1.ClaimDrawRequest{GameId: id}, &boarddv1.UndoRequest{GameId: id, Plies: 3}, &boarddv1.RedoRequest{GameId: id},
		&boarddv1.OfferDrawRequest{GameId: id}, &boarddv1.AnswerDrawRequest{GameId: id},
		&boarddv1.OfferTakebackRequest{GameId: id}, &boarddv1.AnswerTakebackRequest{GameId: id},
		&boarddv1.ResignRequest{GameId: id}, &boarddv1.AbortGameRequest{GameId: "demo"}, &boarddv1.DeleteGameRequest{GameId: id},
	} {
		answer := g.call(nil, call, "OK").ProtoReflect()
		answered[answer.WhichOneof(answer.Descriptor().Oneofs().Get(0)).Name()] = true
	}
	for i := range playCalls.Len() {
		if name := playCalls.Get(i).Name(); !answered[name] {
			t.Errorf("no answer was a %s", name)
		}
	}
}

func TestASlowGameHoldsUpNoOtherOnItsStream(t *testing.T) {
	t.Parallel()
	s := serve(t, "--max-queue", "2", "--admin-token", "admin")
	debugger := s.pausedDemo()
	g := s.gateway("")
	var held []uint64
	for _, move := range []string{"e4", "e5", "Nf3"} {
		held = append(held, g.send(nil, &boarddv1.MakeMoveRequest{GameId: "demo", Move: move}))
	}
	g.call(nil, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "Nc6"}, "ResourceExhausted QUEUE_FULL")
	hurried := &boarddv1.PlayRequest{Token: "admin", Timeout: durationpb.New(time.Millisecond)} // another party, which has room
	g.call(hurried, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "Nc6"}, "DeadlineExceeded")
	g.call(&boarddv1.PlayRequest{Timeout: hurried.Timeout}, &boarddv1.RedoRequest{GameId: "demo"}, "DeadlineExceeded") // moves have a share of their own
	g.call(nil, &boarddv1.CreateGameRequest{GameId: "other"}, "OK")
	g.call(nil, &boarddv1.MakeMoveRequest{GameId: "other", Move: "d4"}, "OK")
	s.gateway("").call(&boarddv1.PlayRequest{Timeout: durationpb.New(time.Millisecond)}, &boarddv1.RedoRequest{GameId: "demo"}, "DeadlineExceeded")

	must(s.Resume(bearing(t.Context(), "admin"), &boarddv1.ResumeRequest{GameId: "demo", DebuggerId: debugger.id}))(t)
	for _, tag := range held {
		g.hears(tag, "OK")
	}
}

type pause struct {
	boarddv1.DebugService_AttachClient
	id string
}

// pausedDemo creates that game and pauses it, with the token "admin".
func (s *server) pausedDemo() pause {
	t, admin := s.t, bearing(s.t.Context(), "admin")
	must(s.CreateGame(admin, &boarddv1.CreateGameRequest{GameId: "demo"}))(t)
	stream := must(s.Attach(admin, &boarddv1.AttachRequest{GameId: "demo"}))(t)
	id := must(stream.Recv())(t).DebuggerId
	must(s.Pause(admin, &boarddv1.PauseRequest{GameId: "demo", DebuggerId: id}))(t)
	return pause{stream, id}
}

func TestLackOfRoomRefusesACallAndNotItsStream(t *testing.T) {
	t.Parallel()
	s := serve(t, "--admin-token", "admin")
	s.pausedDemo()
	g, large := s.gateway(""), &boarddv1.MakeMoveRequest{GameId: "demo", Move: strings.Repeat("e", 250<<10)}
	for range 8 {
		g.send(nil, large)
	}
	g.call(nil, large, "ResourceExhausted TOO_MANY_UPLOADS")
	g.call(nil, &boarddv1.CreateGameRequest{}, "OK")
}

// A refusal would say that nothing has changed, and the move may yet be stored.
func TestACallUnderWayIsNotRefusedWhenItsTokenIsWithdrawn(t *testing.T) {
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "tokens"), "site")
	c := startCluster(t, 0, "--token-file", file, "--admin-token", "admin")
	c.add()
	s := c.nodes[0].server
	debugger, g := s.pausedDemo(), s.gateway("site")
	tag := g.send(nil, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"})
	for len(must(debugger.Recv())(t).GetState().GetHeld()) == 0 {
	}
	write(t, file, "other")
	s.reload()
	if g.hears(tag, "Canceled"); outcome(g.Recv()) != "Unauthenticated TOKEN_WRONG" {
		t.Error("the stream outlasts its token")
	}
}

func TestACallThatWaitsOnAStreamIsRefusedAndLoggedOnceItsTokenIsWithdrawn(t *testing.T) {
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "tokens"), "admin\nsite\ndeputy")
	players := write(t, filepath.Join(t.TempDir(), "players"), "player")
	s := serve(t, "--admin-token-file", file, "--token-file", players)
	debugger, g := s.pausedDemo(), s.gateway("admin")
	held := g.send(nil, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"})
	waiting := g.send(&boarddv1.PlayRequest{Token: "site"}, &boarddv1.DeleteGameRequest{GameId: "demo"})
	demoted := g.send(&boarddv1.PlayRequest{Token: "deputy"}, &boarddv1.AbortGameRequest{GameId: "demo"})
	g.call(nil, &boarddv1.CreateGameRequest{}, "OK") // Calls are read in order, so those three have passed the gate.
	write(t, file, "admin")
	write(t, players, "deputy")
	s.reload()
	must(s.Resume(bearing(t.Context(), "admin"), &boarddv1.ResumeRequest{GameId: "demo", DebuggerId: debugger.id}))(t)
	g.hears(held, "OK")
	g.hears(waiting, "Unauthenticated TOKEN_WRONG")
	g.hears(demoted, "PermissionDenied ADMIN_ONLY")
	for _, method := range []string{"method=DeleteGame", "method=AbortGame"} {
		eventually(t, "the refusal is logged", func() bool { return strings.Contains(s.log.String(), `"refused a token" `+method) })
		s.reload() // Its record follows all of the call's.
		if log := s.log.String(); strings.Count(log, method) != 1 {
			t.Errorf("the refusal with %s has another record:\n%s", method, log)
		}
	}
}

func TestEachCallOnAStreamMayHaveItsOwnToken(t *testing.T) {
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "tokens"), "site")
	s := serve(t, "--token-file", file, "--admin-token", "admin", "--watch-token", "fan")
	g := s.gateway("site")
	as := func(token string) *boarddv1.PlayRequest { return &boarddv1.PlayRequest{Token: token} }
	seats := g.call(nil, &boarddv1.CreateGameRequest{GameId: "g", Seated: true}, "OK").GetCreateGame()
	move := &boarddv1.MakeMoveRequest{GameId: "g", Move: "e4"}
	g.call(nil, move, "PermissionDenied SEAT_REQUIRED")
	g.call(as("wrong\x00é"), move, "Unauthenticated TOKEN_WRONG")
	g.call(as("fan"), move, "PermissionDenied WATCH_ONLY")
	g.call(as(seats.BlackToken), move, "PermissionDenied NOT_YOUR_TURN")
	g.call(as(seats.WhiteToken), &boarddv1.MakeMoveRequest{GameId: "g", Move: strings.Repeat("e", 5000)}, "ResourceExhausted REQUEST_TOO_LARGE")
	g.call(as(seats.WhiteToken), &boarddv1.CreateGameRequest{}, "PermissionDenied WRONG_GAME")
	g.call(as(seats.WhiteToken), move, "OK")
	black := s.gateway(seats.BlackToken)
	black.call(nil, &boarddv1.MakeMoveRequest{GameId: "g", Move: "e5"}, "OK")
	s.cli("reissue", "g", "black", "--token", "admin")
	g.call(as(seats.BlackToken), &boarddv1.ResignRequest{GameId: "g"}, "Unauthenticated TOKEN_REPLACED")
	if black.call(nil, &boarddv1.ResignRequest{GameId: "g"}, "Unauthenticated TOKEN_REPLACED"); outcome(black.Recv()) != "Unauthenticated TOKEN_REPLACED" {
		t.Error("a replaced seat keeps its stream")
	}
	g.call(nil, &boarddv1.DeleteGameRequest{GameId: "g"}, "PermissionDenied ADMIN_ONLY")
	g.call(as("admin"), &boarddv1.DeleteGameRequest{GameId: "g"}, "OK")
	s.awaitLog(`"admin action" method=DeleteGame`, 1)

	// Together these are more than large requests may hold, so each must give its room back.
	for range 12 {
		s.gateway("site").call(nil, &boarddv1.CreateGameRequest{White: strings.Repeat("x", 250<<10)}, "InvalidArgument INVALID_FIELD")
	}

	write(t, file, "other")
	if s.reload(); outcome(g.Recv()) != "Unauthenticated TOKEN_WRONG" {
		t.Error("the stream outlasts its token")
	}
}

func TestAShutdownAnswersAStreamsCallsAndEndsIt(t *testing.T) {
	t.Parallel()
	s := serve(t)
	g := s.gateway("")
	g.call(nil, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}, "OK")
	for n := range 200 {
		g.send(nil, &boarddv1.CreateGameRequest{GameId: fmt.Sprint("late", n)})
	}
	s.terminatesDespite("an open stream")
	created := 0
	answer, err := g.Recv()
	for ; err == nil; answer, err = g.Recv() {
		if answer.GetCreateGame() != nil {
			created++
		}
	}
	if got := outcome(0, err); got != "Unavailable SHUTTING_DOWN" {
		t.Errorf("the stream ends with %s", got)
	}
	s.start()
	if listed, _ := s.cli("list"); strings.Count(listed, "late") != created {
		t.Errorf("%d creations were answered, and the server has\n%s", created, listed)
	}
}
