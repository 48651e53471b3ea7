//go:build unix

package tests

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const wrongToken = "Unauthenticated TOKEN_WRONG"

func TestAnUnknownTokenIsRefusedWhereNoneIsNeeded(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--admin-token", "admin"}, {"--admin-token", "admin", "--public-watch"}} {
		s := serve(t, flags...)
		seat := must(s.CreateGame(bearing(t.Context(), "admin"), &boarddv1.CreateGameRequest{GameId: "g", Seated: true}))(t).WhiteToken
		wantStatus := func(want int, path, authorization string) {
			response := s.listen(path, "Authorization", authorization)
			if _ = response.Body.Close(); response.StatusCode != want {
				t.Errorf("%v: %s with %q gives %s", flags, path, authorization, response.Status)
			}
		}
		for authorization, want := range map[string]string{
			"": "OK", "Bearer": "OK", "bearer admin": "OK", "Bearer " + seat: "OK",
			"Bearer guess": wrongToken, "Bearer " + seat + "x": wrongToken, "admin": wrongToken, "Basic YTpi": wrongToken,
		} {
			ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", authorization)
			if got := outcome(s.GetGame(ctx, &boarddv1.GetGameRequest{GameId: "g"})); got != want {
				t.Errorf("%v: %q gets %s", flags, authorization, got)
			}
			must(healthv1.NewHealthClient(s.conn).Check(ctx, &healthv1.HealthCheckRequest{}))(t)
			wantStatus(http.StatusOK, "/healthz", authorization)
			if want == wrongToken {
				for _, path := range []string{"/metrics", "/role", "/games/g.pgn", "/games/events"} {
					wantStatus(http.StatusUnauthorized, path, authorization)
				}
			}
		}
		wantStatus(http.StatusUnauthorized, "/games/g.pgn?token=guess", "")
		s.gateway("admin").call(&boarddv1.PlayRequest{Token: "guess"}, &boarddv1.CreateGameRequest{}, wrongToken)
		response := s.postAs("guess", boarddv1.GameService_ListGames_FullMethodName, "application/json", "{}")
		contains(t, string(must(io.ReadAll(response.Body))(t)), "unauthenticated")
		_ = response.Body.Close()
	}
}

func TestDashboardOffersToForgetAStaleToken(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t, "--admin-token", "admin")
	s.create(&boarddv1.CreateGameRequest{GameId: "g"})
	p := openTab(t, s.url)
	for link, recovered := range map[string]string{"#/": ".entry", "#/game/g": "[data-link=live]", "#/live": "[data-game=g]"} {
		p.visit(link)
		p.sees(recovered, "")
		await[string](p, `sessionStorage["boardd.token"] = "stale"`)
		p.do(chromedp.Reload())
		p.sees("main", "not one of this server's")
		p.click("Forget")
		p.sees(recovered, "")
	}
}

// imports returns the id of the one game in a text.
func (s *server) imports(token, text string) string {
	s.t.Helper()
	stream := must(s.ImportGames(bearing(s.t.Context(), token), &boarddv1.ImportGamesRequest{Pgn: []byte(text)}))(s.t)
	return must(stream.Recv())(s.t).Game.Id
}

func TestOnlyTheAdminChangesAFinishedImport(t *testing.T) {
	t.Parallel()
	s := serve(t, "--admin-token", "admin")
	finished, unfinished := s.imports("", "1. e4 e5 1-0"), s.imports("", "1. d4 d5 *")
	overAtItsStart := s.imports("", `[FEN "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"] 1/2-1/2`)
	s.says(
		[2]string{"undo " + finished, "needs the admin token"}, [2]string{"show " + overAtItsStart, "version 2"},
		[2]string{"move " + unfinished + " c4", "after c4"}, [2]string{"resign " + unfinished, "White wins"},
		[2]string{"undo " + unfinished, "needs the admin token"}, [2]string{"undo " + finished + " --token admin", "Black to move"},
	)
}

func TestTheRuleOnFinishedImportsHoldsOnEveryNode(t *testing.T) {
	testkit.OnlyLong(t, "it starts a cluster of its own")
	t.Parallel()
	// The nodes differ in their tokens only so that one cluster shows both cases: the node that is called decides.
	c := startCluster(t, 1, "--token", "player", "--admin-token", "admin")
	c.flags = []string{"--lease", longLease, "--token", "player"}
	c.add()
	withAdmin, without := c.nodes[0], c.nodes[1]
	player := bearing(t.Context(), "player")
	eventually(t, "both nodes serve", func() bool { return len(withAdmin.list().GetNodes()) == 2 })
	for round, hosts := 0, map[string]bool{}; len(hosts) < 2; round++ {
		id := withAdmin.imports("player", `[Round "`+strings.Repeat("1", round)+`"] 1. e4 e5 1-0`)
		hosts[withAdmin.listed(id).Hosts[id]] = true
		if got := outcome(insist(player, withAdmin.Undo, &boarddv1.UndoRequest{GameId: id})); got != "PermissionDenied ADMIN_ONLY" {
			t.Fatalf("where there is an admin token, a player's undo gets %s", got)
		}
		must(insist(player, without.Undo, &boarddv1.UndoRequest{GameId: id, RequestId: "undo"}))(t)
	}
}
