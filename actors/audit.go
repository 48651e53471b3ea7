package actors

import (
	"fmt"
	"math"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// audit compares three accounts of the game: the squares', the coordinator's
// and the journal's. It reports differences and mends none.
func (c *coordinator) audit() error {
	stamp := c.await(allSquares, func() error {
		var squares ledger
		for _, r := range c.exchange.reports {
			iAm := r.(*actorv1.IAm)
			squares.mirror = squares.mirror.Xor(board.QuadOf(piece.Square(iAm.Square), piece.Piece(iAm.Piece)))
			squares.histories.swap(piece.Square(iAm.Square), iAm.History)
		}
		c.exchange.reports = nil
		c.auditJournal(&squares, c.ledger)
		return nil
	})
	for s := range allSquares.Squares() {
		c.tell(s, &actorv1.WhatAmI{Stamp: stamp, ReplyTo: uint32(coordinatorAddress)})
	}
	return nil
}

func (c *coordinator) auditJournal(squares, own *ledger) {
	id, resume := c.tree.game.id, c.consult("read", "entries")
	c.config().Journal.Read(id, 1, math.MaxInt, func(entries []*journalv1.Entry, err error) {
		if err != nil {
			resume(func() error { return readError(id, err) })
			return
		}
		problems := own.differences(squares, "its actor")
		if stored, err := replay(entries); err != nil {
			problems = append(problems, err.Error())
		} else {
			problems = append(problems, own.differences(stored, "the journal")...)
			if version := own.committed().Version; version != stored.committed().Version || own.fen() != stored.fen() {
				problems = append(problems, fmt.Sprintf("the mirror is at version %d, %s, but the journal at version %d, %s",
					version, own.fen(), stored.committed().Version, stored.fen()))
			}
		}
		resume(func() error {
			return c.answer(&boarddv1.AuditResponse{
				Consistent: len(problems) == 0, Problems: problems, Fold: squares.mirror.Placement(), Mirror: own.mirror.Placement(),
			}, nil)
		})
	})
}

func (l *ledger) differences(other *ledger, witness string) (problems []string) {
	for s := range allSquares.Squares() {
		if ours, theirs := l.mirror.At(s), other.mirror.At(s); ours != theirs {
			problems = append(problems, fmt.Sprintf("%v is %v in the mirror, but %v by %s", s, ours, theirs, witness))
		} else if !sameHistory(l.histories.at(s), other.histories.at(s)) {
			problems = append(problems, fmt.Sprintf("%v has one history in the mirror, and another by %s", s, witness))
		}
	}
	return problems
}

func sameHistory(a, b *actorv1.History) bool {
	for ; a != b; a, b = a.Earlier, b.Earlier {
		if a == nil || b == nil || a.From != b.From || a.To != b.To || a.Captured != b.Captured {
			return false
		}
	}
	return true
}
