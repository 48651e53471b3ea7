package imports

import (
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board/pgn"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// An update brings an unfinished import up to date with a later file. It is
// ordinary changes: an undo if the file has corrected itself, each new move,
// and at last one with the file's score, tags and result.

// maxUpdateBytes bounds what the updates of one game store.
const maxUpdateBytes = 16 << 20

// PlanUpdate returns how many of the game's plies an update keeps, or why there can be none.
func (s *Source) PlanUpdate(g *game.Game, update *actorv1.PlayScore, maxVersion uint64) (kept uint32, err error) {
	plies := g.Plies()
	same := 0
	for same < min(len(plies), len(update.Moves)) && plies[same].UCI == update.Moves[same] {
		same++
	}
	err = s.checkFollows(update, same == len(plies) && same == len(update.Moves))
	if err != nil {
		return 0, err
	}
	// A node of format 2 cannot replay a null move directly after an undo, so the move before it is made again.
	undoes := same < len(plies) || g.Undone() > 0
	for undoes && same > 0 && same < len(update.Moves) && update.Moves[same] == game.NullMove {
		same--
	}
	changes := len(update.Moves) - same + 1
	if same < len(plies) {
		changes++
	}
	_, _, err = s.FileEdits(update.RevisedScore)
	if err != nil {
		return 0, err
	}
	return uint32(same), s.checkRoom(changes, update.Result != "*", maxVersion)
}

// checkFollows refuses an update of a game that no longer follows its file, or has reached this one.
func (s *Source) checkFollows(update *actorv1.PlayScore, sameMoves bool) error {
	view := s.view
	// A file may show a mate before it gives the result. It can then add that result, and no other.
	overOnBoard := !s.Behind && view.Status != boarddv1.Status_STATUS_ONGOING
	confirms := sameMoves && (update.Result == "*" || update.Result == view.Result)
	switch {
	case s.ChangedOnServer, !hasResult(s.score, "*"), overOnBoard && !confirms:
		return api.VersionMismatch("the game %q has ended or been played on while its file was imported", view.Id)
	case !s.Behind && s.score == update.RevisedScore:
		return api.VersionMismatch("the game %q is up to date already", view.Id)
	default:
		return nil
	}
}

// checkRoom refuses an update before its first change, so that a limit leaves no
// game half-way. The file that ends a game is let in further, as other endings are.
func (s *Source) checkRoom(changes int, ends bool, maxVersion uint64) error {
	room := maxUpdateBytes
	if ends {
		room *= 2
	}
	switch {
	case !ends && s.view.Version+uint64(changes) > maxVersion:
		return api.Exhausted(api.TooManyChanges, "a game takes at most %d changes, so %s is brought up to date only once it has a result", maxVersion, s.view.Id)
	case s.cost+changes*proto.Size(s.view) > room:
		return api.Exhausted(api.TooManyChanges, "the updates of %s would pass their limit of %d MiB", s.view.Id, room>>20)
	default:
		return nil
	}
}

// FileEdits returns the game's edits once it has a score's tags, and the score's Termination.
// A journal reads a game's tags from its first entry, so a later file's tags are kept as edits, like the arbiter's.
func (s *Source) FileEdits(score string) (edits []*boarddv1.Tag, termination string, err error) {
	first, err := readTags(s.firstScore)
	if err != nil {
		return nil, "", err
	}
	latest, err := readTags(score)
	if err != nil {
		return nil, "", err
	}
	edits, err = tags.FollowFile(s.view.EditedTags, first, latest, s.arbiterEdits)
	return edits, tags.Short(latest, "Termination"), err
}

func readTags(score string) ([]*boarddv1.Tag, error) {
	record, err := pgn.NewReader(strings.NewReader(score)).Next()
	if err != nil {
		return nil, api.BadField("pgn", "%v", err)
	}
	return tags.FromFile(record), nil
}

// hasResult reports whether a score's Result tag has some value.
// It relies on the writer having made the score, so that the tag has this form, and no other line does.
func hasResult(score, result string) bool {
	return strings.Contains(score, "\n[Result \""+result+"\"]\n")
}

// Revision returns what an update's last entry stores of the file's score.
func (s *Source) Revision(score string) *journalv1.Revision {
	digest := api.DigestOf([]byte(score))
	return &journalv1.Revision{Passages: passagesOf(s.score, score), Digest: digest[:]}
}
