package inspect

import (
	"bytes"
	"fmt"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// evidence compares what a coordinator commits with what the squares and the
// journal were seen to do. A breach, once seen, is kept.
type evidence struct {
	call     *api.Call        // being served,
	servedAt uint64           // since this version
	from     *hosting.Publish // the game as the present attempt found it; nil between attempts
	delta    board.Quad       // what the squares have reported since
	version  uint64           // that the call's change has made

	partial, early, doubled string // the first breach of each guarantee
}

func (e *evidence) reported(changed *actorv1.Changed) {
	e.delta = e.delta.Xor(board.QuadOf(piece.Square(changed.Square), piece.Piece(changed.Before^changed.After)))
}

func (e *evidence) observe(effect any, g *host.Game) {
	switch effect := effect.(type) {
	case hosting.Serving:
		e.from, e.delta = g.Committed(), board.Quad{}
		if e.call != effect.Call && e.from != nil {
			e.call, e.servedAt, e.version = effect.Call, e.from.Game.View().Version, 0
		}
	case *hosting.Publish:
		e.published(effect, g.Stored())
	case *hosting.Reply:
		e.call, e.from = nil, nil
	}
}

// published is told of each commit. An answer is made from its commit, and comes after it.
func (e *evidence) published(now *hosting.Publish, stored uint64) {
	version, from := now.Game.View().Version, e.from
	if e.from = nil; from != nil && from.Epoch == now.Epoch { // under a new epoch it was read, and not made
		wanted := from.Game.Core.Mirror().Xor(now.Game.Core.Mirror())
		if missed := wanted.Xor(e.delta).Occupied(); missed != 0 {
			note(&e.partial, "version %d is not what the squares did on %s", version, game.ListSquares(missed))
		}
	}
	if version > stored {
		note(&e.early, "callers saw version %d while the journal had only %d", version, stored)
	}
	if e.call != nil && e.call.Fingerprint != nil && bytes.Equal(now.Game.LastEntry().Fingerprint, e.call.Fingerprint) && version > e.servedAt {
		if e.version != 0 && e.version != version {
			note(&e.doubled, "one call made versions %d and %d", e.version, version)
		}
		e.version = version
	}
}

func note(breach *string, format string, args ...any) {
	if *breach == "" {
		*breach = fmt.Sprintf(format, args...)
	}
}

// checks says how the guarantees stand.
func (r *recorder) checks(committed *state.Game, atRest bool) []*boarddv1.Check {
	var differing board.Bitboard
	for s := range game.AllSquares.Squares() {
		// Only the newest step: comparing whole histories is Audit's job.
		ours, theirs := committed.Core.History(s), r.histories[s]
		if committed.Core.Mirror().At(s) != r.quad.At(s) || ours.GetFrom() != theirs.GetFrom() || ours.GetTo() != theirs.GetTo() {
			differing.Set(s)
		}
	}
	seen, difference := fmt.Sprint("callers see version ", committed.View().Version), ""
	if differing != 0 {
		seen += ", and nothing yet of " + game.ListSquares(differing)
		difference = "they differ on " + game.ListSquares(differing)
	}
	fold := check("The squares agree with the mirror", difference, "all 64 agree")
	if !atRest {
		fold.Result, fold.Detail = boarddv1.CheckResult_CHECK_RESULT_PENDING, "promised at rest; now "+fold.Detail
	}
	return []*boarddv1.Check{
		check("Whole or not at all", r.evidence.partial, seen),
		check("Stored before answered", r.evidence.early, fmt.Sprint("the journal has version ", r.game.Stored())),
		check("Exactly once", r.evidence.doubled, "each call makes at most one change, however often it is tried"),
		fold,
	}
}

func check(name, breach, otherwise string) *boarddv1.Check {
	if breach != "" {
		return &boarddv1.Check{Name: name, Result: boarddv1.CheckResult_CHECK_RESULT_BROKEN, Detail: breach}
	}
	return &boarddv1.Check{Name: name, Result: boarddv1.CheckResult_CHECK_RESULT_HOLDS, Detail: otherwise}
}
