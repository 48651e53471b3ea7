package tests

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// longest is a text that takes six times its size in some JSON, and three times in an address.
func longest(size int) string { return strings.Repeat("<", size) }

func longestID(n int) string { return fmt.Sprintf("%064d", n) }

func largestTags() (tags []*boarddv1.Tag) {
	for n := range 64 {
		tags = append(tags, &boarddv1.Tag{Name: longestID(n), Value: longest(255)})
	}
	return tags
}

func mostIDs() (ids []string) {
	for n := range 1000 {
		ids = append(ids, longestID(n))
	}
	return ids
}

// largestRequests has the methods whose requests hold lists or files. Each must be answered with OK.
func largestRequests() map[protoreflect.Name]proto.Message {
	const fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
	const game, framing = "1. e4 *", 5
	return map[protoreflect.Name]proto.Message{
		"CreateGame": &boarddv1.CreateGameRequest{
			GameId: longestID(1), RequestId: longest(128), Fen: fmt.Sprintf("%1024s", fen), White: longest(255), Black: longest(255), Tags: largestTags(),
			TimeControl: &boarddv1.TimeControl{Notation: strings.Repeat("40/2592000+86400:", 8) + "2592000+86400"},
		},
		"EditGame": &boarddv1.EditGameRequest{GameId: longestID(0), RequestId: longest(128), Tags: largestTags()},
		"ListGames": &boarddv1.ListGamesRequest{
			Player: longest(255), Tags: largestTags(), DateFrom: "1858.11.02", DateTo: "1858.11.02",
			Status: slices.Repeat([]boarddv1.Status{boarddv1.Status_STATUS_INSUFFICIENT_MATERIAL}, 64), Results: slices.Repeat([]string{"1/2-1/2"}, 64),
		},
		"WatchGames":  &boarddv1.WatchGamesRequest{GameIds: mostIDs(), Tags: largestTags()},
		"ListNodes":   &boarddv1.ListNodesRequest{GameIds: mostIDs()},
		"ImportGames": &boarddv1.ImportGamesRequest{Pgn: append([]byte(game), bytes.Repeat([]byte("\n"), importLimit-len(game)-framing)...)},
	}
}

// largestOf fills any other request. The game refuses most of them, and so stays as it is.
func largestOf(t *testing.T, method protoreflect.MethodDescriptor) proto.Message {
	request := must(protoregistry.GlobalTypes.FindMessageByName(method.Input().FullName()))(t).New()
	for i := range method.Input().Fields().Len() {
		switch field := method.Input().Fields().Get(i); {
		case field.Name() == "breakpoints":
			breakpoint := &boarddv1.Breakpoint{Name: "test_capture", Actor: "coordinator"}
			request.Interface().(*boarddv1.SetBreakpointsRequest).Breakpoints = slices.Repeat([]*boarddv1.Breakpoint{breakpoint}, 64)
		case field.IsList():
			t.Fatalf("largestRequests lacks %s", method.Name())
		case field.Name() == "game_id":
			request.Set(field, protoreflect.ValueOfString(longestID(0)))
		case field.Name() == "expected_version":
			request.Set(field, protoreflect.ValueOfUint64(math.MaxInt64))
		case field.Kind() == protoreflect.StringKind: // no other text may be longer than a request id
			request.Set(field, protoreflect.ValueOfString(longest(128)))
		}
	}
	return request.Interface()
}

var statusInAnswer = regexp.MustCompile(`"code":"(\w+)"|(?i:grpc-status):\W*(\d+)`)

// codeIn finds the status code in the start of an answer over HTTP.
func codeIn(httpStatus int, answer string) string {
	var code codes.Code
	switch found := statusInAnswer.FindStringSubmatch(answer); {
	case found == nil && httpStatus != http.StatusOK:
		return fmt.Sprint(httpStatus, " ", answer)
	case found != nil && found[1] != "":
		_ = code.UnmarshalJSON([]byte(strconv.Quote(strings.ToUpper(found[1])))) // these are gRPC's names
	case found != nil:
		_ = code.UnmarshalJSON([]byte(found[2]))
	}
	return code.String()
}

func firstOverHTTP(t *testing.T, client *http.Client, request *http.Request) string {
	response := must(client.Do(request))(t) //nolint:bodyclose // it is closed below
	defer response.Body.Close()             //nolint:errcheck // only read from
	var body io.Reader = response.Body
	if strings.Contains(response.Header.Get("Content-Type"), "web-text") {
		body = &io.LimitedReader{} // a refusal is in the headers
	}
	start := make([]byte, 4096)
	n, _ := io.ReadAtLeast(body, start, len(`12345{"error":{"code":"failed_precondition"`)) // a short answer ends before that
	return codeIn(response.StatusCode, fmt.Sprint(response.Header, string(start[:n])))
}

func (s *server) firstOverSocket(request *http.Request) string {
	conn, _, err := websocket.Dial(s.t.Context(), s.url+"/socket", nil) //nolint:bodyclose // Dial has closed it
	must(0, err)(s.t)
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	var text bytes.Buffer
	must(0, request.Write(&text))(s.t)
	must(0, conn.Write(s.t.Context(), websocket.MessageBinary, text.Bytes()))(s.t)
	var answer []byte
	for pieces := 0; pieces < 2 || (len(answer) < 400 && !bytes.HasSuffix(answer, []byte("}"))); pieces++ {
		_, piece, err := conn.Read(s.t.Context())
		if err != nil && pieces == 0 {
			return err.Error()
		} else if err != nil {
			break
		}
		answer = append(answer, piece...)
		if bytes.Contains(piece, []byte("text/event-stream")) {
			break
		}
	}
	_, status, _ := strings.Cut(string(answer), `"status":`)
	return codeIn(must(strconv.Atoi(status[:3]))(s.t), string(answer))
}

// overEveryTransport gives the status code that a call gets by each way but plain gRPC.
func (s *server) overEveryTransport(token, path string, method protoreflect.MethodDescriptor, message proto.Message) map[string]string {
	post := func(contentType string, body []byte) *http.Request {
		request := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+path, bytes.NewReader(body)))(s.t)
		request.Header = http.Header{"Content-Type": {contentType}, "Authorization": {"Bearer " + token}}
		return request
	}
	jsonType, text := "application/json", bytes.ReplaceAll(must(protojson.Marshal(message))(s.t), []byte("<"), []byte(`\u003c`))
	if method.IsStreamingServer() {
		jsonType, text = "application/connect+json", framed(0, text)
	}
	binary := framed(0, must(proto.Marshal(message))(s.t))
	got := map[string]string{
		"JSON":            firstOverHTTP(s.t, http.DefaultClient, post(jsonType, text)),
		"gRPC-Web":        firstOverHTTP(s.t, http.DefaultClient, post("application/grpc-web", binary)),
		"gRPC-Web's text": firstOverHTTP(s.t, http.DefaultClient, post("application/grpc-web-text", base64.StdEncoding.AppendEncode(nil, binary))),
		"a socket":        s.firstOverSocket(post(jsonType, text)),
	}
	for i := range playCalls.Len() {
		if playCalls.Get(i).Message() == method.Input() {
			g := s.gateway(token)
			g.send(&boarddv1.PlayRequest{Token: token}, message)
			got["Play"] = codes.Code(must(g.Recv())(s.t).GetRefusal().GetCode()).String()
		}
	}
	return got
}

func TestTheLargestRequestOfEveryMethodPasses(t *testing.T) {
	t.Parallel()
	tokens := map[string]string{"admin": longest(1024), "player": "p" + longest(1023), "spectator": "s" + longest(1023), "anyone": ""}
	s := serve(t, "--admin-token", tokens["admin"], "--token", tokens["player"], "--watch-token", tokens["spectator"], "--public-watch")
	tokens["seat"] = must(s.CreateGame(bearing(t.Context(), tokens["player"]), &boarddv1.CreateGameRequest{GameId: longestID(0), Seated: true}))(t).WhiteToken
	valid := largestRequests()
	for name := range strings.FieldsSeq("Game Square Debug Admin Cluster") {
		service := must(protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName("boardd.v1." + name + "Service")))(t).(protoreflect.ServiceDescriptor)
		for i := range service.Methods().Len() {
			method := service.Methods().Get(i)
			path := fmt.Sprint("/", service.FullName(), "/", method.Name())
			request, isValid := valid[method.Name()]
			switch {
			case method.IsStreamingClient() || method.Input().Fields().Len() == 0 || method.Name() == "WatchMessages": // which sends nothing at first
				continue
			case method.Name() == "ImportGames" && !testkit.Long():
				continue // 4 MiB by each transport takes seconds
			case !isValid:
				request = largestOf(t, method)
			}
			for role, token := range tokens {
				if role == "seat" && slices.Contains([]protoreflect.Name{"CreateGame", "ImportGames"}, method.Name()) {
					continue // its token is for one game
				}
				want := s.firstAnswer(token, path, request)
				code, _, _ := strings.Cut(want, " ")
				switch {
				case code == "Unauthenticated" || code == "PermissionDenied":
				case code == "ResourceExhausted" || (isValid && code != "OK"):
					t.Errorf("%s as %s: %s", method.Name(), role, want)
				case testkit.Long() || (isValid && role != "admin" && role != "anyone") || method.Name() == "MakeMove":
					for transport, got := range s.overEveryTransport(token, path, method, request) {
						if got != code {
							t.Errorf("%s as %s over %s: %.200s, and over gRPC %s", method.Name(), role, transport, got, want)
						}
					}
				}
			}
		}
	}
}

func largestFeedAddress(token string) string {
	query := url.Values{"game": mostIDs(), "token": {token}}
	for _, tag := range largestTags() {
		query.Add("tag", tag.Name+"="+tag.Value)
	}
	return "/games/events?" + query.Encode()
}

func TestTheFeedsLongestAddressPasses(t *testing.T) {
	t.Parallel()
	certificate, key, der := selfSigned(t)
	trusted := x509.NewCertPool()
	trusted.AddCert(must(x509.ParseCertificate(der))(t))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, ForceAttemptHTTP2: true}}
	for protocol, flags := range map[int][]string{1: nil, 2: {"--tls-cert", certificate, "--tls-key", key}} {
		s := serve(t, append(flags, "--watch-token", longest(1024))...)
		request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+largestFeedAddress(longest(1024)), nil))(t)
		response := must(client.Do(request))(t)                    //nolint:bodyclose // it is closed below
		line, _ := bufio.NewReader(response.Body).ReadString('\n') // a refusal shows in the line
		_ = response.Body.Close()
		if response.ProtoMajor != protocol || line != "retry: 1000\n" {
			t.Errorf("%s %s: %s", response.Proto, response.Status, line)
		}
		if protocol == 1 {
			contains(t, s.firstOverSocket(request), "OK")
		}
	}
}

func TestLargeFiltersTakeBoundedMemory(t *testing.T) {
	skipUnderRace(t)
	t.Parallel()
	s := serve(t, "--token", "club", "--public-watch")
	const method = boarddv1.GameService_WatchGames_FullMethodName
	// Empty tags are what grows most in decoding.
	empty := &boarddv1.WatchGamesRequest{Tags: slices.Repeat([]*boarddv1.Tag{{}}, 64<<10)}
	only(t, together(testkit.Size(8, 1000), func() string { return s.firstAnswer("", method, empty) }), "INVALID_FIELD", "TOO_MANY_UPLOADS")

	largest := largestRequests()["WatchGames"].(*boarddv1.WatchGamesRequest)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	watch := func() string { return outcome(must(s.WatchGames(ctx, largest))(t).Recv()) }
	outcomes := together(testkit.Size(128, 1000), watch)
	only(t, outcomes, "OK", "TOO_MANY_UPLOADS")
	contains(t, fmt.Sprint(outcomes), "OK", "TOO_MANY_UPLOADS")
	contains(t, s.firstAnswer("", method, &boarddv1.WatchGamesRequest{}), "OK")
	contains(t, s.firstAnswer("club", method, largest), "OK")
	cancel()
	eventually(t, "there is room again", func() bool { return s.firstAnswer("", method, largest) == "OK" })
	s.staysSmall()
}
