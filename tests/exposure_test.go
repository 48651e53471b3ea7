package tests

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func bearing(ctx context.Context, token string) context.Context {
	if token == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

// firstAnswer calls any method, streaming or not.
func (s *server) firstAnswer(token, method string, request proto.Message) string {
	ctx, cancel := context.WithCancel(bearing(s.t.Context(), token))
	defer cancel()
	stream := must(s.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, method))(s.t)
	_ = stream.SendMsg(request) // a refusal shows in RecvMsg
	return outcome(0, stream.RecvMsg(&emptypb.Empty{}))
}

func (s *server) get(client *http.Client, path, token string) string {
	request := must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil))(s.t)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Close = true
	response, err := client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // only read from
	return fmt.Sprint(response.StatusCode, " ", string(must(io.ReadAll(response.Body))(s.t)))
}

func TestEveryMethodChecksItsToken(t *testing.T) {
	t.Parallel()
	s := &server{t: t, data: t.TempDir(), environment: []string{"BOARDD_TOKEN=player-secret"}}
	s.flags = []string{"--admin-token-file", write(t, filepath.Join(t.TempDir(), "token"), "\ufeffadmin-secret\r\n")}
	s.launch()
	for _, service := range []grpc.ServiceDesc{
		boarddv1.GameService_ServiceDesc, boarddv1.SquareService_ServiceDesc, boarddv1.DebugService_ServiceDesc, boarddv1.AdminService_ServiceDesc,
		boarddv1.ClusterService_ServiceDesc,
	} {
		var methods []string
		for _, m := range service.Methods {
			methods = append(methods, m.MethodName)
		}
		for _, m := range service.Streams {
			methods = append(methods, m.StreamName)
		}
		for _, name := range methods {
			method := "/" + service.ServiceName + "/" + name
			answer := func(token string) string { return s.firstAnswer(token, method, &emptypb.Empty{}) }
			forAdmin, forPlayer := answer("admin-secret"), answer("admin-secret")
			if name == "DeleteGame" || !strings.Contains(method, ".GameService") && !strings.Contains(method, ".SquareService") {
				forPlayer = "PermissionDenied ADMIN_ONLY"
			}
			if answer("") != "Unauthenticated TOKEN_MISSING" || answer("player") != "Unauthenticated TOKEN_WRONG" || answer("player-secret") != forPlayer ||
				(forAdmin != "OK" && !strings.HasPrefix(forAdmin, "InvalidArgument")) {
				t.Errorf("%s: %s; %s; %s; %s", method, answer(""), answer("player"), answer("player-secret"), forAdmin)
			}
		}
	}

	lab := &boarddv1.CreateGameRequest{GameId: "l", Lab: true}
	must(s.CreateGame(bearing(t.Context(), "admin-secret"), lab))(t)
	for method, request := range map[string]proto.Message{
		boarddv1.GameService_CreateGame_FullMethodName: lab,
		boarddv1.GameService_WatchGame_FullMethodName:  &boarddv1.WatchGameRequest{GameId: "l"},
		boarddv1.SquareService_Done_FullMethodName:     &boarddv1.DoneRequest{GameId: "l", Square: "a1"},
	} {
		if got := s.firstAnswer("player-secret", method, request); got != "PermissionDenied ADMIN_ONLY" {
			t.Errorf("%s on a lab board: %s", method, got)
		}
	}
	listed, _ := s.cli("list", "--token", "player-secret")
	if strings.Contains(listed, "lab") || strings.Contains(listed, "demo") || !strings.Contains(listed, "White to move") {
		t.Errorf("a player sees:\n%s", listed)
	}
	must(healthv1.NewHealthClient(s.conn).Check(t.Context(), &healthv1.HealthCheckRequest{Service: "boardd.v1.GameService"}))(t)
	contains(t, s.get(http.DefaultClient, "/healthz", ""), "200 serving")
	contains(t, s.get(http.DefaultClient, "/metrics", ""), "401 ")
	if strings.Contains(s.banner+s.log.String()+s.get(http.DefaultClient, "/metrics", "player-secret"), "secret") {
		t.Error("a token was printed")
	}
}

func TestWithoutAnAdminTokenNobodyIsAdmin(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "secret")
	for token, want := range map[string]string{"secret": "PermissionDenied ADMIN_ONLY", " ": "Unauthenticated TOKEN_WRONG"} {
		if got := s.firstAnswer(token, boarddv1.DebugService_Audit_FullMethodName, &emptypb.Empty{}); got != want {
			t.Errorf("%q: %s", token, got)
		}
	}
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	t.Parallel()
	empty := write(t, filepath.Join(t.TempDir(), "empty"), "\n")
	for want, flags := range map[string][]string{
		"--grpc :0 can be reached from other machines": {"--grpc", ":0"},
		"--http 0.0.0.0:0 can be reached":              {"--http", "0.0.0.0:0", "--admin-token", "a"},
		"wants HOST:PORT":                              {"--grpc", "7064"},
		"must differ":                                  {"--token", "a", "--admin-token", "a"},
		"printable ASCII":                              {"--token", "#leaked"},
		"must hold the token":                          {"--token-file", empty},
		"needs both":                                   {"--tls-cert", empty},
		"PEM data":                                     {"--tls-cert", empty, "--tls-key", empty},
		"queue or goroutine":                           {"--dispatcher", "x"},
		"--max-queue must be":                          {"--max-queue", "0"},
		"--hang-timeout must be":                       {"--hang-timeout", "0s"},
		"--cluster needs --postgres":                   {"--cluster", "127.0.0.1:0"},
		"need --cluster":                               {"--cluster-key", empty},
		"not both":                                     {"--data", empty, "--postgres", "postgres://127.0.0.1:1"},
		"--postgres wants a URL":                       {"--postgres", "games"},
		"--lease must be":                              {"--lease", "1ms"},
		"cannot use the data folder":                   {"--data", filepath.Join(empty, "x")},
	} {
		output, ok := run(t, append([]string{"serve", "--grpc", "127.0.0.1:0", "--http", "off"}, flags...)...)
		if contains(t, output, want); ok {
			t.Errorf("%v exits with 0", flags)
		}
	}
	cmd := command(t)
	cmd.Env = append(cmd.Env, "BOARDD_MAX_GAMES=many")
	output, _ := cmd.CombinedOutput()
	contains(t, string(output), `BOARDD_MAX_GAMES="many" is not a valid int`)
}

// A container that is first started without its token must still say new_store=true at its next start.
func TestARefusedAddressMakesNoStore(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--grpc", ":0"}, {"--http", ":0"}, {"--http", "8064"}} {
		data := t.TempDir()
		output, ok := run(t, append([]string{"serve", "--data", data, "--grpc", "127.0.0.1:0", "--http", "off"}, flags...)...)
		contains(t, output, flags[0])
		if files := must(os.ReadDir(data))(t); ok || len(files) > 0 {
			t.Errorf("%q has made the files %v", flags, files)
		}
	}
}

// selfSigned writes a certificate and its key as Notepad would.
func selfSigned(t *testing.T) (certificate, key string, der []byte) {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	save := func(kind string, der []byte) string {
		text := string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
		return write(t, filepath.Join(t.TempDir(), "pem"), "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	}
	der = must(x509.CreateCertificate(rand.Reader, template, template, public, private))(t)
	return save("CERTIFICATE", der), save("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private))(t)), der
}

func TestTLS(t *testing.T) {
	t.Parallel()
	certificate, key, der := selfSigned(t)
	s := serve(t, "--tls-cert", certificate, "--tls-key", key)

	for want, flags := range map[string][]string{"after e4": {"--tls-ca", certificate}, "unknown authority": {"--tls"}, "cannot reach": nil} {
		output, _ := s.cli(append([]string{"move", "demo", "e4"}, flags...)...)
		contains(t, output, want)
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(must(x509.ParseCertificate(der))(t))
	contains(t, s.get(&http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}, "/healthz", ""), "200 serving")
}

func TestLimitsAndMetrics(t *testing.T) {
	t.Parallel()
	s, ctx := serve(t, "--max-games", "2", "--max-watchers", "1"), t.Context()
	must(must(s.WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: "demo"}))(t).Recv())(t)
	for want, got := range map[string]string{
		"ResourceExhausted REQUEST_TOO_LARGE": outcome(s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: "demo", Move: strings.Repeat("e", 4<<20)})),
		"ResourceExhausted JOURNAL_FULL":      outcome(s.CreateGame(ctx, &boarddv1.CreateGameRequest{})),
		"ResourceExhausted TOO_MANY_WATCHERS": s.firstAnswer("", boarddv1.GameService_WatchGame_FullMethodName, &boarddv1.WatchGameRequest{GameId: "demo"}),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	must(s.InjectFault(ctx, &boarddv1.InjectFaultRequest{GameId: "demo", Actor: "e4", Fault: boarddv1.Fault_FAULT_DROP, OnMessage: "replace"}))(t)
	must(s.InjectFault(ctx, &boarddv1.InjectFaultRequest{GameId: "demo", Actor: "a1", Fault: boarddv1.Fault_FAULT_CRASH}))(t)
	must(s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	contains(t, s.get(http.DefaultClient, "/metrics", ""),
		"boardd_moves_total 1\n", "boardd_restarts_total 1\n", "boardd_timeouts_total 1\n", "boardd_rollbacks_total 1\n", "boardd_live_games 1\n",
		"boardd_watchers 1\n", "boardd_dead_letters_total 0\n", `boardd_call_seconds_count{code="OK",method="MakeMove"} 1`)
}

func TestOtherSitesCannotDriveTheServer(t *testing.T) {
	t.Parallel()
	s := serve(t, "--allow-origin", "HTTPS://Club.example:443/", "--allow-host", "chess.lan")
	for _, c := range []struct{ method, host, origin, want string }{
		{"POST", "", "", "200 "},
		{"POST", "", s.url, "200 "},
		{"POST", "localhost:1", "http://localhost:1", "200 "},
		{"POST", "chess.lan", "http://chess.lan", "200 "},
		{"POST", "", "https://club.example", "200 https://club.example"},
		{"OPTIONS", "", "https://club.example", "204 https://club.example"},
		{"OPTIONS", "", "https://other.example", "403 "},
		{"POST", "", "http://club.example", "403 "},
		{"POST", "", "http://127.0.0.1:1", "403 "},
		{"POST", "", "null", "403 "},
		{"POST", "other.example", "http://other.example", "421 "},
	} {
		request := must(http.NewRequestWithContext(t.Context(), c.method, s.url+boarddv1.GameService_GetGame_FullMethodName, strings.NewReader(`{"game_id": "demo"}`)))(t)
		request.Host, request.Header = c.host, http.Header{"Content-Type": {"application/json"}, "Origin": {c.origin}}
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.Body.Close() != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(response.StatusCode, " ", response.Header.Get("Access-Control-Allow-Origin")); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestJSONThatIsNotRightIsRefused(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, c := range [][3]string{
		{"application/json", `{"seatd": true}`, `400 {"code":"invalid_argument"`},
		{"application/json", `{"seated": `, `400 {"code":"invalid_argument"`},
		{"application/x-www-form-urlencoded", `{}`, "415 a call is a POST"},
	} {
		response, err := http.Post(s.url+boarddv1.GameService_CreateGame_FullMethodName, c[0], strings.NewReader(c[1]))
		if err != nil {
			t.Fatal(err)
		}
		contains(t, fmt.Sprint(response.StatusCode, " ", string(must(io.ReadAll(response.Body))(t))), c[2])
		_ = response.Body.Close()
	}
}
