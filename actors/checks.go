package actors

import (
	"fmt"
	"strings"

	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// state describes the game to a debugger.
func (r *recorder) state() *boarddv1.DebugState {
	g := r.game
	// While this lock is held no square can report, so what follows is one moment's.
	r.mu.Lock()
	g.mu.Lock()
	t, queued := g.tree, len(g.calls)
	g.mu.Unlock()
	atRest := t != nil && queued == 0 && len(r.held) == 0 && r.unseated == 0 && t.expects() == expectsNothing
	l := g.committed.Load()
	state := &boarddv1.DebugState{
		Game: l.present(g.games.turnStart(l)), Placement: r.quad.Placement(), Paused: r.paused.Load(), Breakpoints: r.breakpoints,
		QueuedCalls: uint32(queued), Checks: r.checks(l, atRest),
	}
	for _, h := range r.held {
		state.Held = append(state.Held, h.view())
	}
	r.mu.Unlock()

	for address := 0; t != nil && address < len(childNames); address++ {
		if a := t.viewActor(address); a.State != boarddv1.ActorState_ACTOR_STATE_IDLE || a.Restarts+a.MailboxDepth > 0 {
			state.Actors = append(state.Actors, a)
		}
	}
	return state
}

// checks holds the guarantees against what the recorder has seen.
func (r *recorder) checks(l *ledger, atRest bool) []*boarddv1.Check {
	var differing board.Bitboard
	for s := range allSquares.Squares() {
		// Only the newest step: comparing whole histories is Audit's job.
		ours, theirs := l.histories.at(s), r.histories[s]
		if l.mirror.At(s) != r.quad.At(s) || ours.GetFrom() != theirs.GetFrom() || ours.GetTo() != theirs.GetTo() {
			differing.Set(s)
		}
	}
	version, stored := l.committed().Version, r.game.stored.Load()
	whole := check("Whole or not at all", strings.HasPrefix(l.committed().Fen, l.mirror.Placement()+" "), "callers see version %d", version)
	agree := check("The squares fold to the mirror", differing == 0, "all 64 agree")
	if differing != 0 {
		whole.Detail += ", and nothing yet of " + listSquares(differing)
		agree.Detail = "they differ on " + listSquares(differing)
	}
	if !atRest {
		agree.Result = boarddv1.CheckResult_CHECK_RESULT_PENDING
		agree.Detail = "promised at rest; now " + agree.Detail
	}
	return []*boarddv1.Check{
		whole,
		check("Stored before answered", max(r.answeredVersion, version) <= stored, "the journal has version %d", stored),
		check("Exactly once", !r.doubled, "each call makes at most one change, however often it is tried"),
		agree,
	}
}

func check(name string, holds bool, format string, args ...any) *boarddv1.Check {
	c := &boarddv1.Check{Name: name, Result: boarddv1.CheckResult_CHECK_RESULT_BROKEN, Detail: fmt.Sprintf(format, args...)}
	if holds {
		c.Result = boarddv1.CheckResult_CHECK_RESULT_HOLDS
	}
	return c
}
