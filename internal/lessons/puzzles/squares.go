package puzzles

import (
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// This file puts a puzzle's rule in place of those by which a square ignores a message.

// squareRule says whether a square obeys a message.
type squareRule = func(s *memory, m message) bool

// message is what a rule knows about a message to a square.
type message struct {
	stamp   uint64
	isOrder bool // It is a moveto or a replace, and so changes the square.
	isSync  bool
}

// memory is what a rule may remember. Each rule uses only some of it.
type memory struct {
	newest, lastOrder uint64
	previous          message
	obeyed            stampSet
	synced            bool
}

// stampSet holds the stamps of one coordinator, of which a puzzle has fewer than 64.
type stampSet uint64

func (s *stampSet) add(stamp uint64)      { *s |= 1 << (stamp % 64) }
func (s *stampSet) has(stamp uint64) bool { return *s&(1<<(stamp%64)) != 0 }

func describe(real any) message {
	stamp := real.(interface{ GetStamp() *actorv1.Stamp }).GetStamp()
	replace, isReplace := real.(*actorv1.Replace)
	_, isMove := real.(*actorv1.MoveTo)
	return message{uint64(stamp.Incarnation)<<32 | stamp.Sequence, isReplace || isMove, replace.GetSeat()}
}

// consult asks a rule about the message in hand.
func consult(turn *chess.SquareTurn, obeys squareRule) bool {
	remembered, _ := turn.Memory.(memory)
	yes := obeys(&remembered, describe(turn.Message))
	turn.Memory = remembered
	if !yes {
		turn.Ignored = "the function obeys has returned false"
	}
	return yes
}

// unstamped returns a square that holds a piece, or nil for none, and that has seen no stamp. So it obeys any message.
func unstamped(at square.Address, holds *actorv1.IAm) square.State {
	sync := &actorv1.Replace{Piece: holds.GetPiece(), History: holds.GetHistory(), Seat: true}
	state, _, _ := square.New(piece.Square(at)).Step(sync, nil)
	return state
}

// stampRule lets a rule alone judge the stamps. A new square still waits for its sync.
func stampRule(obeys squareRule) chess.Tamper {
	return chess.Tamper{Square: func(turn *chess.SquareTurn) {
		holds, m := chess.Held(turn.State), describe(turn.Message)
		_, isAnswer := turn.Message.(*actorv1.IAm)
		switch {
		case holds == nil && !m.isSync:
			turn.Step(turn.Message)
		case !consult(turn, obeys):
		case isAnswer || turn.State.Ignores(turn.Message) == "":
			turn.Step(turn.Message)
		default: // The real step would ignore what the rule obeys.
			before := turn.State
			turn.State = unstamped(turn.At, holds)
			turn.Step(turn.Message)
			if !m.isOrder {
				turn.State = before // A question changes nothing.
			}
		}
	}}
}

// syncRule lets a rule alone judge what a new square obeys. The real step still judges the stamps.
func syncRule(obeys squareRule) chess.Tamper {
	return chess.Tamper{Square: func(turn *chess.SquareTurn) {
		if !consult(turn, obeys) {
			return
		}
		if chess.Held(turn.State) == nil {
			turn.State = unstamped(turn.At, nil)
		}
		turn.Step(turn.Message)
	}}
}
