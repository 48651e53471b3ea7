package puzzles

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
)

func incarnationRule(number func(restarts uint32) uint32) chess.Tamper {
	return chess.Tamper{Config: func(config *coordinator.Config) {
		config.Incarnation = number(config.Incarnation - 1)
		config.MaxAttempts = 2 // With more, the new counter would catch up with the old one in so short a game.
	}}
}

func counter() Puzzle {
	version := chessVersions("incarnation", bishopToF4(), chess.Faults{Coordinator: workbench.Crash}, incarnationRule)
	return Puzzle{
		Name: "counter", Title: "Counting from one again", Level: hard, Lesson: 6, Check: movesAreMade, Faults: 2,
		Story: "A stamp such as 1.3 has two parts. The first is the coordinator's incarnation, which this function chooses when a coordinator starts. " +
			"The second is a counter, which begins at 1 in each new coordinator. A square ignores a stamp that is lower than one it has seen.\n\n" +
			"The bishop goes from c1 to f4, and the coordinator gives up after two attempts. You may crash it twice, but once is enough. Make the move fail.",
		Version: version(func(uint32) uint32 {
			// There is only one coordinator at a time.
			return 1
		}),
		Hints: []string{
			"The coordinator forgets its counter when it crashes. The squares do not forget theirs.",
			"A new coordinator first syncs the squares. What do they do if the stamp is too low?",
			"Let both squares change, and then crash the coordinator on a `changed` report.",
		},
		Fixes: []Fix{{
			Label: "A coordinator that follows a crash uses 2.",
			Version: version(func(restarts uint32) uint32 {
				return min(1+restarts, 2)
			}),
			Why: "That mends the first crash. After a second one, two coordinators have the same number again.",
		}, {
			Label: "Count the restarts.",
			Version: version(func(restarts uint32) uint32 {
				return 1 + restarts
			}),
			Why: "Every stamp of a new coordinator is higher than all stamps of the old ones. The supervisor keeps the count, so it survives the crash.",
		}, {
			Label: "Take turns between 1 and 2, so that each differs from the one before.",
			Version: version(func(restarts uint32) uint32 {
				return 1 + restarts%2
			}),
			Why: "To be different is not enough. The squares ignore a lower stamp, so the number must rise.",
		}},
		Moral: "A counter that starts again after a crash repeats itself. Put a number in front of it that survives the crash, and that only rises. boardd's is counted in `actors/plain/supervisor.go`.",
	}
}
