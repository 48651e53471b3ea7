// Package view puts a game in the terms that callers see: its pieces, moves and
// histories as the API's messages, and the whole of it as PGN. It only reads the game.
package view

import (
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var (
	claims = [...]boarddv1.Claim{
		board.ThreefoldRepetition: boarddv1.Claim_CLAIM_THREEFOLD_REPETITION,
		board.FiftyMoves:          boarddv1.Claim_CLAIM_FIFTY_MOVES,
	}
	effects = [...]boarddv1.Effect{
		board.EffectOrdinary:   boarddv1.Effect_EFFECT_ORDINARY,
		board.EffectCheck:      boarddv1.Effect_EFFECT_CHECK,
		board.EffectFiftyMoves: boarddv1.Effect_EFFECT_FIFTY_MOVES,
		board.EffectThreefold:  boarddv1.Effect_EFFECT_THREEFOLD_REPETITION,
		board.EffectDraw:       boarddv1.Effect_EFFECT_DRAW,
		board.EffectStalemate:  boarddv1.Effect_EFFECT_STALEMATE,
		board.EffectCheckmate:  boarddv1.Effect_EFFECT_CHECKMATE,
	}
)

// Claim puts a draw that can be claimed in the API's terms.
func Claim(draw board.Ending) boarddv1.Claim { return claims[draw] }

// Effect puts a move's effect in the API's terms.
func Effect(effect board.Effect) boarddv1.Effect { return effects[effect] }

// Piece puts a piece in the API's terms.
func Piece(p piece.Piece) (boarddv1.Kind, boarddv1.Color) {
	if p == piece.Blank {
		return boarddv1.Kind_KIND_NONE, boarddv1.Color_COLOR_UNSPECIFIED
	}
	return kindOf(p.Kind()), api.ColorOf(p.Color())
}

// kindOf is for fields that are left unset where there is no piece.
func kindOf(k piece.Kind) boarddv1.Kind {
	if k == piece.None {
		return boarddv1.Kind_KIND_UNSPECIFIED
	}
	return boarddv1.Kind_KIND_NONE + boarddv1.Kind(k)
}

// History puts a history in the API's terms.
func History(h *actorv1.History) (steps []*boarddv1.Step) {
	for ; h != nil; h = h.Earlier {
		steps = append(steps, &boarddv1.Step{
			FromSquare: piece.Square(h.From).String(),
			ToSquare:   piece.Square(h.To).String(),
			Captured:   kindOf(piece.Piece(h.Captured).Kind()),
		})
	}
	return steps
}

// Move fills in a move from an action, and returns it. The caller chooses where the move is allocated.
func Move(a *game.Action, move *boarddv1.Move) *boarddv1.Move {
	move.Uci, move.San = a.UCI, a.SAN
	if a.Passes {
		move.Color = api.ColorOf(a.Moving.Color())
		return move
	}
	if a.UCI == "" {
		move.Uci, move.San = labNotation(a)
	}
	move.ToSquare = a.To.String()
	if !a.Replaces {
		move.FromSquare = a.From.String()
	}
	move.Kind, move.Color = Piece(a.Moving)
	move.Captured, move.Promotion = kindOf(a.Captured.Kind()), kindOf(a.Promotion)
	move.Castle, move.EnPassant = a.Castle, a.Legal.IsEnPassant()
	return move
}

// labNotation writes an action of a lab board. It names the origin in full, since there may be any number of each piece.
func labNotation(a *game.Action) (uci, san string) {
	if a.Replaces {
		text := string(a.Moving.Letter()) + "@" + a.To.String()
		return text, text
	}
	uci, san = a.From.String()+a.To.String(), a.From.String()+"-"+a.To.String()
	if a.Captured != piece.Blank {
		san = a.From.String() + "x" + a.To.String()
	}
	if kind := a.Moving.Kind(); kind != piece.Pawn {
		san = string(kind.Letter()) + san
	}
	if a.Promotion != piece.None {
		uci += string(piece.Of(piece.Black, a.Promotion).Letter())
		san += "=" + string(a.Promotion.Letter())
	}
	return uci, san
}

// FEN returns a game's position.
func FEN(g *game.Game) string {
	if g.IsLab() {
		return LabFEN(g.Mirror())
	}
	return g.Chess().Position().FEN()
}

// LabFEN returns the position of a lab board, which has no turn and no rights.
func LabFEN(quad board.Quad) string { return quad.Placement() + " w - - 0 1" }
