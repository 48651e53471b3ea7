//go:build unix

package tests

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const makeMove = "boardd.v1.GameService/MakeMove"

func (s *server) inject(game, actor string, fault boarddv1.Fault, message string) {
	s.t.Helper()
	must(s.InjectFault(s.t.Context(), &boarddv1.InjectFaultRequest{GameId: game, Actor: actor, Fault: fault, OnMessage: message}))(s.t)
}

func TestAMoveWithACrashedSquareIsOneTreeOfSpans(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"http/protobuf", "grpc"} {
		jaeger, trace := startReceiver(t, protocol), newTrace()
		s := jaeger.serve()
		s.inject("demo", "e4", boarddv1.Fault_FAULT_CRASH, "replace")
		must(s.MakeMove(trace.in(t.Context()), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4", RequestId: "r-17"}))(t)
		s.stop()

		if !strings.Contains(readText(t, "../docs/monitoring.md"), "```text\n"+jaeger.tree(trace)+"```") {
			t.Errorf("the manual does not have this tree:\n%s", jaeger.tree(trace))
		}
		for name, want := range map[string]map[string]string{
			makeMove:          {"service.name": "boardd", "rpc.method": makeMove, "rpc.response.status_code": "OK", "boardd.game": "demo", "boardd.request_id": "r-17"},
			"what_am_i to e4": {"boardd.sender": "e2", "boardd.receiver": "e4"},
			"yes from e2":     {"boardd.detail": "white pawn, passing e3"},
			"restart e4":      {"boardd.exit": "crashed with an injected fault"},
		} {
			for key, value := range want {
				if got := jaeger.find(trace, name).attributes[key]; got != value {
					t.Errorf("%s has %s=%q, and not %q", name, key, got, value)
				}
			}
		}
		if crashed := jaeger.find(trace, "replace to e4"); crashed.EndTimeUnixNano >= jaeger.find(trace, "restart e4").EndTimeUnixNano {
			t.Error("the message that crashed e4 lasts through its restart")
		}
		call := jaeger.find(trace, makeMove)
		for _, inner := range jaeger.of(trace) {
			if inner.StartTimeUnixNano < call.StartTimeUnixNano-uint64(time.Millisecond) || inner.duration() > call.duration() {
				t.Errorf("%s lies outside its call", inner.Name)
			}
		}
	}
}

func TestSpansShowWhatWentWrong(t *testing.T) {
	t.Parallel()
	jaeger := startReceiver(t, "http/protobuf")
	s := jaeger.serve()
	cases := []struct {
		actor, message string
		fault          boarddv1.Fault
		count          uint32
		want           []string
		trace          traceID
	}{
		{want: []string{"  queue\n  wake\n", "    journal read\n", "  attempt\n    testmove to e2\n"}},
		{actor: "e4", message: "what_am_i", fault: boarddv1.Fault_FAULT_HANG, want: []string{"    what_am_i to e4 [hangs its receiver]\n", "  restart e4\n", "  rollback\n"}},
		{actor: "e2", message: "testmove", fault: boarddv1.Fault_FAULT_DROP, want: []string{"  attempt [no answer from e2]\n    testmove to e2 [dropped]\n    deadline from supervisor\n"}},
		{actor: "e4", message: "replace", fault: boarddv1.Fault_FAULT_REPEAT, want: []string{"    replace to e4\n    replace to e4 [repeated]\n"}},
		{actor: "coordinator", message: "yes", fault: boarddv1.Fault_FAULT_CRASH, want: []string{"  attempt [coordinator crashed with an injected fault]\n", "  recovery\n", "  restart coordinator\n"}},
		{actor: "e2", message: "testmove", fault: boarddv1.Fault_FAULT_CRASH, count: 4, want: []string{"  rebuild\n"}},
		{actor: "coordinator", message: "appended", fault: boarddv1.Fault_FAULT_DROP, want: []string{"    appended from journal [dropped]\n", "  recovery\n    open to journal\n"}},
	}
	for i := range cases {
		c, id := &cases[i], s.create(&boarddv1.CreateGameRequest{})
		if c.actor != "" {
			must(s.InjectFault(t.Context(), &boarddv1.InjectFaultRequest{GameId: id, Actor: c.actor, Fault: c.fault, OnMessage: c.message, Count: c.count}))(t)
		}
		c.trace = newTrace()
		must(s.MakeMove(c.trace.in(t.Context()), &boarddv1.MakeMoveRequest{GameId: id, Move: "e4"}))(t)
	}
	s.stop()
	// After a silence the watchdog's own goroutine hands the call over again, so that message has no fixed place.
	handOver := regexp.MustCompile(` *call from client.*\n`)
	for _, c := range cases {
		tree := handOver.ReplaceAllString(jaeger.tree(c.trace), "")
		contains(t, tree, append(c.want, "    append to journal\n    journal sync\n    appended from journal")...)
		if strings.Contains(tree, "h8") {
			t.Errorf("the syncing of all 64 squares hides the move:\n%s", tree)
		}
	}
	// A hang is noticed only after its timeout, and the message that met it must be where that time shows.
	if hung := jaeger.find(cases[1].trace, "what_am_i to e4"); hung.duration() < 400*time.Millisecond {
		t.Errorf("the message to the hung square lasts %v", hung.duration())
	}
}

func TestAMessageThatADebuggerDropsIsMarked(t *testing.T) {
	t.Parallel()
	jaeger, trace := startReceiver(t, "grpc"), newTrace()
	s := jaeger.serve()
	attached := must(s.Attach(t.Context(), &boarddv1.AttachRequest{GameId: "demo"}))(t)
	debugger := must(attached.Recv())(t).DebuggerId
	must(s.SetBreakpoints(t.Context(), &boarddv1.SetBreakpointsRequest{GameId: "demo", DebuggerId: debugger, Breakpoints: []*boarddv1.Breakpoint{{Name: "yes"}}}))(t)
	moved := make(chan string)
	go func() {
		moved <- outcome(s.MakeMove(trace.in(t.Context()), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))
	}()
	for len(must(attached.Recv())(t).GetState().GetHeld()) == 0 {
	}
	must(s.Step(t.Context(), &boarddv1.StepRequest{GameId: "demo", DebuggerId: debugger, Action: boarddv1.StepAction_STEP_ACTION_DROP}))(t)
	must(s.SetBreakpoints(t.Context(), &boarddv1.SetBreakpointsRequest{GameId: "demo", DebuggerId: debugger}))(t)
	must(s.Resume(t.Context(), &boarddv1.ResumeRequest{GameId: "demo", DebuggerId: debugger}))(t)
	contains(t, <-moved, "OK")
	s.stop()
	contains(t, jaeger.tree(trace), "    yes from e2 [not received]\n")
}

func TestAMoveShowsItsWaitBehindAnother(t *testing.T) {
	t.Parallel()
	jaeger, first, second := startReceiver(t, "grpc"), newTrace(), newTrace()
	s := jaeger.serve("--reply-timeout", "1h")
	const delay = 300 * time.Millisecond
	must(s.InjectFault(t.Context(), &boarddv1.InjectFaultRequest{
		GameId: "demo", Actor: "e4", Fault: boarddv1.Fault_FAULT_DELAY, OnMessage: "replace", Duration: durationpb.New(delay),
	}))(t)
	messages := must(s.WatchMessages(t.Context(), &boarddv1.WatchMessagesRequest{GameId: "demo"}))(t)
	must(messages.Header())(t)
	moved := make(chan string)
	go func() {
		moved <- outcome(s.MakeMove(first.in(t.Context()), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))
	}()
	for must(messages.Recv())(t).Message.Fate != "delayed" {
	}
	reply := must(s.MakeMove(second.in(t.Context()), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e5", Trace: true}))(t)
	contains(t, <-moved, "OK")
	s.stop()

	queue, stored := jaeger.find(second, "queue"), jaeger.find(first, "journal sync")
	if queue.EndTimeUnixNano < stored.EndTimeUnixNano || jaeger.find(first, "replace to e4").duration() < delay {
		t.Errorf("the wait or the delay is too short:\n%s%s", jaeger.tree(first), jaeger.tree(second))
	}
	if strings.Contains(jaeger.tree(first), "e7") || strings.Contains(jaeger.tree(second), "e4") {
		t.Errorf("the moves have each other's messages:\n%s%s", jaeger.tree(first), jaeger.tree(second))
	}
	if len(reply.Messages) != 10 || reply.Messages[0].Elapsed.AsDuration() < queue.duration() {
		t.Errorf("after a wait of %v, the answer's own trace is %v", queue.duration(), reply.Messages)
	}
}

func TestACallsWaitOnAPlayStreamCounts(t *testing.T) {
	t.Parallel()
	jaeger := startReceiver(t, "grpc")
	s := jaeger.serve("--log-format", "json", "--max-queue", "2")
	attached := must(s.Attach(t.Context(), &boarddv1.AttachRequest{GameId: "demo"}))(t)
	debugger := must(attached.Recv())(t).DebuggerId
	must(s.Pause(t.Context(), &boarddv1.PauseRequest{GameId: "demo", DebuggerId: debugger}))(t)
	wire, traces := must(s.Play(t.Context()))(t), map[string]traceID{}
	send := func(id, move string, timeout *durationpb.Duration) {
		traces[id] = newTrace()
		call := &boarddv1.PlayRequest_MakeMove{MakeMove: &boarddv1.MakeMoveRequest{GameId: "demo", Move: move, RequestId: id}}
		must(0, wire.Send(&boarddv1.PlayRequest{Call: call, Timeout: timeout, Traceparent: traces[id].parent()}))(t)
	}
	const timeout = 500 * time.Millisecond
	send("paused", "e4", nil)
	send("waits", "e5", nil)
	send("expires", "d4", durationpb.New(timeout))
	must(wire.Recv())(t)
	send("fills", "d4", nil)
	send("overflows", "d5", nil)
	must(wire.Recv())(t)
	must(s.Resume(t.Context(), &boarddv1.ResumeRequest{GameId: "demo", DebuggerId: debugger}))(t)
	for range 3 {
		must(wire.Recv())(t)
	}
	s.stop()

	lines := map[any]record{}
	for _, r := range append(records(t, s.log.String(), "slow call"), records(t, s.log.String(), "call failed")...) {
		lines[r["request_id"]] = r
	}
	for id, code := range map[string]string{"waits": "OK", "expires": "DeadlineExceeded", "overflows": "ResourceExhausted"} {
		contains(t, fmt.Sprint(lines[id]), "code:"+code, "game:demo", "trace_id:"+string(traces[id]))
	}
	contains(t, jaeger.tree(traces["waits"]), makeMove+"\n  stream queue\n  queue\n")
	contains(t, jaeger.tree(traces["expires"]), makeMove+" [DEADLINE_EXCEEDED]\n  stream queue\n")
	contains(t, jaeger.tree(traces["overflows"]), makeMove+" [QUEUE_FULL]\n")
	logged, _ := lines["waits"]["duration"].(float64)
	if least := min(time.Duration(logged), jaeger.find(traces["waits"], makeMove).duration(), jaeger.find(traces["waits"], "stream queue").duration()); least < timeout {
		t.Errorf("a move that waited for more than %v is said to take %v", timeout, least)
	}
}

func TestATraceContinuesByEveryRoute(t *testing.T) {
	t.Parallel()
	jaeger := startReceiver(t, "http/protobuf")
	s := jaeger.serve("--allow-origin", "https://club.example")
	inJSON, ofStream, ofCall, withToken, ofLink, ofWatch := newTrace(), newTrace(), newTrace(), newTrace(), newTrace(), newTrace()

	contains(t, s.post("MakeMove", "application/json", []byte(`{"game_id": "demo", "move": "e4"}`), "Traceparent", inJSON.parent()), "200 ")
	play := func(stream traceID, call *boarddv1.PlayRequest, move string) {
		call.Call = &boarddv1.PlayRequest_MakeMove{MakeMove: &boarddv1.MakeMoveRequest{GameId: "demo", Move: move}}
		wire := must(s.Play(stream.in(t.Context())))(t)
		if err := wire.Send(call); err != nil || must(wire.Recv())(t).GetRefusal() != nil {
			t.Fatal(move, "was not played: ", err)
		}
	}
	play(ofStream, &boarddv1.PlayRequest{}, "e5")
	play(ofStream, &boarddv1.PlayRequest{Traceparent: ofCall.parent()}, "d4")
	play(withToken, &boarddv1.PlayRequest{Token: "any"}, "d5")
	_ = s.listen("/games/demo.pgn", "Traceparent", ofLink.parent()).Body.Close()
	contains(t, outcome(must(s.WatchGame(ofWatch.in(t.Context()), &boarddv1.WatchGameRequest{GameId: "nobodys"}))(t).Recv()), "NotFound")

	preflight := must(http.NewRequestWithContext(t.Context(), http.MethodOptions, s.url+"/"+makeMove, nil))(t)
	preflight.Header.Set("Origin", "https://club.example")
	allowed := must(http.DefaultClient.Do(preflight))(t) //nolint:bodyclose // the next line does
	_ = allowed.Body.Close()
	contains(t, allowed.Header.Get("Access-Control-Allow-Headers"), "Traceparent", "Tracestate")
	s.stop()

	for trace, origin := range map[traceID]string{inJSON: "e2", ofStream: "e7", ofCall: "d2", withToken: "d7"} {
		tree := jaeger.tree(trace)
		if !strings.HasPrefix(tree, makeMove+"\n") || strings.Count(tree, "testmove") != 1 || !strings.Contains(tree, "testmove to "+origin) {
			t.Errorf("the trace of the move from %s is:\n%s", origin, tree)
		}
	}
	contains(t, jaeger.tree(ofLink), "boardd.v1.GameService/ExportGame\n")
	watch := jaeger.find(ofWatch, "boardd.v1.GameService/WatchGame").attributes
	contains(t, fmt.Sprint(watch), "boardd.game:nobodys", "boardd.reason:GAME_NOT_FOUND", "rpc.response.status_code:NOT_FOUND")
}

func TestATraceContinuesAcrossNodes(t *testing.T) {
	t.Parallel()
	jaeger, c := startReceiver(t, "grpc"), startCluster(t, 0)
	for _, name := range []string{"entry", "owner"} {
		c.environment = append(slices.Clone(jaeger.environment), "OTEL_SERVICE_NAME="+name)
		c.add()
	}
	c.awaitWhole()
	entry, owner := c.nodes[0], c.nodes[1]
	jaeger.senders = []*server{entry.server, owner.server}
	id, trace := owner.create(&boarddv1.CreateGameRequest{GameId: owner.hosted("game")}), newTrace()
	must(insist(trace.in(t.Context()), entry.MakeMove, &boarddv1.MakeMoveRequest{GameId: id, Move: "e4", RequestId: "r-17"}))(t)
	contains(t, owner.get(http.DefaultClient, "/metrics", ""), "boardd_journal_sync_seconds_count 1\n")
	entry.stop()
	owner.stop()

	contains(t, jaeger.tree(trace), "\n  "+makeMove+"\n    "+makeMove+"\n      queue\n", "      attempt\n        testmove to e2\n", "        journal sync\n")
	for name, want := range map[string]string{makeMove: "entry", "testmove to e2": "owner", "journal sync": "owner"} {
		if got := jaeger.find(trace, name).attributes["service.name"]; got != want {
			t.Errorf("the first span %s is from the node %q, and not %q", name, got, want)
		}
	}
}

func TestSpansHoldNoTokenOrName(t *testing.T) {
	t.Parallel()
	jaeger := startReceiver(t, "http/protobuf")
	s := jaeger.serve("--token", "sesame-site", "--admin-token", "sesame-admin")
	site := metadata.AppendToOutgoingContext(bearing(t.Context(), "sesame-site"), "baggage", "user=Capablanca")
	game := must(s.CreateGame(site, &boarddv1.CreateGameRequest{Seated: true, White: "Capablanca", Tags: []*boarddv1.Tag{{Name: "Annotator", Value: "Capablanca"}}}))(t)
	white := bearing(t.Context(), game.WhiteToken)
	must(s.MakeMove(white, &boarddv1.MakeMoveRequest{GameId: game.Game.Id, Move: "e4"}))(t)
	for _, refused := range []string{
		outcome(s.MakeMove(bearing(t.Context(), game.BlackToken), &boarddv1.MakeMoveRequest{GameId: game.Game.Id, Move: "Capablanca"})),
		outcome(s.MakeMove(site, &boarddv1.MakeMoveRequest{GameId: game.WhiteToken, Move: "e5"})),
		outcome(s.CreateGame(site, &boarddv1.CreateGameRequest{White: strings.Repeat("Capablanca", 30)})),
		outcome(s.CreateGame(site, &boarddv1.CreateGameRequest{Tags: []*boarddv1.Tag{{Name: "Date", Value: "Capablanca"}, {Name: "Jose Capablanca"}}})),
	} {
		contains(t, refused, "InvalidArgument")
	}
	_ = s.listen("/games/" + game.Game.Id + ".pgn?token=sesame-site").Body.Close()
	s.stop()

	contains(t, jaeger.everything(), "testmove to e2", "INVALID_ARGUMENT", "ExportGame", game.Game.Id)
	for _, private := range []string{"sesame", "seat.", "Capablanca"} {
		if strings.Contains(jaeger.everything()+s.log.String(), private) {
			t.Errorf("a span or the log holds %q", private)
		}
	}
}

func TestTheStandardVariablesDecideWhatIsTraced(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		variable, flags, log string
		traced               bool
	}{
		{variable: "OTEL_TRACES_EXPORTER=otlp", flags: "01", traced: true},
		{variable: "OTEL_TRACES_EXPORTER=otlp", flags: "00"}, // The caller has not sampled it.
		{variable: "OTEL_TRACES_EXPORTER=none", flags: "01"},
		{variable: "OTEL_SDK_DISABLED=TRUE", flags: "01"},
		{variable: "OTEL_TRACES_SAMPLER=always_off", flags: "01"},
		{variable: "OTEL_EXPORTER_OTLP_ENDPOINT=", flags: "01"},
		{variable: "OTEL_TRACES_EXPORTER=zipkin", flags: "01", log: `must be otlp or none, not \"zipkin\"`},
		{variable: "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=thrift", flags: "01", log: "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL must be"},
		{variable: "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=localhost:4318", flags: "01", log: "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT must be a URL"},
		{variable: "OTEL_EXPORTER_OTLP_HEADERS=Authorization: Bearer sesame", flags: "01", traced: true, log: "tracing: parse headers"},
	} {
		jaeger, trace := startReceiver(t, "http/protobuf"), newTrace()
		jaeger.environment = append(jaeger.environment, c.variable)
		s := jaeger.serve()
		ctx := metadata.AppendToOutgoingContext(t.Context(), "traceparent", strings.TrimSuffix(trace.parent(), "01")+c.flags)
		must(s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
		s.stop()
		if (jaeger.everything() != "") != c.traced || !strings.Contains(s.log.String(), c.log) || strings.Contains(s.log.String(), "sesame") {
			t.Errorf("with %s and the flags %s, the trace is\n%sand the log is\n%s", c.variable, c.flags, jaeger.tree(trace), s.log.String())
		}
	}
}
