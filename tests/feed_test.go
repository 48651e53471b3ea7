package tests

import (
	bigendian "encoding/binary"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

type feedReader func() *boarddv1.WatchGamesResponse

func (s *server) framedFeed(contentType string, request *boarddv1.WatchGamesRequest) feedReader {
	marshal, unmarshal := proto.Marshal, proto.Unmarshal
	if strings.HasSuffix(contentType, "json") {
		marshal, unmarshal = protojson.Marshal, protojson.Unmarshal
	}
	body := s.open("WatchGames", contentType, framed(0, must(marshal(request))(s.t))).Body //nolint:bodyclose // it ends with the test's context
	return func() *boarddv1.WatchGamesResponse {
		var prefix [5]byte
		must(io.ReadFull(body, prefix[:]))(s.t)
		data, response := make([]byte, bigendian.BigEndian.Uint32(prefix[1:])), &boarddv1.WatchGamesResponse{}
		must(io.ReadFull(body, data))(s.t)
		must(0, unmarshal(data, response))(s.t)
		return response
	}
}

func (s *server) eventFeed(cursor string) feedReader {
	lines := s.listen("/games/events?cursor=" + url.QueryEscape(cursor)).lines
	return func() *boarddv1.WatchGamesResponse {
		response, id := &boarddv1.WatchGamesResponse{}, ""
		for response.Cursor == "" && lines.Scan() {
			name, value, _ := strings.Cut(lines.Text(), ": ")
			switch name {
			case "id":
				id = value
			case "data":
				must(0, protojson.Unmarshal([]byte(value), response))(s.t)
			}
		}
		if id != response.Cursor {
			s.t.Errorf("the event with the id %q has the cursor %q", id, response.Cursor)
		}
		return response
	}
}

func TestTheFeedIsTheSameOnEveryTransport(t *testing.T) {
	t.Parallel()
	const missed = 300 // which is more than one batch, and than one write of a batch
	s := serve(t)
	opening := must(s.WatchGames(t.Context(), &boarddv1.WatchGamesRequest{GameIds: []string{"none"}}))(t)
	request := &boarddv1.WatchGamesRequest{Cursor: must(opening.Recv())(t).Cursor}
	for i := range missed {
		s.create(&boarddv1.CreateGameRequest{GameId: fmt.Sprint(i), White: `Ada "}`})
	}
	readers := map[string]feedReader{"events": s.eventFeed(request.Cursor)}
	for _, contentType := range []string{"application/connect+proto", "application/connect+json", "application/grpc-web+proto", "application/grpc-web+json"} {
		readers[contentType] = s.framedFeed(contentType, request)
	}
	overGRPC := must(s.WatchGames(t.Context(), request))(t)
	expect := func(kind boarddv1.EventKind) {
		t.Helper()
		want := must(overGRPC.Recv())(t)
		for transport, next := range readers {
			got := next()
			// After the tilde a cursor has its reader's own note of how long the clocks have stood still.
			got.Cursor, _, _ = strings.Cut(got.Cursor, "~")
			want.Cursor, _, _ = strings.Cut(want.Cursor, "~")
			if kind == boarddv1.EventKind_EVENT_KIND_CAUGHT_UP {
				got.Time = want.Time
			}
			if got.Kind != kind || !proto.Equal(got, want) {
				t.Fatalf("%s gives %v\nwant %v, a %v", transport, got, want, kind)
			}
		}
	}
	for range missed {
		expect(boarddv1.EventKind_EVENT_KIND_CREATED)
	}
	expect(boarddv1.EventKind_EVENT_KIND_CAUGHT_UP)
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "0", Move: "e4"}))(t)
	expect(boarddv1.EventKind_EVENT_KIND_MOVED)
}

func TestAPlainRouteAnswersHEADAndLogsItsClient(t *testing.T) {
	t.Parallel()
	s := serve(t, "--log-format", "json")
	for path, want := range map[string]string{"/games/events": "200 OK text/event-stream", "/games/demo/events": "200 OK text/event-stream", "/games/absent/events": "404"} {
		response := must(http.Head(s.url + path))(t) //nolint:bodyclose // the next line does
		must(0, response.Body.Close())(t)
		contains(t, response.Status+" "+response.Header.Get("Content-Type"), want)
	}
	s.stop()
	refusals := records(t, s.log.String(), "call refused")
	contains(t, fmt.Sprint(len(refusals), refusals), "1 [", "method:WatchGame", "game:absent", "client:127.0.0.1:")
}
