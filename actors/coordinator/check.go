package coordinator

import (
	"errors"
	"fmt"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// check refuses a request that would be wrong in any game. A request that crashed the
// coordinator would be handed to each new coordinator, and would crash that one too.
func check(request any) error {
	switch r := request.(type) {
	case MoveTo:
		return checkIntent(r.Intent)
	case TestMove:
		return checkIntent(r.Intent)
	case WhatAmI:
		return checkSquare(r.Square)
	case Put:
		return errors.Join(checkSquare(r.Square), checkPiece(r.Piece))
	case Undo:
		return checkPlies(r.Plies)
	case Redo:
		return checkPlies(r.Plies)
	case Relay:
		if r.Message == nil {
			return errors.New("there is no message to relay")
		}
	}
	return nil
}

func checkIntent(intent board.Intent) error {
	if intent.Promotion > piece.King {
		return fmt.Errorf("%d is not a kind of piece", intent.Promotion)
	}
	return errors.Join(checkSquare(intent.From), checkSquare(intent.To))
}

func checkSquare(at piece.Square) error {
	if at > piece.H8 {
		return fmt.Errorf("%d is not a square", at)
	}
	return nil
}

func checkPiece(p piece.Piece) error {
	if p.Kind() > piece.King || p != piece.Of(p.Color(), p.Kind()) {
		return fmt.Errorf("%d is not a piece", p)
	}
	return nil
}

func checkPlies(plies uint32) error {
	if plies == 0 {
		return errors.New("the number of plies must be at least 1")
	}
	return nil
}
