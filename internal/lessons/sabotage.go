package lessons

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/workbench/chess"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// restamp makes a late replace look new, as it would to a square that knew no stamps.
func restamp(turn *chess.SquareTurn) {
	// The square's own highest stamp may be a forged one, so the real one is kept here.
	newest, _ := turn.Memory.(*actorv1.Stamp)
	stamp := turn.Message.(interface{ GetStamp() *actorv1.Stamp }).GetStamp()
	if cmp.Or(cmp.Compare(stamp.Incarnation, newest.GetIncarnation()), cmp.Compare(stamp.Sequence, newest.GetSequence())) > 0 {
		newest = stamp
	}
	turn.Memory = newest
	replace, ok := turn.Message.(*actorv1.Replace)
	if !ok || proto.Equal(stamp, newest) {
		turn.Step(turn.Message)
		return
	}
	forged := proto.CloneOf(replace)
	forged.Stamp = &actorv1.Stamp{Incarnation: newest.Incarnation, Sequence: newest.Sequence + 1}
	turn.Note = "stamp forged"
	turn.Step(forged)
}

// emptySyncs has each sync tell a square to hold what it holds already, so that
// a rollback restores nothing.
func emptySyncs(turn *chess.SquareTurn) {
	sync, ok := turn.Message.(*actorv1.Replace)
	holds := chess.Held(turn.State)
	if !ok || !sync.Seat || holds == nil || sync.Piece == holds.Piece {
		turn.Step(turn.Message)
		return
	}
	forged := proto.CloneOf(sync)
	forged.Piece = holds.Piece
	turn.Note = "restores nothing"
	turn.Step(forged)
}
