package lessons

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// sabotage cancels a safeguard from outside, since the actors have no switch for
// one. It returns a message to deliver in place of the real one, or nil.
type sabotage func(s *sandbox, to int, message any) (forged any, how string)

// restamp makes a late replace look new, as it would to a square that knew no stamps.
func restamp(s *sandbox, _ int, message any) (any, string) {
	replace, ok := message.(*actorv1.Replace)
	if !ok || replace.Stamp.Sequence >= s.newest {
		return nil, ""
	}
	forged := proto.CloneOf(replace)
	forged.Stamp.Sequence = s.newest + 1
	return forged, "stamp forged"
}

// emptySeats has each seat tell a square to hold what it holds already, so that
// a rollback restores nothing.
func emptySeats(s *sandbox, to int, message any) (any, string) {
	seat, ok := message.(*actorv1.Replace)
	if !ok || !seat.Seat {
		return nil, ""
	}
	forged := proto.CloneOf(seat)
	forged.Piece = uint32(s.squares.At(piece.Square(to)))
	return forged, "restores nothing"
}
