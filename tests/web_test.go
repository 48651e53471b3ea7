package tests

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// eventSource is a GET whose response is read as a browser would.
type eventSource struct {
	*http.Response
	t     *testing.T
	lines *bufio.Scanner
}

// listen takes headers as pairs of a name and a value.
func (s *server) listen(path string, headers ...string) *eventSource {
	request := must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil))(s.t)
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	response := must(http.DefaultClient.Do(request))(s.t) //nolint:bodyclose // it ends with the test's context
	return &eventSource{response, s.t, bufio.NewScanner(response.Body)}
}

// next gives an event's id, and its kind and move or else its name and data.
func (e *eventSource) next() (id, what string) {
	fields := map[string]string{}
	for e.lines.Scan() && (e.lines.Text() != "" || fields["data"] == "") {
		name, value, _ := strings.Cut(e.lines.Text(), ": ")
		fields[name] = value
	}
	event := &boarddv1.GameEvent{}
	if fields["event"] != "" || (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal([]byte(fields["data"]), event) != nil {
		return fields["id"], fields["event"] + " " + fields["data"]
	}
	return fields["id"], strings.TrimSpace(fmt.Sprint(strings.TrimPrefix(event.Kind.String(), "EVENT_KIND_"), " ", event.Game.GetId(), " ", event.Move.GetSan()))
}

func (e *eventSource) hears(wants ...string) (lastID string) {
	e.t.Helper()
	for _, want := range wants {
		var got string
		if lastID, got = e.next(); !strings.HasPrefix(got, want) {
			e.t.Fatalf("heard %q, want %q", got, want)
		}
	}
	return lastID
}

func TestAGameOnThePlainWeb(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "player", "--watch-token", "fan", "--admin-token", "admin", "--allow-origin", "https://club.example")
	admin := bearing(t.Context(), "admin")
	must(s.CreateGame(admin, &boarddv1.CreateGameRequest{GameId: "events", White: "Ada\u2028<b>"}))(t)
	live := s.listen("/games/events/events?token=fan", "Origin", "https://club.example")
	contains(t, fmt.Sprint(live.Header), "text/event-stream", "Allow-Origin:[https://club.example]")
	live.hears("PRESENT events")
	s.cli("move", "events", "e4 e5 Nf3", "--token", "player")
	last := live.hears("MOVED events e4")

	resumed := s.listen("/games/events/events?after_version=0", "Authorization", "Bearer fan", "Last-Event-ID", last)
	resumed.hears("MOVED events e5", "MOVED events Nf3")
	if other := s.listen("/games/events/events?token=fan", "Origin", "https://other.example"); other.StatusCode != http.StatusForbidden {
		t.Errorf("another site gets %s", other.Status)
	}
	for path, want := range map[string]string{
		"events.pgn":                    "1. e4 e5 2. Nf3 *",
		"other":                         "404 a game is at /games/ID.pgn",
		"absent.pgn":                    `404 there is no game "absent"`,
		"absent/events":                 `404 there is no game "absent"`,
		"%ff.pgn":                       "400 the request has an address that is not UTF-8",
		"events.pgn?token=%C3%A9":       "401 the token is not one",
		"events/events?after_version=x": "400 the request resumes after",
		"events/events?cursor=x":        "400 cursor: is not one that WatchGame gave",
		"events/events?after=1":         `400 the request has the parameter "after"`,
	} {
		contains(t, s.get(http.DefaultClient, "/games/"+path, "fan"), want)
	}
	must(s.DeleteGame(admin, &boarddv1.DeleteGameRequest{GameId: "events"}))(t)
	resumed.hears(`end {"code":"NOT_FOUND"`)
}

func TestAnEventSourceIsToldToComeBack(t *testing.T) {
	t.Parallel()
	s := serve(t, "--max-watchers", "1")
	s.listen("/games/demo/events").hears("PRESENT demo")
	s.listen("/games/demo/events", "Accept", "text/event-stream").hears(`end {"code":"RESOURCE_EXHAUSTED"`)
	contains(t, s.get(http.DefaultClient, "/games/demo/events", ""), "429 the server already has 1 watchers")
}

func TestSpectatorsBehindALocalProxyAreNotOneHost(t *testing.T) {
	t.Parallel()
	s := serve(t, "--public-watch", "--token", "player")
	must(s.CreateGame(bearing(t.Context(), "player"), &boarddv1.CreateGameRequest{GameId: "g"}))(t)
	for range 1024 {
		must(must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "g"}))(t).Recv())(t)
	}
	s.listen("/games/g/events", "Accept", "text/event-stream").hears("PRESENT g")
}

func TestAllGamesOnThePlainWeb(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "player", "--public-watch")
	s.says([2]string{"new a --tag Event=Club=Cup --token player", "game a"}, [2]string{"new b --token player", "game b"}, [2]string{"move a e4", "anyone may watch here"})
	cursor := s.listen("/games/events?tag=Event=Club=Cup").hears("PRESENT a", "CAUGHT_UP")
	s.says([2]string{"move b d4 --token player", "after d4"}, [2]string{"move a e4 --token player", "after e4"})
	s.kill()
	s.start()
	s.listen("/games/events?tag=Event=Club=Cup", "Last-Event-ID", cursor).hears("MOVED a e4", "CAUGHT_UP")
	s.listen("/games/events?game=b&cursor="+cursor).hears("MOVED b d4", "CAUGHT_UP")
	contains(t, s.get(http.DefaultClient, "/games/events?tag=Club", ""), "400 the request has the tag")

	watch := command(t, "watch", "--server", s.address)
	lines := bufio.NewScanner(must(watch.StdoutPipe())(t))
	must(0, watch.Start())(t)
	t.Cleanup(func() { _ = watch.Wait() }) // it is killed as the test ends
	for _, want := range []string{"b present * Black to move", "a present * Black to move", "a resigned 1-0 White wins by resignation"} {
		if lines.Scan(); squeeze(lines.Text()) != want {
			t.Errorf("got %q, want %q", lines.Text(), want)
		}
		if want[0] == 'a' {
			s.cli("resign", "a", "--token", "player")
		}
	}
}
