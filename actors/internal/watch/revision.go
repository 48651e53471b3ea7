package watch

import (
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// revision names one change of a game. As text it is the cursor of a watch of that game.
//
// After a restore, or once an id is used again, a version can stand for another
// change than the one that a client has heard of. The change's time tells them apart.
type revision struct {
	version uint64
	nanos   int64 // in Unix time; 0 if a client gave the version alone
}

func revisionOf(event *boarddv1.GameEvent) revision {
	return revision{event.Game.Version, event.Time.AsTime().UnixNano()}
}

// admits reports whether the revision that a client names can be the stored one.
func (r revision) admits(stored revision) bool {
	return r == stored || r == revision{version: stored.version}
}

func (r revision) String() string {
	text := strconv.AppendUint(make([]byte, 0, 32), r.version, 10)
	if r.nanos != 0 {
		text = strconv.AppendInt(append(text, '-'), r.nanos, 36)
	}
	return string(text)
}

func requestedRevision(request *boarddv1.WatchGameRequest) (r revision, err error) {
	if request.Cursor == "" {
		return revision{version: request.GetAfterVersion()}, nil
	}
	version, nanos, _ := strings.Cut(request.Cursor, "-")
	r.version, _ = strconv.ParseUint(version, 10, 64)
	r.nanos, _ = strconv.ParseInt(nanos, 36, 64)
	if r.String() != request.Cursor {
		return r, api.BadField("cursor", "is not one that WatchGame gave")
	}
	return r, nil
}
