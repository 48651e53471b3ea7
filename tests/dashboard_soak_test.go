package tests

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var soakFor = flag.Duration("dashboard-soak", 0, "how long TestDashboardSoak plays at full speed")

// playFlatOut makes random moves as fast as the server takes them, and returns how many.
func (s *server) playFlatOut(ctx context.Context, id string) (moves int) {
	for ctx.Err() == nil {
		legal, _ := s.ListLegalMoves(ctx, &boarddv1.ListLegalMovesRequest{GameId: id})
		if len(legal.GetMoves()) == 0 {
			continue // time is up
		}
		played, err := s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: id, Move: legal.Moves[rand.IntN(len(legal.Moves))].Uci})
		if err == nil && (played.Game.Status != boarddv1.Status_STATUS_ONGOING || played.Game.Ply >= 200) {
			_, err = s.Undo(ctx, &boarddv1.UndoRequest{GameId: id, Plies: played.Game.Ply})
		}
		if deadline, _ := ctx.Deadline(); err != nil && time.Now().Before(deadline) {
			s.t.Error(err)
			break
		}
		moves++
	}
	return moves
}

func TestDashboardSoak(t *testing.T) {
	if *soakFor == 0 {
		t.Skip("a measurement: run it with -dashboard-soak 5m")
	}
	s := serve(t)
	p, id := s.openGame("")
	p.fill("Speed", "Fast")
	const rounds = 10
	var heapMB []float64
	for range rounds {
		// A game takes only 100,000 changes. The page stays open while it is replaced.
		if must(s.GetGame(t.Context(), &boarddv1.GetGameRequest{GameId: id}))(t).Game.Version > 60_000 {
			must(s.DeleteGame(t.Context(), &boarddv1.DeleteGameRequest{GameId: id}))(t)
			p.sees("h1", "cannot be shown")
			s.create(&boarddv1.CreateGameRequest{GameId: id})
			p.sees("[data-link=live]", "")
		}
		ctx, cancel := context.WithTimeout(t.Context(), *soakFor/rounds)
		moves := make(chan int, 1)
		go func() { moves <- s.playFlatOut(ctx, id) }()
		// A click is answered once the view that it asks for is there.
		var clicks []time.Duration
		for views := []string{"Log", "Traffic", "Mirror", "Sequence"}; ctx.Err() == nil; {
			view := views[len(clicks)%len(views)]
			x, y := p.spot(view)
			began := time.Now()
			p.do(chromedp.MouseClickXY(x, y))
			p.sees(".tabs [aria-current]", view)
			clicks = append(clicks, time.Since(began))
			p.do(chromedp.Sleep(500 * time.Millisecond)) // the pace of a viewer, not a wait for anything
		}
		cancel()
		played := <-moves
		must(chromedp.Call(p.ctx, heapprofiler.CollectGarbage, cdp.Empty{}))(t)
		heapMB = append(heapMB, must(chromedp.Call(p.ctx, runtime.GetHeapUsage, cdp.Empty{}))(t).UsedSize/1e6)
		slices.Sort(clicks)
		median, slowest := clicks[len(clicks)/2], clicks[len(clicks)-1]
		t.Logf("%d moves, heap %.1f MB, %.0f elements, a click takes %v and at worst %v", played, heapMB[len(heapMB)-1],
			await[float64](p, `document.querySelectorAll("*").length`), median.Round(time.Millisecond), slowest.Round(time.Millisecond))
		if median > 500*time.Millisecond {
			t.Error("the page is sluggish")
		}
	}
	if early, late := slices.Max(heapMB[:rounds/2]), slices.Min(heapMB[rounds-2:]); late > 1.25*early {
		t.Errorf("the heap grew from %.1f to %.1f MB", early, late)
	}
}
