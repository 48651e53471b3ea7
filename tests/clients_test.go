package tests

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	bigendian "encoding/binary"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc"
	grpcgzip "google.golang.org/grpc/encoding/gzip"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data) // a buffer takes everything
	_ = writer.Close()
	return packed.Bytes()
}

// framed gives a message the prefix that it has in a stream.
func framed(flags byte, message []byte) []byte {
	return append(bigendian.BigEndian.AppendUint32([]byte{flags}, uint32(len(message))), message...)
}

// open posts to a method of GameService. The headers are names and values in turn.
func (s *server) open(method, contentType string, body []byte, headers ...string) *http.Response {
	request := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/boardd.v1.GameService/"+method, bytes.NewReader(body)))(s.t)
	request.Header.Set("Content-Type", contentType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return must(http.DefaultClient.Do(request))(s.t)
}

// transcript gives a response's status, headers and body.
func transcript(t *testing.T, response *http.Response) string {
	defer response.Body.Close() //nolint:errcheck // only read from
	return fmt.Sprint(response.StatusCode, " ", response.Header, " ", string(must(io.ReadAll(response.Body))(t)))
}

func (s *server) post(method, contentType string, body []byte, headers ...string) string {
	return transcript(s.t, s.open(method, contentType, body, headers...)) //nolint:bodyclose // transcript does
}

func TestRequestsAsOrdinaryClientsSendThem(t *testing.T) {
	t.Parallel()
	s := serve(t)
	const found, malformed = "rnbqkbnr/", `400 map`
	text, encoded := []byte(`{"game_id": "demo"}`), must(proto.Marshal(&boarddv1.GetGameRequest{GameId: "demo"}))(t)
	for _, c := range []struct{ got, want, and string }{
		{s.post("GetGame", "application/json; charset=UTF-8", text), "200 ", found},
		{s.post("GetGame", "application/json;charset=utf-8", text), "200 ", found},
		{s.post("GetGame", `Application/JSON; Charset="utf-8"`, append([]byte("\ufeff"), text...)), "200 ", found},
		{s.post("GetGame", "application/json; charset=utf-16", text), "415 ", "must be UTF-8"},
		{s.post("ListGames", "application/json", nil), "200 ", found},
		{s.post("ListGames", "application/json", []byte("\r\n")), "200 ", found},
		{s.post("ListGames", "application/proto", nil), "200 ", found},
		{s.post("GetGame", "application/json", nil), malformed, "game_id"},
		{s.post("GetGame", "application/json", gzipped(text), "Content-Encoding", "gzip"), "200 ", found},
		{s.post("GetGame", "application/proto", gzipped(encoded), "Content-Encoding", "gzip"), "200 ", found},
		{s.post("GetGame", "application/json", text, "Content-Encoding", "gzip"), malformed, "not valid gzip"},
		{s.post("GetGame", "application/json", text, "Content-Encoding", "br"), "501 ", "compressed with gzip"},
		{s.post("GetGame", "application/grpc-web+proto", framed(0, encoded)), "grpc-status: 0", found},
		{s.post("GetGame", "application/grpc-web+proto", framed(1, gzipped(encoded)), "Grpc-Encoding", "gzip"), "200 ", found},
		{s.post("GetGame", "application/grpc-web+proto", nil), "Grpc-Status:[3]", "is not one message"},
		{s.post("GetGame", "application/grpc-web+proto", framed(0, encoded)[:7]), "Grpc-Status:[3]", "is not one message"},
		{s.post("GetGame", "application/proto", text), malformed, "cannot be decoded"},
		{s.post("WatchGame", "application/grpc-web", framed(0, text)), "Grpc-Status:[3]", "cannot be decoded"},
		{s.post("GetGame", "application/grpc-web-text", []byte("?")), "Grpc-Status:[3]", "not valid base64"},
		{s.post("ImportGames", "application/connect+json", framed(1, gzipped([]byte(`{"pgn": "MS4gZTQgKg=="}`))), "Connect-Content-Encoding", "gzip"), "200 ", found},
		{s.post("Castle", "application/json", text), "404 ", "not found"},
	} {
		contains(t, c.got, c.want, c.and)
	}

	packed := grpc.UseCompressor(grpcgzip.Name)
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}, packed))(t)
	must(must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "demo"}, packed))(t).Recv())(t)
}

// webText reads gRPC-Web's text mode as its official client does: four letters at a time.
type webText struct {
	from    *bufio.Reader
	decoded []byte
}

func (w *webText) take(t *testing.T, size int) (data []byte) {
	for letters := make([]byte, 4); len(w.decoded) < size; {
		must(io.ReadFull(w.from, letters))(t)
		w.decoded = must(base64.StdEncoding.AppendDecode(w.decoded, letters))(t)
	}
	data, w.decoded = w.decoded[:size], w.decoded[size:]
	return data
}

func (w *webText) message(t *testing.T) []byte {
	return w.take(t, int(bigendian.BigEndian.Uint32(w.take(t, 5)[1:])))
}

func TestAWatchInGRPCWebsTextMode(t *testing.T) {
	t.Parallel()
	s := serve(t)
	request := framed(0, must(proto.Marshal(&boarddv1.WatchGameRequest{GameId: "demo"}))(t))
	response := s.open("WatchGame", "application/grpc-web-text", base64.StdEncoding.AppendEncode(nil, request))
	defer response.Body.Close() //nolint:errcheck // only read from
	contains(t, response.Header.Get("Content-Type"), "application/grpc-web-text")
	stream := &webText{from: bufio.NewReader(response.Body)}
	for i, move := range strings.Fields("e4 e5 Nf3 Nc6") {
		event := &boarddv1.WatchGameResponse{}
		if err := proto.Unmarshal(stream.message(t), event); err != nil || int(event.Game.Ply) != i {
			t.Fatal(event, err)
		}
		must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: move}))(t)
	}
	stream.message(t)
	must(s.DeleteGame(t.Context(), &boarddv1.DeleteGameRequest{GameId: "demo"}))(t)
	contains(t, string(stream.message(t)), "grpc-status: 5")
}
