// Package imports knows how an imported game stands to its file: which score it
// has reached, and whether a later file may bring it up to date. All of that
// follows from the game's entries, with no replay of the moves.
//
// A score is the text of one game in a PGN file.
package imports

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

// Source is how an imported game stands to its file. The zero Source is
// before the game's first entry, and a game that was not imported has a nil one.
type Source struct {
	// Behind says that the game has yet to reach a score, because its import or an update was interrupted.
	Behind bool
	// ChangedOnServer says that something has been played or decided on the server, so no file may change the game.
	ChangedOnServer bool

	firstScore, score string         // These are the PGN of the first file and of the latest.
	view              *boarddv1.Game // This is the game as of the latest entry.
	digest            []byte         // This is the digest of score, once a later file has revised it.
	arbiterEdits      []string       // The arbiter has edited the tags with these names.
	cost              int            // All updates together have stored about this many bytes.
}

// After returns the source as of the next entry.
func (s Source) After(entry *journalv1.Entry) *Source {
	event, previous := entry.GetEvent(), s.view
	s.view = event.GetGame()
	switch {
	case previous == nil:
		s.firstScore = entry.Score
		s.score = entry.Score
		s.Behind = true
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

// decideNothing lists the changes after which a game's moves and result are still its file's.
var decideNothing = []boarddv1.EventKind{
	boarddv1.EventKind_EVENT_KIND_LOCKED, boarddv1.EventKind_EVENT_KIND_UNLOCKED,
	boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED, boarddv1.EventKind_EVENT_KIND_DRAW_DECLINED,
	boarddv1.EventKind_EVENT_KIND_TAKEBACK_OFFERED, boarddv1.EventKind_EVENT_KIND_TAKEBACK_DECLINED,
}

func (s *Source) revise(entry *journalv1.Entry) {
	s.cost += proto.Size(entry)
	s.Behind = !EndsUpdate(entry)
	if !s.Behind {
		s.score = joinPassages(s.score, entry.Revision.Passages)
		s.digest = entry.Revision.Digest
		// Each replay builds the whole score again, however little of it was stored.
		s.cost += len(s.score) / 16
	}
}

// EndsUpdate reports whether an entry is the last step of an update, which has the file's score.
func EndsUpdate(entry *journalv1.Entry) bool { return len(entry.GetRevision().GetDigest()) > 0 }

// Check sees that the stored passages have led to the score from which they were made.
func (s *Source) Check() error {
	if s == nil || s.digest == nil {
		return nil
	}
	digest := api.DigestOf([]byte(s.score))
	if !bytes.Equal(digest[:], s.digest) {
		return errors.New("the updates do not lead to the imported score")
	}
	return nil
}

// Score returns the PGN of the latest file, or "" if there is none.
func (s *Source) Score() string {
	if s == nil {
		return ""
	}
	return s.score
}

// IsAsRevised reports whether a later file has brought the game up to date, and its score is still the game's export.
func (s *Source) IsAsRevised() bool {
	return s != nil && s.digest != nil && !s.Behind && !s.ChangedOnServer && len(s.arbiterEdits) == 0 && hasResult(s.score, s.view.Result)
}

// StoredScore returns an imported game's PGN as it was stored, if that is still
// its export, given its first and last entries. It needs no replay.
func StoredScore(first, last *journalv1.Entry) (_ string, current bool) {
	game := last.GetEvent().GetGame()
	return first.Score, last.GetEvent().GetKind() == boarddv1.EventKind_EVENT_KIND_IMPORTED &&
		last.Revision == nil && hasResult(first.Score, game.GetResult()) &&
		(game.GetTermination() == "" || tags.Short(first.Tags, "Termination") != "")
}
