package puzzles

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/piece"
)

// restart is what the coordinator knows about a square that has crashed.
type restart struct {
	owedAnswer bool // in the open exchange
	hadPiece   bool // by the mirror
}

// restartRule has the coordinator forget the news of a restart, unless the rule asks for a sync.
func restartRule(mustSync func(restart) bool) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		news, isNews := turn.Message.(*coordinator.Restarted)
		if isNews && news.Address != coordinator.Self && turn.State.Loaded() {
			at := piece.Square(news.Address)
			if !mustSync(restart{turn.State.Owed().Test(at), turn.State.Last().Game.Mirror().At(at) != piece.Blank}) {
				turn.Ignored = "the coordinator sees no need to sync that square"
				return
			}
		}
		turn.Step(turn.Message)
	}}
}

func vanish() Puzzle {
	const check = "At the end, f4 holds the bishop"
	game := bishopToF4()
	game.Checks = func(b *workbench.Bench, game chess.Outcome) {
		b.AtRest(check, func() error { return game.Holds(piece.F4, piece.Of(piece.White, piece.Bishop)) })
	}
	version := chessVersions("mustSync", game, chess.Faults{Squares: workbench.Crash}, restartRule)
	return Puzzle{
		Name: "vanish", Title: "The bishop vanishes", Level: easy, Lesson: 5, Check: check, Faults: 1,
		Story: "The bishop goes from c1 to f4. When a square crashes, the supervisor starts a new one, which has no piece. " +
			"The coordinator can then send it a sync, which is a message that gives it its piece again. This function decides whether it does.\n\n" +
			"You may crash one square. Make the bishop vanish.",
		Version: version(func(crashed restart) bool {
			// Was the coordinator waiting for that square?
			return crashed.owedAnswer
		}),
		Hints: []string{
			"The coordinator mends a square only while it is waiting for that square's answer.",
			"A square can crash at any time, also when it has nothing to do.",
			"Deliver the messages until the coordinator has both `changed` reports. Then crash f4.",
		},
		Fixes: []Fix{{
			Label: "Also sync a square that had a piece.",
			Version: version(func(crashed restart) bool {
				return crashed.owedAnswer || crashed.hadPiece
			}),
			Why: "The coordinator looks for the piece in its mirror, which changes only when a move is stored. Just before that, f4 has the bishop and the mirror does not know it yet.",
		}, {
			Label: "Sync every square that has crashed.",
			Version: version(func(restart) bool {
				return true
			}),
			Why: "A crash always loses what the square knew, whatever the coordinator was doing. A sync that was not needed costs only two messages.",
		}},
		Moral: "A restart gives you a working actor, but not its state. Someone must know that state, and must hear of every restart. boardd's coordinator does, in `actors/coordinator/recover.go`.",
	}
}
