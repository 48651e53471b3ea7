package state

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// The arbiter's changes. None concerns a square.

const maxAdjusted = 365 * 24 * time.Hour

func (g *Game) correctResult(call *api.Call, text string) (Change, error) {
	result, err := pgn.ParseResult(text)
	if err != nil {
		return Change{}, api.BadField("result", "%v", err)
	}
	if _, over := g.ending(); !over {
		return Change{}, api.NotNow("NOT_FINISHED", "only a finished game has a result to correct; adjudicate or abort one in play")
	}
	how := board.Adjudication
	if result == "*" {
		how = board.Aborted
	}
	g.end(ending{status: api.StatusOf(how), result: result, termination: pgn.Termination(how), left: g.leftAt(call.Arrived)})
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_RESULT_CORRECTED}, nil
}

func (g *Game) adjustClock(call *api.Call, request *boarddv1.AdjustClockRequest) (Change, error) {
	side, err := api.ParseColor(request.Color)
	if err != nil {
		return Change{}, err
	}
	if err := g.checkClocks(g.clocks.Control() != nil); err != nil {
		return Change{}, err
	}
	shown := g.leftAt(call.Arrived)[side]
	field, wanted := "set", request.GetSet().AsDuration()
	if add := request.GetAdd(); add != nil {
		field, wanted = "add", shown+min(add.AsDuration(), clocks.Max)
	}
	switch {
	case request.GetAdd() == nil && request.GetSet() == nil:
		return Change{}, api.BadField("add", "or set must be given")
	case wanted <= 0:
		return Change{}, api.Invalid("INVALID_FIELD", "%s would be left with no time, and must keep some: the clock shows %s",
			api.SideName(request.Color), clockText(shown)).With("field", field)
	case wanted > maxAdjusted:
		return Change{}, api.Invalid("INVALID_FIELD", "%s would be left with more than 365 days, which is the most that a clock holds",
			api.SideName(request.Color)).With("field", field)
	}
	g.clocks.Add(side, wanted-shown)
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_CLOCK_ADJUSTED}, nil
}

// clockText writes a time as a chess clock shows it: "9:54", or "1:30:00".
func clockText(left time.Duration) string {
	hours, minutes, seconds := int(left/time.Hour), int(left/time.Minute%60), int(left/time.Second%60)
	if hours == 0 {
		return fmt.Sprintf("%d:%02d", minutes, seconds)
	}
	return fmt.Sprintf("%d:%02d:%02d", hours, minutes, seconds)
}

func (g *Game) checkClocks(has bool) error {
	_, err := g.unfinished()
	if err == nil && !has {
		return api.NotNow("NO_CLOCKS", "the game has no clocks")
	}
	return err
}

// hold sets one of the two reasons for which time stands still. The turn goes on from where it was.
func (g *Game) hold(call *api.Call, reason *bool, on bool) {
	before := g.turn()
	*reason = on
	g.clocks.Hold(before, g.held(), call.Arrived)
}

func (g *Game) stopClocks(call *api.Call, stop bool) (Change, error) {
	if err := g.checkClocks(g.Timed()); err != nil {
		return Change{}, err
	}
	g.hold(call, &g.stopped, stop)
	if stop {
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_CLOCKS_STOPPED}, nil
	}
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_CLOCKS_RESTARTED}, nil
}

// Lock locks or unlocks the game.
func (g *Game) Lock(call *api.Call, lock bool) Change {
	g.hold(call, &g.locked, lock)
	if lock {
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_LOCKED}
	}
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_UNLOCKED}
}

func (g *Game) edit(request *boarddv1.EditGameRequest) (Change, error) {
	for _, tag := range request.Tags {
		if g.clocks.Control() != nil && slices.Contains([]string{"timecontrol", "whitetimecontrol", "blacktimecontrol"}, strings.ToLower(tag.Name)) {
			return Change{}, api.BadField("tags", "%s is the server's to write, from the game's clocks", tag.Name)
		}
	}
	edits, err := tags.MergeEdits(g.View().EditedTags, request)
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_EDITED, edits: &edits}, err
}

func (g *Game) reissueSeat(side boarddv1.Color) (Change, error) {
	_, err := api.ParseColor(side)
	if err == nil && !g.View().Seated {
		err = api.NotNow("NOT_SEATED", "the game has no seats, and so no tokens")
	}
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_SEAT_REISSUED, reissued: side}, err
}

// amend makes the changes that only the view records.
func (c Change) amend(view *boarddv1.Game) {
	switch {
	case c.edits != nil:
		tags.SetEdits(view, *c.edits)
	case c.reissued == boarddv1.Color_COLOR_WHITE:
		view.WhiteReissues++
	case c.reissued == boarddv1.Color_COLOR_BLACK:
		view.BlackReissues++
	}
}
