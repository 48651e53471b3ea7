package puzzles

import (
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/piece"
)

func newborn() Puzzle {
	const check = "One crash does not lead to another"
	game := labGame("8/8/8/3n4/4P3/8/8/8", piece.E4, piece.D5)
	game.Checks = limitRestarts(check, 1)
	version := chessVersions("obeys", game, chess.Faults{Squares: workbench.Crash}, syncRule)
	return Puzzle{
		Name: "newborn", Title: "One crash, then two", Level: medium, Lesson: 5, Check: check, Faults: 1,
		Story: "The pawn on e4 takes the knight on d5. When a square crashes, the supervisor starts a new one, which is blank. " +
			"Some time later the coordinator hears of that, and sends it a sync with its piece. " +
			"A square ignores a message if this function returns false.\n\n" +
			whatAnOrderIs + " A square also crashes by itself, if it gets an order that it cannot obey. You may crash one square. Make a second crash follow.",
		Version: version(func(s *memory, m message) bool {
			if m.isSync {
				s.synced = true
			}
			return s.synced || !m.isOrder
		}),
		Hints: []string{
			"A new square obeys no orders, but it answers questions. Are its answers true?",
			"A pawn may go to d5 only if it captures there. Whom does e4 ask about that?",
			"Deliver the call, and crash d5 at once. Then let e4 ask the new d5, before the coordinator hears of the crash.",
		},
		Fixes: []Fix{{
			Label: "A new square ignores everything until its sync.",
			Version: version(func(s *memory, m message) bool {
				if m.isSync {
					s.synced = true
				}
				return s.synced
			}),
			Why: "A square that does not know its piece says nothing. Silence is safe, since the coordinator must already cope with lost messages.",
		}, {
			Label: "A new square obeys orders, but answers no questions.",
			Version: version(func(s *memory, m message) bool {
				if m.isSync {
					s.synced = true
				}
				return s.synced || m.isOrder
			}),
			Why: "It tells no lies now. But a `moveto` may reach it before its sync does, and a blank square cannot obey that.",
		}},
		Moral: "An actor that has just started does not know that it is blank. It knows nothing, and must not act as if it did. boardd's squares wait for their sync in `square/admit.go`.",
	}
}
