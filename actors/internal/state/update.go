package state

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board"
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
func (g *Game) PlanUpdate(update *actorv1.PlayScore, maxVersion uint64) (kept uint32, err error) {
	plies, same := g.plies(), 0
	for same < min(len(plies), len(update.Moves)) && plies[same].UCI == update.Moves[same] {
		same++
	}
	if err := g.checkFollows(update, same == len(plies) && same == len(update.Moves)); err != nil {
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
	if _, _, err := g.fileEdits(update.RevisedScore); err != nil {
		return 0, err
	}
	return uint32(same), g.checkRoom(changes, update.Result != "*", maxVersion)
}

// checkFollows refuses an update of a game that no longer follows its file, or has reached this one.
func (g *Game) checkFollows(update *actorv1.PlayScore, sameMoves bool) error {
	source, view := g.source, g.View()
	// A file may show a mate before it gives the result. It can then add that result, and no other.
	overOnBoard := !source.Behind && view.Status != boarddv1.Status_STATUS_ONGOING
	confirms := sameMoves && (update.Result == "*" || update.Result == view.Result)
	switch {
	case source.ChangedOnServer, !hasResult(source.Score, "*"), overOnBoard && !confirms:
		return api.VersionMismatch("the game %q has ended or been played on while its file was imported", view.Id)
	case !source.Behind && source.Score == update.RevisedScore:
		return api.VersionMismatch("the game %q is up to date already", view.Id)
	default:
		return nil
	}
}

// checkRoom refuses an update before its first change, so that a limit leaves no
// game half-way. The file that ends a game is let in further, as other endings are.
func (g *Game) checkRoom(changes int, ends bool, maxVersion uint64) error {
	room := maxUpdateBytes
	if ends {
		room *= 2
	}
	switch {
	case !ends && g.View().Version+uint64(changes) > maxVersion:
		return api.Exhausted(api.TooManyChanges, "a game takes at most %d changes, so %s is brought up to date only once it has a result", maxVersion, g.View().Id)
	case g.source.cost+changes*proto.Size(g.View()) > room:
		return api.Exhausted(api.TooManyChanges, "the updates of %s would pass their limit of %d MiB", g.View().Id, room>>20)
	default:
		return nil
	}
}

// fileEdits returns the game's edits once it has a score's tags, and the score's Termination.
// A journal reads a game's tags from its first entry, so later ones are kept as the arbiter's are.
func (g *Game) fileEdits(score string) (edits []*boarddv1.Tag, termination string, err error) {
	first, err := readTags(g.first.Score)
	if err != nil {
		return nil, "", err
	}
	latest, err := readTags(score)
	if err != nil {
		return nil, "", err
	}
	edits, err = tags.FollowFile(g.View().EditedTags, first, latest, g.source.arbiterEdits)
	return edits, tags.Short(latest, "Termination"), err
}

func readTags(score string) ([]*boarddv1.Tag, error) {
	record, err := pgn.NewReader(strings.NewReader(score)).Next()
	if err != nil {
		return nil, api.BadField("pgn", "%v", err)
	}
	return tags.FromFile(record), nil
}

// hasResult relies on the writer having made the score, so that the tag has this form, and no other line does.
func hasResult(score, result string) bool {
	return strings.Contains(score, "\n[Result \""+result+"\"]\n")
}

// UndoTo takes back the plies that a file has corrected.
func (g *Game) UndoTo(ply uint32) (Change, error) { return g.undo(g.Ply() - ply) }

// EndUpdate gives the game a file's score, tags and result, once it has the file's moves.
func (g *Game) EndUpdate(update *actorv1.PlayScore) (Change, *journalv1.Revision, error) {
	edits, termination, err := g.fileEdits(update.RevisedScore)
	if err != nil {
		return Change{}, nil, err
	}
	change := Change{Kind: boarddv1.EventKind_EVENT_KIND_EDITED, edits: &edits}
	_, wasOver := g.ending()
	g.recordResult(update.Result, termination)
	if g.ended && !wasOver {
		change.Kind = boarddv1.EventKind_EVENT_KIND_ADJUDICATED
	}
	digest := api.DigestOf([]byte(update.RevisedScore))
	return change, &journalv1.Revision{Passages: passagesOf(g.score(), update.RevisedScore), Digest: digest[:]}, nil
}

// RecordResult follows an imported game's last move with its result, as PGN writes it.
func (g *Game) RecordResult(result string) {
	g.recordResult(result, tags.Short(g.first.Tags, "Termination"))
}

func (g *Game) recordResult(result, termination string) {
	record := pgn.Game{Start: g.Chess().Position(), Result: result, Tags: pgn.Tags{{Name: "Termination", Value: termination}}}
	outcome := record.Outcome()
	if outcome.Overruled != 0 {
		termination = cmp.Or(termination, pgn.Termination(board.Adjudication))
	}
	g.PlayOn(false)
	if outcome.Ending != 0 {
		g.end(ending{status: api.StatusOf(outcome.Ending), result: outcome.Result, termination: termination})
	}
}
