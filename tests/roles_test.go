package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// admitted says who gets past the tokens, on a seated game that has yet to begin:
// a spectator (w), White's seat (s), a player (p), the admin (a) and a scraper of metrics (m).
var admitted = map[string]string{
	"GetGame ListMoves ListLegalMoves ExportGame WatchGame WhatAmI TestMove TestCapture /games/ID.pgn /games/ID/events": "wspa",
	"ListGames WatchGames /games/events": "wpa",
	"CreateGame ImportGames":             "pa",
	"/metrics":                           "mpa",
	"/debug/pprof/ /debug/pprof/heap":    "a",
	"Done SendUnknown":                   "spa", // and then hear that it is no lab board
	"MakeMove MoveTo Replace ClaimDraw Resign OfferDraw AnswerDraw OfferTakeback AnswerTakeback": "s",
	"Undo Redo": "",
	"Play":      "srpa", // and each call on it is checked again
	"AbortGame": "sa",
	"DeleteGame AdjudicateGame CorrectResult AdjustClock StopClocks RestartClocks EditGame LockGame UnlockGame ReissueSeat Backup":    "a",
	"Audit InjectFault ListActors InspectActor WatchMessages GetStats Attach Pause Step SetBreakpoints FireDeadline Resume ListNodes": "a",
	"/healthz /": "nmwsrpa", // nobody (n), and a replaced seat (r)
}

func TestWhoMayCallWhat(t *testing.T) {
	t.Parallel()
	methods := map[string]protoreflect.MethodDescriptor{}
	protoregistry.GlobalFiles.RangeFilesByPackage("boardd.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			for all, j := file.Services().Get(i).Methods(), 0; j < all.Len(); j++ {
				methods[string(all.Get(j).Name())] = all.Get(j)
			}
		}
		return true
	})
	table := map[string]string{}
	for names, who := range admitted {
		for name := range strings.FieldsSeq(names) {
			table[name] = who
		}
	}
	for name := range methods {
		if _, listed := table[name]; !listed {
			t.Errorf("%s is not in the table", name)
		}
	}

	for _, public := range []bool{false, true} {
		s := serve(t, "--token", "player", "--admin-token", "admin", "--watch-token", "fan", "--metrics-token", "scraper", fmt.Sprint("--public-watch=", public))
		admin, arbiter := bearing(t.Context(), "admin"), boarddv1.NewAdminServiceClient(s.conn)
		for name, want := range table {
			if public && strings.Contains(want, "w") {
				want += "ns"
			}
			if public && (name == "ListGames" || name == "/games/events") {
				want += "r" // they need no seat, and the feed has begun by the time that it meets the game
			}
			created := must(s.CreateGame(admin, &boarddv1.CreateGameRequest{Seated: true}))(t)
			id := created.Game.Id
			seat := must(arbiter.ReissueSeat(admin, &boarddv1.ReissueSeatRequest{GameId: id, Color: boarddv1.Color_COLOR_WHITE}))(t).Token
			// The admin comes last, since it may end the game.
			for i, token := range []string{"", "scraper", "fan", created.WhiteToken, "player", seat, "admin"} {
				if who := "nmwrpsa"[i : i+1]; s.admits(token, name, methods[name], id) != strings.Contains(want, who) {
					t.Errorf("with --public-watch=%v, %s is wrong about %s", public, name, who)
				}
			}
		}
	}
}

func TestATokenCanAskForItsRole(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "p", "--admin-token", "a", "--watch-token", "w")
	seat := must(s.CreateGame(bearing(t.Context(), "p"), &boarddv1.CreateGameRequest{Seated: true}))(t).WhiteToken
	for token, want := range map[string]string{"": `"stranger"`, "w": `"spectator"`, "p": `"player"`, seat: `"player"`, "a": `"admin"`, "guess": "not one of"} {
		contains(t, s.get(http.DefaultClient, "/role", token), want)
	}
	eventually(t, "the guess is logged", func() bool { return strings.Contains(s.log.String(), `msg="refused a token" method=role`) })
}

// admits makes a call with nothing but a game's id, on both ports. It reports whether the token was good enough.
func (s *server) admits(token, name string, method protoreflect.MethodDescriptor, id string) bool {
	passes := func(status int) bool { return status != http.StatusUnauthorized && status != http.StatusForbidden }
	if method == nil {
		path := strings.Replace(name, "ID", id, 1)
		response, linked := s.listen(path, "Authorization", "Bearer "+token), s.listen(path+"?token="+token)
		_, _ = response.Body.Close(), linked.Body.Close()
		if strings.HasPrefix(name, "/games/") && linked.StatusCode != response.StatusCode {
			s.t.Errorf("%s gives %s with a token in a header, and %s with it in the address", name, response.Status, linked.Status)
		}
		return passes(response.StatusCode)
	}
	request, body := dynamicpb.NewMessage(method.Input()), "{}"
	if field := method.Input().Fields().ByName("game_id"); field != nil {
		request.Set(field, protoreflect.ValueOf(id))
		body = fmt.Sprintf(`{"game_id": %q}`, id)
	}
	path := fmt.Sprintf("/%s/%s", method.Parent().FullName(), name)
	if name == "WatchMessages" { // which has nothing to say of a game at rest
		request.Clear(method.Input().Fields().ByName("game_id"))
		body = "{}"
	}
	got := s.firstAnswer(token, path, request)
	passed := !strings.HasPrefix(got, "Unauthenticated") && !strings.HasPrefix(got, "PermissionDenied")
	switch {
	case method.IsStreamingClient(): // which HTTP does not carry
	case method.IsStreamingServer():
		if end := s.firstOfStream(token, path, body); passed == (end == "unauthenticated" || end == "permission_denied") {
			s.t.Errorf("%s gives %s in gRPC, and %q in Connect", name, got, end)
		}
	default:
		response := s.postAs(token, path, "application/json", body)
		if _ = response.Body.Close(); passes(response.StatusCode) != passed {
			s.t.Errorf("%s gives %s in gRPC, and %s in JSON", name, got, response.Status)
		}
	}
	return passed
}

func (s *server) postAs(token, path, contentType, body string) *http.Response {
	post := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+path, strings.NewReader(body)))(s.t)
	post.Header = http.Header{"Content-Type": {contentType}, "Authorization": {"Bearer " + token}}
	return must(http.DefaultClient.Do(post))(s.t)
}

// firstOfStream opens a Connect stream. If an error is the first thing on it, it gives that error's code.
func (s *server) firstOfStream(token, path, body string) string {
	response := s.postAs(token, path, "application/connect+json", string([]byte{0, 0, 0, 0, byte(len(body))})+body)
	defer response.Body.Close() //nolint:errcheck // only read from
	var first struct{ Error struct{ Code string } }
	must(io.CopyN(io.Discard, response.Body, 5))(s.t) // the message's prefix
	if err := json.NewDecoder(response.Body).Decode(&first); err != nil {
		s.t.Fatal(err)
	}
	return first.Error.Code
}
