package view

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Game is what the lists of moves and an export need to know of a committed game.
type Game struct {
	Core   *game.Game
	Clocks *clocks.Clocks
	Latest *boarddv1.Game  // This is the game as its last entry shows it.
	Tags   []*boarddv1.Tag // The game was created with these.
	Score  string          // This is the PGN of the latest file that the game was imported from, or "".
}

// LegalMoves lists the moves that could be made now. A game that has ended has none.
func (g Game) LegalMoves(request *boarddv1.ListLegalMovesRequest, ended bool) (*boarddv1.ListLegalMovesResponse, error) {
	origins := game.AllSquares
	if request.GetSquare() != "" {
		s, err := api.ParseSquare("square", request.GetSquare())
		if err != nil {
			return nil, err
		}
		origins = board.BitboardOf(s)
	}
	response := &boarddv1.ListLegalMovesResponse{}
	if g.Core.IsLab() {
		response.Moves = g.labMoves(origins)
	} else if !ended {
		position := g.Core.Chess().Position()
		for _, m := range position.Moves() {
			if origins.Test(m.From()) {
				a := game.LegalAction(position, m)
				response.Moves = append(response.Moves, Move(&a, &boarddv1.Move{}))
			}
		}
	}
	return response, nil
}

// labMoves lists the ordinary orders that would not crash their square.
func (g Game) labMoves(origins board.Bitboard) (moves []*boarddv1.Move) {
	quad := g.Core.Mirror()
	for from := range (origins & quad.Occupied()).Squares() {
		moving := quad.At(from)
		for to := range (^quad.Side(moving.Color())).Squares() {
			closure := moving.Closures().Move
			if quad.At(to) != piece.Blank {
				closure = moving.Closures().Capture
			}
			_, allowed := closure(from, to, piece.Ordinary)
			if allowed {
				a := g.Core.LabAction(board.Intent{From: from, To: to})
				moves = append(moves, Move(&a, &boarddv1.Move{}))
			}
		}
	}
	return moves
}

// PlayedMoves lists one page of the moves that stand.
func (g Game) PlayedMoves(request *boarddv1.ListMovesRequest) (*boarddv1.ListMovesResponse, error) {
	const tokenForm = "%d-%d"
	version, played := g.Latest.Version, g.Core.Ply()
	var first uint32
	if request.PageToken != "" {
		var listed uint64
		_, err := fmt.Sscanf(request.PageToken, tokenForm, &listed, &first)
		if err != nil || (listed == version && first > played) {
			return nil, api.BadField("page_token", "is not one that ListMoves gave")
		}
		if listed != version {
			return nil, api.VersionMismatch("the game has changed since the first page; list it again from the start")
		}
	}
	end := min(first+uint32(api.PageSize(request.PageSize, 1000)), played)
	response := &boarddv1.ListMovesResponse{}
	if end < played {
		response.NextPageToken = fmt.Sprintf(tokenForm, version, end)
	}
	plies, start := g.Core.Plies(), g.Core.Mirror()
	for _, p := range plies {
		start = start.Xor(p.Delta())
	}
	response.StartFen = LabFEN(start)
	var position board.Position
	if !g.Core.IsLab() {
		position = g.Core.Chess().Start()
		response.StartFen = position.FEN()
	}
	var readings []time.Duration
	if request.Clocks {
		readings = g.clocksAfter(plies)
	}
	for i, p := range plies[:end] {
		start = start.Xor(p.Delta())
		if !g.Core.IsLab() {
			position.Make(p.Legal)
		}
		switch {
		case i < int(first):
			continue
		case request.Fens && g.Core.IsLab():
			response.Fens = append(response.Fens, LabFEN(start))
		case request.Fens:
			response.Fens = append(response.Fens, position.FEN())
		}
		if readings != nil {
			response.Clocks = append(response.Clocks, durationpb.New(readings[i]))
		}
		response.Moves = append(response.Moves, Move(p, &boarddv1.Move{}))
	}
	return response, nil
}
