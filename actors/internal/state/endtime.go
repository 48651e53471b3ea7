package state

import (
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// endTime returns when a game ended, given its previous version and the time of the change between them.
// A game that came from its file already finished has no such time, unless it was played today.
func endTime(previous, next *boarddv1.Game, now *timestamppb.Timestamp) *timestamppb.Timestamp {
	switch {
	case next.Status == boarddv1.Status_STATUS_ONGOING:
		return nil
	case previous.Status != boarddv1.Status_STATUS_ONGOING:
		return previous.EndTime
	case api.AsImported(next) && !isToday(next.Date, now.AsTime()):
		return nil
	default:
		// The time is copied, or every later version would keep this entry in memory.
		return timestamppb.New(now.AsTime())
	}
}

// isToday reports whether a PGN date is the present day in some time zone, since a file does not name its zone.
func isToday(date string, now time.Time) bool {
	const farthestEast, farthestWest = 14 * time.Hour, -12 * time.Hour
	midnight, err := time.Parse("2006.1.2", strings.NewReplacer("-", ".", "/", ".").Replace(date))
	if err != nil {
		return false
	}
	return !now.Add(farthestEast).Before(midnight) && now.Add(farthestWest).Before(midnight.AddDate(0, 0, 1))
}
