package state

import (
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Query answers what needs the whole board at once, and so no square.
func (g *Game) Query(call *api.Call, now Instant) (proto.Message, error) {
	switch request := call.Request.(type) {
	case *boarddv1.GetGameRequest:
		return &boarddv1.GetGameResponse{Game: g.ViewAt(now, call.Graces), Tags: tags.Current(g.View(), g.first.Tags), Seat: access.SideIn(call.Caller, g.View())}, nil
	case *boarddv1.ListLegalMovesRequest:
		return g.legalMoves(request)
	case *boarddv1.ListMovesRequest:
		return g.playedMoves(request)
	case *boarddv1.ExportGameRequest:
		return g.Export()
	default:
		return nil, api.UnknownRequest(request)
	}
}

func (g *Game) legalMoves(request *boarddv1.ListLegalMovesRequest) (*boarddv1.ListLegalMovesResponse, error) {
	origins := game.AllSquares
	if request.GetSquare() != "" {
		s, err := api.ParseSquare("square", request.GetSquare())
		if err != nil {
			return nil, err
		}
		origins = board.BitboardOf(s)
	}
	response := &boarddv1.ListLegalMovesResponse{}
	if g.IsLab() {
		response.Moves = g.labMoves(origins)
	} else if chess, err := g.unfinished(); err == nil {
		for _, m := range chess.Position().Moves() {
			if origins.Test(m.From()) {
				a := game.LegalAction(chess.Position(), m)
				response.Moves = append(response.Moves, viewAction(&a, &boarddv1.Move{}))
			}
		}
	}
	return response, nil
}

// labMoves lists the ordinary orders that would not crash their square.
func (g *Game) labMoves(origins board.Bitboard) (moves []*boarddv1.Move) {
	quad := g.Mirror()
	for from := range (origins & quad.Occupied()).Squares() {
		moving := quad.At(from)
		for to := range (^quad.Side(moving.Color())).Squares() {
			closure := moving.Closures().Move
			if quad.At(to) != piece.Blank {
				closure = moving.Closures().Capture
			}
			if _, yes := closure(from, to, piece.Ordinary); yes {
				a := g.LabAction(board.Intent{From: from, To: to})
				moves = append(moves, viewAction(&a, &boarddv1.Move{}))
			}
		}
	}
	return moves
}

func (g *Game) playedMoves(request *boarddv1.ListMovesRequest) (*boarddv1.ListMovesResponse, error) {
	const tokenForm = "%d-%d"
	version, played := g.View().Version, g.Ply()
	var first uint32
	if request.PageToken != "" {
		var listed uint64
		if _, err := fmt.Sscanf(request.PageToken, tokenForm, &listed, &first); err != nil || (listed == version && first > played) {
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
	start := g.Mirror()
	for p := range g.Past() {
		start = start.Xor(p.Delta())
	}
	response.StartFen = labFEN(start)
	var position board.Position
	if !g.IsLab() {
		position = g.Chess().Start()
		response.StartFen = position.FEN()
	}
	plies := g.plies()
	var clocks []time.Duration
	if request.Clocks {
		clocks = g.clocksAfter(plies)
	}
	for i, p := range plies[:end] {
		if start = start.Xor(p.Delta()); !g.IsLab() {
			position.Make(p.Legal)
		}
		switch {
		case i < int(first):
			continue
		case request.Fens && g.IsLab():
			response.Fens = append(response.Fens, labFEN(start))
		case request.Fens:
			response.Fens = append(response.Fens, position.FEN())
		}
		if clocks != nil {
			response.Clocks = append(response.Clocks, durationpb.New(clocks[i]))
		}
		response.Moves = append(response.Moves, viewAction(p, &boarddv1.Move{}))
	}
	return response, nil
}

// plies returns the past in the order of play.
func (g *Game) plies() []*game.Action {
	plies := slices.AppendSeq(make([]*game.Action, 0, g.Ply()), g.Past())
	slices.Reverse(plies)
	return plies
}
