package state

import (
	"bytes"
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Source is how an imported game stands to its file. It follows from the
// game's entries, with no replay of the moves. The zero Source is before the first.
type Source struct {
	Score           string // the latest file's, in PGN
	Behind          bool   // the game has yet to reach a score: its import or an update was interrupted
	ChangedOnServer bool   // something has been played or decided on the server, so no file may change the game

	view         *boarddv1.Game
	digest       []byte   // that of Score, once a later file has revised it
	arbiterEdits []string // the names of the tags that the arbiter has edited
	cost         int      // of all updates, in bytes
}

// After returns the source as of the next entry.
func (s Source) After(entry *journalv1.Entry) *Source {
	event, previous := entry.GetEvent(), s.view
	s.view = event.GetGame()
	switch {
	case previous == nil:
		s.Score, s.Behind = entry.Score, true
	case entry.Revision != nil:
		s.revise(entry)
	case event.GetKind() == boarddv1.EventKind_EVENT_KIND_IMPORTED:
		s.Behind = false
	case event.GetKind() == boarddv1.EventKind_EVENT_KIND_EDITED:
		s.arbiterEdits = slices.Concat(s.arbiterEdits, tags.NewlyEdited(previous, s.view))
		slices.Sort(s.arbiterEdits)
		s.arbiterEdits = slices.Compact(s.arbiterEdits)
	case !slices.Contains(decideNothing, event.GetKind()):
		s.ChangedOnServer = true
	}
	return &s
}

// decideNothing is the changes after which a game's moves and result are still its file's.
var decideNothing = []boarddv1.EventKind{
	boarddv1.EventKind_EVENT_KIND_LOCKED, boarddv1.EventKind_EVENT_KIND_UNLOCKED,
	boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED, boarddv1.EventKind_EVENT_KIND_DRAW_DECLINED,
	boarddv1.EventKind_EVENT_KIND_TAKEBACK_OFFERED, boarddv1.EventKind_EVENT_KIND_TAKEBACK_DECLINED,
}

func (s *Source) revise(entry *journalv1.Entry) {
	s.cost += proto.Size(entry)
	s.Behind = !EndsUpdate(entry)
	if !s.Behind {
		s.Score, s.digest = joinPassages(s.Score, entry.Revision.Passages), entry.Revision.Digest
		// Each replay builds the whole score again, however little of it was stored.
		s.cost += len(s.Score) / 16
	}
}

// EndsUpdate reports whether an entry is the last step of an update, which has the file's score.
func EndsUpdate(entry *journalv1.Entry) bool { return len(entry.GetRevision().GetDigest()) > 0 }

// check sees that the stored passages have led to the score from which they were made.
func (s *Source) check() error {
	if s == nil || s.digest == nil {
		return nil
	}
	if digest := api.DigestOf([]byte(s.Score)); !bytes.Equal(digest[:], s.digest) {
		return errors.New("the updates do not lead to the imported score")
	}
	return nil
}

// score returns the PGN of the latest file that the game was imported from, or "".
func (g *Game) score() string {
	if g.source == nil {
		return ""
	}
	return g.source.Score
}

// isAsRevised reports whether a later file has brought the game up to date, and its score is still the game's export.
func (g *Game) isAsRevised() bool {
	s := g.source
	return s != nil && s.digest != nil && !s.Behind && !s.ChangedOnServer && len(s.arbiterEdits) == 0 && hasResult(s.Score, g.View().Result)
}
