package puzzles

import (
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/piece"
)

func late() Puzzle {
	game := labGame("8/8/8/8/8/8/8/R7", piece.A1, piece.A4, piece.A4, piece.H4)
	version := chessVersions("obeys", game, chess.Faults{Squares: workbench.Repeat, Coordinator: workbench.Deadline}, stampRule)
	return Puzzle{
		Name: "late", Title: "A rook from the past", Level: medium, Lesson: 5, Check: movesAreMade, Faults: 1,
		Story: "A rook goes from a1 to a4, and then on to h4. Each attempt at a move has a higher stamp than the one before. " +
			"A square runs this function on each message, and ignores the message if it returns false. " +
			whatAnOrderIs + "\n\n" +
			"You may repeat a message, or fire the coordinator's timer early. Try to end with two rooks.",
		Version: version(func(s *memory, m message) bool {
			if !m.isOrder {
				return true
			}
			isRepeat := m.stamp == s.lastOrder
			s.lastOrder = m.stamp
			return !isRepeat
		}),
		Hints: []string{
			"The square remembers only its last order. What if a copy comes after a different order?",
			"A `replace` carries the rook. A copy of it carries another rook.",
			"Repeat the `replace` from a1 to a4. Deliver the copy only after the rook has left a4 again.",
		},
		Fixes: []Fix{{
			Label: "Remember every order that was obeyed, and not only the last.",
			Version: version(func(s *memory, m message) bool {
				if !m.isOrder {
					return true
				}
				isRepeat := s.obeyed.has(m.stamp)
				s.obeyed.add(m.stamp)
				return !isRepeat
			}),
			Why: "That stops every copy. But an order can be out of date the first time that it arrives, if the coordinator has already given up on that attempt.",
		}, {
			Label: "Ignore an order if its stamp is lower than the last one.",
			Version: version(func(s *memory, m message) bool {
				if !m.isOrder {
					return true
				}
				if m.stamp < s.lastOrder {
					return false
				}
				s.lastOrder = m.stamp
				return true
			}),
			Why: "That stops a message from the past. But it lets in a copy of the newest order, which the first function ignored.",
		}, {
			Label: "Obey an order only if its stamp is higher than the last one.",
			Version: version(func(s *memory, m message) bool {
				if !m.isOrder {
					return true
				}
				if m.stamp <= s.lastOrder {
					return false
				}
				s.lastOrder = m.stamp
				return true
			}),
			Why: "A newer order cancels all older ones, also those that the square has never seen. And it needs to remember only one number.",
		}},
		Moral: "A late message is more dangerous than a lost one. Number the attempts, and ignore whatever belongs to an older one. boardd's squares do that in `square/admit.go`.",
	}
}
