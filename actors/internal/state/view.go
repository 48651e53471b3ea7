package state

import (
	"github.com/boardd/boardd/actors/game"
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

func viewColor(c piece.Color) boarddv1.Color { return boarddv1.Color_COLOR_WHITE + boarddv1.Color(c) }

// ViewPiece puts a piece in the API's terms.
func ViewPiece(p piece.Piece) (boarddv1.Kind, boarddv1.Color) {
	if p == piece.Blank {
		return boarddv1.Kind_KIND_NONE, boarddv1.Color_COLOR_UNSPECIFIED
	}
	return viewKind(p.Kind()), viewColor(p.Color())
}

// viewKind is for fields that are left unset where there is no piece.
func viewKind(k piece.Kind) boarddv1.Kind {
	if k == piece.None {
		return boarddv1.Kind_KIND_UNSPECIFIED
	}
	return boarddv1.Kind_KIND_NONE + boarddv1.Kind(k)
}

// ViewHistory puts a history in the API's terms.
func ViewHistory(h *actorv1.History) (steps []*boarddv1.Step) {
	for ; h != nil; h = h.Earlier {
		steps = append(steps, &boarddv1.Step{
			FromSquare: piece.Square(h.From).String(),
			ToSquare:   piece.Square(h.To).String(),
			Captured:   viewKind(piece.Piece(h.Captured).Kind()),
		})
	}
	return steps
}

// viewAction fills in a move, and returns it.
func viewAction(a *game.Action, move *boarddv1.Move) *boarddv1.Move {
	move.Uci, move.San = a.UCI, a.SAN
	if a.Passes {
		move.Color = viewColor(a.Moving.Color())
		return move
	}
	if a.UCI == "" {
		move.Uci, move.San = labNotation(a)
	}
	move.ToSquare = a.To.String()
	if !a.Replaces {
		move.FromSquare = a.From.String()
	}
	move.Kind, move.Color = ViewPiece(a.Moving)
	move.Captured, move.Promotion = viewKind(a.Captured.Kind()), viewKind(a.Promotion)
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

// FEN returns the position.
func (g *Game) FEN() string {
	if g.IsLab() {
		return labFEN(g.Mirror())
	}
	return g.Chess().Position().FEN()
}

func labFEN(quad board.Quad) string { return quad.Placement() + " w - - 0 1" }

// view is room for a game as callers see it.
type view struct {
	game     boarddv1.Game
	lastMove boarddv1.Move
}

// nextView describes the game as the version that follows another.
func (g *Game) nextView(previous *boarddv1.Game, room *view) *boarddv1.Game {
	view := &room.game
	*view = boarddv1.Game{
		Id: previous.Id, Version: previous.Version + 1, CreateTime: previous.CreateTime, PlayOn: g.playOn,
		Fen: g.FEN(), Lab: g.IsLab(), Status: boarddv1.Status_STATUS_ONGOING, Result: "*", Event: previous.Event, Date: previous.Date,
		Ply: g.Ply(), Redoable: g.Undone(),
		Seated: previous.Seated, White: previous.White, Black: previous.Black, DrawOffer: g.drawOffer, TakebackOffer: g.takebackOffer,
		FirstMoveTimeout: previous.FirstMoveTimeout, ForfeitNoShow: previous.ForfeitNoShow, ClocksStopped: g.clocks.stopped, Locked: g.locked,
		EditedTags: previous.EditedTags, WhiteReissues: previous.WhiteReissues, BlackReissues: previous.BlackReissues,
	}
	if g.Ply() > 0 {
		view.LastMove = viewAction(g.LastAction(), &room.lastMove)
	}
	if !g.IsLab() {
		position := g.Chess().Position()
		view.Turn, view.Check, view.Chess960 = viewColor(position.Turn()), position.InCheck(), position.IsChess960()
	}
	if end, over := g.ending(); over {
		view.Status, view.Winner, view.Result, view.Termination = end.status, end.winner(), end.result, end.termination
		view.CannotMate = end.cannotMate
	} else if game, ok := g.Chess().(board.Unfinished); ok {
		for _, claim := range game.Claims() {
			view.Claimable = append(view.Claimable, claims[claim])
		}
	}
	return view
}
