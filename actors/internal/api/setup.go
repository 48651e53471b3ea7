package api

import (
	"strings"
	"time"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxSpan = 30 * 24 * time.Hour

// CheckSetup checks what a new game is told besides its position, its time control, its names and its tags.
func CheckSetup(request *boarddv1.CreateGameRequest) error {
	switch timeout := request.FirstMoveTimeout; {
	case strings.HasPrefix(request.GameId, ImportPrefix):
		return BadField("game_id", "may not begin with %q, which is kept for imported games", ImportPrefix)
	case request.Lab && (request.Seated || request.TimeControl != nil || timeout != nil):
		return BadField("lab", "has no sides, and so no seats or clocks")
	case timeout == nil && request.ForfeitNoShow:
		return BadField("forfeit_no_show", "needs a first_move_timeout")
	case timeout != nil:
		return CheckSpan("first_move_timeout", "a time", timeout.AsDuration())
	default:
		return nil
	}
}

// CheckSpan refuses a time that is under a second or over 30 days. The refusal calls the time by the words in what.
func CheckSpan(field, what string, span time.Duration) error {
	if span < time.Second || span > maxSpan {
		return BadField(field, "needs %s from 1 second to 30 days, not %v", what, span)
	}
	return nil
}
