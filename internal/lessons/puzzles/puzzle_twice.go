package puzzles

import (
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
)

func twice() Puzzle {
	game := bishopToF4()
	game.Checks = limitRestarts(nobodyCrashes, 0)
	version := chessVersions("obeys", game, chess.Faults{Squares: workbench.Repeat}, stampRule)
	return Puzzle{
		Name: "twice", Title: "Told twice", Level: easy, Lesson: 5, Check: nobodyCrashes, Faults: 1,
		Story: "The bishop goes from c1 to f4. Every message has a stamp, and all the messages of one move have the same stamp. " +
			"A square runs this function on each message, and ignores the message if it returns false.\n\n" +
			whatAnOrderIs + " A square crashes if it gets an order that it cannot obey. You cannot crash one yourself, but you may repeat a message.",
		Version: version(func(s *memory, m message) bool {
			if m.stamp < s.newest {
				return false
			}
			s.newest = m.stamp
			return true
		}),
		Hints: []string{
			"The function ignores a lower stamp. What does it do with a stamp that it has just seen?",
			"Which order can c1 obey once, but not a second time?",
			"Repeat `moveto`. Then deliver the copy only after c1 has given its bishop away.",
		},
		Fixes: []Fix{{
			Label: "Obey only a stamp that is higher than all before it.",
			Version: version(func(s *memory, m message) bool {
				if m.stamp <= s.newest {
					return false
				}
				s.newest = m.stamp
				return true
			}),
			Why: "A square needs two messages for one move, and both have the same stamp. It now ignores the second, so no move can ever be made.",
		}, {
			Label: "Obey only one order under each stamp.",
			Version: version(func(s *memory, m message) bool {
				if m.stamp < s.newest || m.isOrder && m.stamp == s.lastOrder {
					return false
				}
				s.newest = m.stamp
				if m.isOrder {
					s.lastOrder = m.stamp
				}
				return true
			}),
			Why: "Only an order changes a square, and a square needs only one order for a move. Questions and answers can come twice, and do no harm.",
		}, {
			Label: "Ignore a message that is the same as the one before it.",
			Version: version(func(s *memory, m message) bool {
				if m.stamp < s.newest || m == s.previous {
					return false
				}
				s.newest, s.previous = m.stamp, m
				return true
			}),
			Why: "A copy need not arrive straight after the original. If any other message comes between them, the square has forgotten the original.",
		}},
		Moral: "Any message may arrive twice, so handling it twice must do no more than handling it once. boardd's squares do that in `square/admit.go`.",
	}
}
