//go:build unix

package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

type record map[string]any

// records fails the test if any line is not JSON. It returns those with some message.
func records(t *testing.T, log, message string) (found []record) {
	t.Helper()
	for line := range strings.Lines(log) {
		var r record
		if err := json.Unmarshal([]byte(line), &r); err != nil || r["level"] == nil || r["time"] == nil {
			t.Errorf("this line is no record in JSON: %s", line)
		}
		if r["msg"] == message {
			found = append(found, r)
		}
	}
	return found
}

func TestASlowOrFailedCallGetsOneLine(t *testing.T) {
	t.Parallel()
	s, trace := serve(t, "--log-format", "json"), newTrace()
	ctx := trace.in(t.Context())
	s.inject("demo", "e4", boarddv1.Fault_FAULT_HANG, "replace")
	must(s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4", RequestId: "slow\nline"}))(t)

	broken := s.create(&boarddv1.CreateGameRequest{})
	must(s.InjectFault(ctx, &boarddv1.InjectFaultRequest{GameId: broken, Actor: "e2", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "testmove", Count: 1000}))(t)
	contains(t, outcome(s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: broken, Move: "e4", RequestId: "failed"})), "Unavailable")
	s.stop()

	for id, want := range map[string]record{
		"slow\nline": {"msg": "slow call", "game": "demo", "code": "OK"},
		"failed":     {"msg": "call failed", "game": broken, "code": "Unavailable", "reason": "GAME_SET_ASIDE"},
	} {
		want["method"], want["trace_id"], want["level"] = "MakeMove", string(trace), "WARN"
		var lines []record
		for _, r := range append(records(t, s.log.String(), "slow call"), records(t, s.log.String(), "call failed")...) {
			if r["request_id"] == id {
				lines = append(lines, r)
			}
		}
		if len(lines) != 1 {
			t.Fatalf("the call %q has %d lines", id, len(lines))
		}
		for key, value := range want {
			if lines[0][key] != value {
				t.Errorf("want %s=%v in %v", key, value, lines[0])
			}
		}
		if took := time.Duration(lines[0]["duration"].(float64)); id != "failed" && took < 400*time.Millisecond {
			t.Errorf("a move that waited for a hung square took %v", took)
		}
	}
}

func TestRefusalsAreLoggedUnderALimit(t *testing.T) {
	t.Parallel()
	s := serve(t, "--log-format", "json", "--slow-call", "1h")
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	contains(t, outcome(must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "nobodys"}))(t).Recv()), "NotFound")
	contains(t, outcome(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: strings.Repeat("e", 1<<20)})), "REQUEST_TOO_LARGE")
	contains(t, s.post("GetGame", "application/proto", []byte("\xff")), "400 ")
	contains(t, s.firstOfStream("", "/boardd.v1.GameService/WatchGames", `{"x`), "invalid_argument")
	began, sent := time.Now(), 0
	eventually(t, "a line counts those that were left out", func() bool {
		for range 20 {
			sent++
			contains(t, outcome(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "Ke2"})), "FailedPrecondition")
		}
		return strings.Contains(s.log.String(), "unlogged_before")
	})
	s.stop()

	refusals, failures := records(t, s.log.String(), "call refused"), records(t, s.log.String(), "call failed")
	contains(t, fmt.Sprint(refusals[0]), "method:WatchGame", "game:nobodys", "reason:GAME_NOT_FOUND")
	contains(t, fmt.Sprint(refusals[1]), "method:GetGame", "reason:MALFORMED_REQUEST")
	contains(t, fmt.Sprint(refusals[2]), "method:WatchGames", "reason:MALFORMED_REQUEST", "client:127.0.0.1")
	contains(t, fmt.Sprint(refusals[3]), "method:MakeMove", "game:demo", "level:INFO")
	contains(t, fmt.Sprint(failures), "method:MakeMove", "reason:REQUEST_TOO_LARGE")
	if most := 10 * (int(time.Since(began).Seconds()) + 3); len(refusals) > most || len(failures) != 1 || strings.Contains(s.log.String(), `"code":"OK"`) {
		t.Errorf("%d refusals have left %d lines, and one failure %d", sent, len(refusals), len(failures))
	}
}

func TestEveryRouteLogsARefusalOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, "--log-format", "json", "--slow-call", "1h")
	for _, path := range []string{"/games/events?gmae=x", "/games/events?tag=Capablanca", "/games/demo/events?after_version=x", "/games/nobodys.pgn"} {
		if got := s.get(http.DefaultClient, path, ""); !strings.HasPrefix(got, "40") {
			t.Errorf("%s gives %s", path, got)
		}
	}
	wire := must(s.Play(t.Context()))(t)
	move := &boarddv1.PlayRequest_MakeMove{MakeMove: &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}}
	for _, request := range []*boarddv1.PlayRequest{{}, {Call: move, Timeout: durationpb.New(0)}} {
		must(0, wire.Send(request))(t)
		contains(t, must(wire.Recv())(t).GetRefusal().GetReason(), "MALFORMED_REQUEST")
	}
	s.stop()

	var logged []string
	for _, r := range records(t, s.log.String(), "call refused") {
		logged = append(logged, fmt.Sprint(r["method"], " ", r["reason"]))
	}
	want := []string{
		"WatchGames MALFORMED_REQUEST", "WatchGames MALFORMED_REQUEST", "WatchGame MALFORMED_REQUEST", "ExportGame GAME_NOT_FOUND",
		"Play MALFORMED_REQUEST", "MakeMove MALFORMED_REQUEST",
	}
	if !slices.Equal(logged, want) || strings.Contains(s.log.String(), "Capablanca") {
		t.Errorf("want the refusals %q and no name in:\n%s", want, s.log.String())
	}
}

func TestEveryLineIsJSON(t *testing.T) {
	t.Parallel()
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	began := time.Now()
	s := (&server{t: t, data: t.TempDir(), flags: []string{"--log-level", "debug"}, environment: []string{
		"BOARDD_LOG_FORMAT=json", "OTEL_EXPORTER_OTLP_ENDPOINT=" + broken.URL, "OTEL_EXPORTER_OTLP_TIMEOUT=soon", "OTEL_TRACES_SAMPLER=mostly", "OTEL_BSP_SCHEDULE_DELAY=10",
	}}).launch()
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	eventually(t, "the receiver's failure is logged", func() bool { return strings.Contains(s.log.String(), "404 Not Found") })
	for range 100 { // These spans fill several batches, and each of those fails too.
		must(s.Undo(t.Context(), &boarddv1.UndoRequest{GameId: "demo"}))(t)
		must(s.Redo(t.Context(), &boarddv1.RedoRequest{GameId: "demo"}))(t)
	}

	for want, args := range map[string][]string{
		"cannot listen for --grpc": {"serve", "--log-format", "json", "--data", t.TempDir(), "--grpc", s.address},
		"unknown flag: --colour":   {"--colour", "--log-format=json"},
		"--max-games":              {"serve", "--max-games", "many", "--log-format", "json"},
		"--token is empty":         {"serve", "--log-format", "json", "--token="},
	} {
		output, ok := run(t, args...)
		if fatal := records(t, output, "cannot serve"); ok || len(fatal) != 1 || !strings.Contains(fmt.Sprint(fatal[0]["error"]), want) {
			t.Errorf("%q prints %s", args, output)
		}
	}
	byVariable := command(t, "serve", "--dispatcher", "none")
	byVariable.Env = append(byVariable.Env, "BOARDD_LOG_FORMAT=json")
	output, _ := byVariable.CombinedOutput()
	contains(t, fmt.Sprint(records(t, string(output), "cannot serve")), "--dispatcher must be")

	s.stop()
	if problems := len(records(t, s.log.String(), "tracing has a problem")); problems > 3*(1+int(time.Since(began).Minutes())) {
		t.Errorf("the receiver's failures have left %d lines", problems)
	}
	if len(records(t, s.banner+s.log.String(), "boardd is serving")) != 1 {
		t.Errorf("the banner is %s", s.banner)
	}
}

func TestTheTraceFlagShowsWhereTheTimeWent(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.inject("demo", "e4", boarddv1.Fault_FAULT_HANG, "replace")
	output, _ := s.cli("move", "demo", "e4", "--trace")
	sentAt := func(message string) float64 {
		found := regexp.MustCompile(`(?m)^ *(\d+\.\d\d) ms .*` + message).FindStringSubmatch(output)
		if found == nil {
			t.Fatalf("%q has no time in:\n%s", message, output)
		}
		return must(strconv.ParseFloat(found[1], 64))(t)
	}
	if sentAt("started a new e4")-sentAt("hangs its receiver") < 400 || sentAt("appended") < sentAt("started a new e4") {
		t.Errorf("the hang does not show in:\n%s", output)
	}
}

func TestTheMetricsTokenDoesNothingElse(t *testing.T) {
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "scraper"), "first\n")
	s := serve(t, "--metrics-token-file", file)
	contains(t, s.get(http.DefaultClient, "/metrics", "first"), "200 ")
	contains(t, s.get(http.DefaultClient, "/metrics", ""), "401 ")
	contains(t, s.get(http.DefaultClient, "/role", "first"), "401 ", "only reads /metrics")
	// Anybody may play on this server, but not with that token.
	must(s.GetGame(t.Context(), &boarddv1.GetGameRequest{GameId: "demo"}))(t)
	contains(t, outcome(s.GetGame(bearing(t.Context(), "first"), &boarddv1.GetGameRequest{GameId: "demo"})), "PermissionDenied METRICS_ONLY")

	write(t, file, "second\n")
	if err := s.process.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the reload", func() bool { return strings.Contains(s.log.String(), "metrics_tokens=1") })
	contains(t, s.get(http.DefaultClient, "/metrics", "first"), "401 ")
	contains(t, s.get(http.DefaultClient, "/metrics", "second"), "200 ")

	output, _ := run(t, "serve", "--grpc", "127.0.0.1:0", "--http", "off", "--token", "same", "--metrics-token", "same")
	contains(t, output, "must differ")
}

func TestProfiles(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "player", "--admin-token", "sesame")
	for path, want := range map[string]string{
		"goroutine?debug=1": "200 goroutine profile:", "heap": "200 \x1f\x8b", "profile?seconds=1": "200 \x1f\x8b",
		"profile?seconds=301": "400 seconds must be", "trace?seconds=1e9": "400 seconds must be", "cmdline": "404 ",
	} {
		if got := s.get(http.DefaultClient, "/debug/pprof/"+path, "sesame"); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %.100q", path, got)
		}
	}
	contains(t, s.get(http.DefaultClient, "/debug/pprof/made-up", "player"), "403 ")
	if strings.Contains(s.get(http.DefaultClient, "/metrics", "player"), "made-up") {
		t.Error("a client's text has become a metric's label")
	}
}

func TestTheAlertsRestOnMetricsThatExist(t *testing.T) {
	t.Parallel()
	s := serve(t)
	syncs := func() int {
		count := regexp.MustCompile(`boardd_journal_sync_seconds_count (\d+)`).FindStringSubmatch(s.get(http.DefaultClient, "/metrics", ""))
		return must(strconv.Atoi(count[1]))(t)
	}
	before := syncs()
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	if syncs() <= before {
		t.Error("a move's sync is not counted")
	}
	metrics := s.get(http.DefaultClient, "/metrics", "")
	contains(t, metrics, "\nboardd_journal_healthy 1\n")
	if !regexp.MustCompile(`\nboardd_disk_free_bytes [1-9]`).MatchString(metrics) {
		t.Error("the disk has no free bytes")
	}
	for _, name := range regexp.MustCompile(`boardd_\w+`).FindAllString(readText(t, "../docs/alerts.yml")+readText(t, "../docs/monitoring.md"), -1) {
		contains(t, metrics, name)
	}
}

func TestTheAlertsFire(t *testing.T) {
	t.Parallel()
	promtool := testkit.Program(t, "promtool")
	_, scraping, _ := strings.Cut(readText(t, "../docs/monitoring.md"), "```yaml\n")
	scraping, _, _ = strings.Cut(scraping, "```")
	config := write(t, filepath.Join(t.TempDir(), "prometheus.yml"), scraping)
	for _, args := range [][]string{{"check", "rules", "../docs/alerts.yml"}, {"test", "rules", "testdata/alerts_test.yml"}, {"check", "config", "--syntax-only", config}} {
		if output, err := exec.CommandContext(t.Context(), promtool, args...).CombinedOutput(); err != nil {
			t.Errorf("promtool %q: %s", args, output)
		}
	}
}
