package lessons

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/workbench/chess"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// restamp makes a late replace look new, as it would to a square that knew no stamps.
func restamp(to chess.Square, message any) (any, string) {
	replace, ok := message.(*actorv1.Replace)
	if !ok || proto.Equal(replace.Stamp, to.Newest) {
		return nil, ""
	}
	forged := proto.CloneOf(replace)
	forged.Stamp = &actorv1.Stamp{Incarnation: to.Newest.Incarnation, Sequence: to.Newest.Sequence + 1}
	return forged, "stamp forged"
}

// emptySyncs has each sync tell a square to hold what it holds already, so that
// a rollback restores nothing.
func emptySyncs(to chess.Square, message any) (any, string) {
	sync, ok := message.(*actorv1.Replace)
	if !ok || !sync.Seat || !to.Synced || sync.Piece == uint32(to.Piece) {
		return nil, ""
	}
	forged := proto.CloneOf(sync)
	forged.Piece = uint32(to.Piece)
	return forged, "restores nothing"
}
