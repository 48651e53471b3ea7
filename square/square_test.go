package square_test

import (
	"errors"
	"fmt"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

var (
	whiteBishop = uint32(piece.Of(piece.White, piece.Bishop))
	blackRook   = uint32(piece.Of(piece.Black, piece.Rook))
)

const c1, f4, f5 = uint32(piece.C1), uint32(piece.F4), uint32(piece.F5)

func stamp(sequence uint64) *actorv1.Stamp { return &actorv1.Stamp{Incarnation: 1, Sequence: sequence} }

// The step needs no actor system: it is a function.
func ExampleState_Step() {
	bishop := uint32(piece.Of(piece.White, piece.Bishop))
	state, _, _ := square.New(piece.C1).Step(&actorv1.Replace{Piece: bishop, Seat: true}, nil)

	_, letters, _ := state.Step(&actorv1.TestMove{To: uint32(piece.F4), Xtra: "token"}, nil)
	verdict := letters[0].Message.(*actorv1.Verdict)
	fmt.Println(verdict.Yes, piece.Square(verdict.Traversed[0]), piece.Square(verdict.Traversed[1]), verdict.Xtra)
	// Output: true d2 e3 token
}

// after returns what the last of some messages to a fresh c1 causes.
func after(messages ...any) (letters []square.Letter, err error) {
	state := square.New(piece.C1)
	for _, m := range messages {
		state, letters, err = state.Step(m, nil)
	}
	return letters, err
}

var (
	sync  = &actorv1.Replace{Stamp: stamp(5), Piece: whiteBishop, Seat: true}
	order = &actorv1.MoveTo{Stamp: stamp(6), To: f4}
	blank = &actorv1.IAm{Stamp: stamp(6), Square: f4}
)

func TestACaptureHandsOverThePieceWithALongerHistory(t *testing.T) {
	earlier := &actorv1.History{From: uint32(piece.B2), To: c1}
	letters, err := after(
		&actorv1.Replace{Stamp: stamp(5), Piece: whiteBishop, History: earlier, Seat: true},
		order, &actorv1.IAm{Stamp: stamp(6), Square: f4, Piece: blackRook})
	want := []square.Letter{
		{To: int(f4), Message: &actorv1.Replace{
			Stamp: stamp(6), Piece: whiteBishop, History: &actorv1.History{From: c1, To: f4, Captured: blackRook, Earlier: earlier},
		}},
		{To: square.Coordinator, Message: &actorv1.Changed{Stamp: stamp(6), Square: c1, Before: whiteBishop}},
	}
	if err != nil || len(letters) != len(want) {
		t.Fatalf("got %v, %v", letters, err)
	}
	for i, letter := range letters {
		if letter.To != want[i].To || !proto.Equal(letter.Message.(proto.Message), want[i].Message.(proto.Message)) {
			t.Errorf("got %v, want %v", letter, want[i])
		}
	}
}

func TestWhatASquareHeeds(t *testing.T) {
	for name, c := range map[string]struct {
		messages []any
		letters  int
	}{
		"a question before its sync":        {[]any{&actorv1.WhatAmI{Stamp: stamp(1)}}, 0},
		"a replace before its sync":         {[]any{&actorv1.Replace{Stamp: stamp(1), Piece: blackRook}}, 0},
		"a question under the sync's stamp": {[]any{sync, &actorv1.WhatAmI{Stamp: stamp(5)}}, 1},
		"a late replace":                    {[]any{sync, &actorv1.WhatAmI{Stamp: stamp(6)}, &actorv1.Replace{Stamp: stamp(4)}}, 0},
		"an earlier coordinator":            {[]any{sync, &actorv1.WhatAmI{Stamp: &actorv1.Stamp{Sequence: 99}}}, 0},
		"a later coordinator":               {[]any{sync, &actorv1.WhatAmI{Stamp: &actorv1.Stamp{Incarnation: 2}}}, 1},
		"a repeated replace":                {[]any{sync, sync}, 0},
		"an order":                          {[]any{sync, order}, 1},
		"a repeated order":                  {[]any{sync, order, order}, 0},
		"an order repeated after the move":  {[]any{sync, order, blank, order}, 0},
		"a repeated answer":                 {[]any{sync, order, blank, blank}, 0},
		"an answer after a rollback":        {[]any{sync, order, &actorv1.Replace{Stamp: stamp(7), Piece: whiteBishop, Seat: true}, blank}, 0},
	} {
		if letters, err := after(c.messages...); err != nil || len(letters) != c.letters {
			t.Errorf("%s: got %v, %v; want %d letters", name, letters, err, c.letters)
		}
	}
}

func TestBadOrdersCrash(t *testing.T) {
	for _, c := range []struct {
		messages []any
		reason   string
	}{
		{[]any{&actorv1.Replace{Seat: true}, order}, square.CannotMoveTo},
		{[]any{sync, &actorv1.MoveTo{Stamp: stamp(6), To: f5}, blank}, square.CannotMoveTo},
		{[]any{sync, &actorv1.MoveTo{Stamp: stamp(6), To: c1}}, square.CannotMoveTo},
		{[]any{sync, &actorv1.MoveTo{Stamp: stamp(6), To: f4, Promotion: uint32(piece.Queen)}, blank}, square.CannotMoveTo},
		{[]any{sync, order, &actorv1.IAm{Stamp: stamp(6), Piece: whiteBishop}}, square.CapturingSameTeam},
		{[]any{sync, "dance"}, square.UnknownMessage},
	} {
		letters, err := after(c.messages...)
		if bad := new(square.BadOrder); !errors.As(err, &bad) || bad.Reason != c.reason || len(letters) != 0 {
			t.Errorf("%v: got %v, %v; want %s", c.messages, letters, err, c.reason)
		}
	}
	if _, err := after(sync, &actorv1.Done{Stamp: stamp(6)}); !errors.Is(err, square.ErrDone) {
		t.Errorf("done gives %v", err)
	}
}
