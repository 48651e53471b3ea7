//go:build unix

package tests

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// scoreboard is a spectator's page: all that it knows comes from one feed.
type scoreboard struct {
	mu    sync.Mutex
	games map[string]*boarddv1.Game
	kinds map[boarddv1.EventKind]int
}

// follow goes from node to node, each time from its cursor.
func (b *scoreboard) follow(ctx context.Context, c *cluster, request *boarddv1.WatchGamesRequest, begun func()) {
	for i, ticks := 0, time.Tick(pace); ctx.Err() == nil; i++ {
		stream, err := c.nodes[i%len(c.nodes)].WatchGames(ctx, request)
		for err == nil {
			var e *boarddv1.WatchGamesResponse
			if e, err = stream.Recv(); err != nil {
				break
			}
			begun()
			b.mu.Lock()
			if request.Cursor = e.Cursor; e.Game != nil {
				want := b.games[e.Game.Id].GetVersion() + 1
				// If the clocks have stood still, a game comes again as it is.
				if e.Game.Version != want && (e.Kind != boarddv1.EventKind_EVENT_KIND_PRESENT || e.Game.Version < want-1) {
					c.t.Errorf("%s: the feed gives version %d, not %d", e.Game.Id, e.Game.Version, want)
				}
				b.games[e.Game.Id] = e.Game
			}
			b.kinds[e.Kind]++
			b.mu.Unlock()
		}
		if <-ticks; ctx.Err() == nil && status.Code(err) != codes.Unavailable {
			c.t.Errorf("the feed ends with %v", err)
		}
	}
}

func (b *scoreboard) results() map[string]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	results := map[string]string{}
	for id, game := range b.games {
		results[id] = game.Result
	}
	return results
}

// anywhere makes a call on one node after another, until its outcome is known.
func anywhere[R any](c *cluster, first int, call func(*grpc.ClientConn) (R, error)) (response R, err error) {
	for i, ticks := first, time.Tick(pace); ; i++ {
		if response, err = call(c.nodes[i%len(c.nodes)].conn); status.Code(err) != codes.Unavailable {
			return response, err
		}
		<-ticks
	}
}

func TestAClubEvening(t *testing.T) {
	testkit.OnlyLong(t, "waits for a lease and a player's time to run out")
	t.Parallel()
	c := startCluster(t, 3, "--token", "site", "--admin-token", "admin", "--watch-token", "fan", "--lease", "6s")
	admin, arbiter, club := bearing(t.Context(), "admin"), boarddv1.NewAdminServiceClient(c.nodes[1].conn), []*boarddv1.Tag{{Name: "Event", Value: "Club"}}
	page := &scoreboard{games: map[string]*boarddv1.Game{}, kinds: map[boarddv1.EventKind]int{}}
	watching, stop := context.WithCancel(bearing(t.Context(), "fan"))
	var spectator, players sync.WaitGroup
	defer spectator.Wait()
	defer stop()
	begun := make(chan struct{})
	spectator.Go(func() {
		page.follow(watching, c, &boarddv1.WatchGamesRequest{Tags: club}, sync.OnceFunc(func() { close(begun) }))
	})
	<-begun

	scripts := []struct{ moves, result string }{
		{"e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7", "1-0"}, {"f3 e5 Nc3 Nc6 Nb1 Nb8 g4 Qh4", "0-1"}, {"Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 =Ng8", "1/2-1/2"},
	}
	var ids []string
	var tokens [][2]string
	want := map[string]string{}
	for board := range 20 {
		request := &boarddv1.CreateGameRequest{
			GameId: c.nodes[board%3].hosted(fmt.Sprint("board", board, "-")), RequestId: rand.Text(), Seated: true, Tags: club,
			TimeControl: &boarddv1.TimeControl{Notation: "40/5400+30:1800+30"}, FirstMoveTimeout: durationpb.New(time.Hour), ForfeitNoShow: true,
		}
		if want[request.GameId] = scripts[board%3].result; board == 0 { // on the node that dies
			request.FirstMoveTimeout, want[request.GameId] = durationpb.New(2*time.Second), "0-1"
		}
		created := must(insist(bearing(t.Context(), "site"), c.nodes[(board+1)%3].CreateGame, request))(t)
		ids, tokens = append(ids, request.GameId), append(tokens, [2]string{created.WhiteToken, created.BlackToken})
	}
	must(c.nodes[0].CreateGame(admin, &boarddv1.CreateGameRequest{GameId: "casual"}))(t)
	play := func(from, to int) {
		for board := 1; board < len(ids); board++ {
			players.Go(func() {
				moves := strings.Fields(scripts[board%3].moves)
				for ply := from; ply < min(to, len(moves)); ply++ {
					seat, id := bearing(t.Context(), tokens[board][ply%2]), rand.Text()
					_, err := anywhere(c, board+ply, func(conn *grpc.ClientConn) (any, error) {
						if move, claims := strings.CutPrefix(moves[ply], "="); claims {
							return boarddv1.NewGameServiceClient(conn).ClaimDraw(seat, &boarddv1.ClaimDrawRequest{GameId: ids[board], Move: move, RequestId: id})
						}
						return boarddv1.NewGameServiceClient(conn).MakeMove(seat, &boarddv1.MakeMoveRequest{GameId: ids[board], Move: moves[ply], RequestId: id})
					})
					if err != nil {
						t.Errorf("%s, %s: %v", ids[board], moves[ply], err)
					}
				}
			})
		}
	}
	play(0, 2)
	players.Wait()

	// Board 3 has lost a phone, and board 6 was disturbed.
	lost := bearing(t.Context(), tokens[3][0])
	watch := must(c.nodes[2].WatchGame(lost, &boarddv1.WatchGameRequest{GameId: ids[3]}))(t)
	must(watch.Recv())(t)
	tokens[3][0] = must(insist(admin, arbiter.ReissueSeat, &boarddv1.ReissueSeatRequest{GameId: ids[3], Color: boarddv1.Color_COLOR_WHITE, RequestId: "seat"}))(t).Token
	if got := outcome(watch.Recv()); got != "Unauthenticated TOKEN_REPLACED" {
		t.Errorf("the old token's watch gets %s", got)
	}
	must(insist(admin, arbiter.AdjustClock, &boarddv1.AdjustClockRequest{
		GameId: ids[6], Color: boarddv1.Color_COLOR_BLACK, RequestId: "time", Adjustment: &boarddv1.AdjustClockRequest_Add{Add: durationpb.New(time.Hour)},
	}))(t)

	play(2, 99)
	c.nodes[0].kill() // with a third of the games, and the spectator
	players.Wait()
	if got := outcome(insist(lost, c.nodes[1].GetGame, &boarddv1.GetGameRequest{GameId: ids[3]})); got != "Unauthenticated TOKEN_REPLACED" {
		t.Errorf("after the failover the old token gets %s", got)
	}
	c.nodes[1].awaitLog("has replaced this token", 1)
	want[ids[9]] = "0-1"
	must(insist(admin, arbiter.CorrectResult, &boarddv1.CorrectResultRequest{GameId: ids[9], Result: "0-1", RequestId: "result"}))(t)

	eventually(t, "the feed has every result", func() bool { return maps.Equal(page.results(), want) || t.Failed() })
	page.mu.Lock()
	defer page.mu.Unlock()
	if left := page.games[ids[6]].Clocks.Black.AsDuration(); left < 2*time.Hour+25*time.Minute {
		t.Errorf("with an hour added, Black has %v", left)
	}
	if page.kinds[boarddv1.EventKind_EVENT_KIND_FORFEITED] != 1 || page.kinds[boarddv1.EventKind_EVENT_KIND_RESET] != 0 {
		t.Errorf("the feed had %v", page.kinds)
	}
}
