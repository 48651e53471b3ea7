package state

import (
	"cmp"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file has the changes that a file makes to an imported game. Package imports says which it may make.

// PlanUpdate returns how many of the game's plies an update keeps, or why there can be none.
func (g *Game) PlanUpdate(update *actorv1.PlayScore, maxVersion uint64) (kept uint32, err error) {
	return g.source.PlanUpdate(g.Core, update, maxVersion)
}

// UndoTo takes back the plies that a file has corrected.
func (g *Game) UndoTo(ply uint32) (Change, error) { return g.undo(g.Core.Ply() - ply) }

// EndUpdate gives the game a file's score, tags and result, once it has the file's moves.
func (g *Game) EndUpdate(update *actorv1.PlayScore) (Change, *journalv1.Revision, error) {
	edits, termination, err := g.source.FileEdits(update.RevisedScore)
	if err != nil {
		return Change{}, nil, err
	}
	change := Change{Kind: boarddv1.EventKind_EVENT_KIND_EDITED, edits: &edits}
	_, wasOver := g.ending()
	g.recordResult(update.Result, termination)
	if g.ended && !wasOver {
		change.Kind = boarddv1.EventKind_EVENT_KIND_ADJUDICATED
	}
	return change, g.source.Revision(update.RevisedScore), nil
}

// RecordResult follows an imported game's last move with its result, as PGN writes it.
func (g *Game) RecordResult(result string) {
	g.recordResult(result, tags.Short(g.first.Tags, "Termination"))
}

func (g *Game) recordResult(result, termination string) {
	record := pgn.Game{Start: g.Core.Chess().Position(), Result: result, Tags: pgn.Tags{{Name: "Termination", Value: termination}}}
	outcome := record.Outcome()
	if outcome.Overruled != 0 {
		termination = cmp.Or(termination, pgn.Termination(board.Adjudication))
	}
	g.PlayOn(false)
	if outcome.Ending != 0 {
		g.end(ending{status: api.StatusOf(outcome.Ending), result: outcome.Result, termination: termination})
	}
}
