package tests

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/boardd/boardd/internal/testkit"
)

func TestASocketIsNoWayAroundTheGuards(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "the-players-secret")
	// exchange returns all that comes back, and why it ended.
	exchange := func(origin, request string) (answer string) {
		conn, _, err := websocket.Dial(t.Context(), s.url+"/socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial has closed it
		if err != nil {
			return err.Error()
		}
		defer func() { _ = conn.CloseNow() }()
		_ = conn.Write(t.Context(), websocket.MessageBinary, []byte(request)) // the server may hang up on one that is too long
		for {
			_, piece, err := conn.Read(t.Context())
			if answer += string(piece); err != nil {
				return answer + err.Error()
			}
		}
	}
	call := func(token string) string {
		return "POST /boardd.v1.GameService/ListGames HTTP/1.1\r\nContent-Type: application/json\r\nConnect-Protocol-Version: 1\r\n" +
			"Authorization: Bearer " + token + "\r\nContent-Length: 2\r\n\r\n{}"
	}
	var clients sync.WaitGroup
	for range 8 { // the page takes an unclean close for a lost answer, and a race shows only among many
		clients.Go(func() {
			for range testkit.Size(20, 400) {
				contains(t, exchange(s.url, call("the-players-secret")), `"status":200`, `"games":[`, "NormalClosure")
			}
		})
	}
	clients.Wait()
	contains(t, exchange(s.url, call("a-guess")), `"status":401`)
	contains(t, exchange("https://elsewhere.example", call("the-players-secret")), "403")
	contains(t, exchange(s.url, "hello"), "must be an HTTP request")
	padded := func(size int) string {
		return strings.Replace(call("the-players-secret"), "\r\n", "\r\nPadding: "+strings.Repeat("x", size)+"\r\n", 1)
	}
	contains(t, exchange(s.url, padded(16<<10)), `"status":431`)
	contains(t, exchange(s.url, padded(160<<10)), "must be an HTTP request")
	contains(t, exchange(s.url, strings.Replace(call("the-players-secret"), "Length: 2", "Length: 600000", 1)), "larger than the 512 KiB")
}
