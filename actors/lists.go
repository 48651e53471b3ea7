package actors

import (
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A query needs the whole board at once and no square, so the mirror answers it.

func isQuery(request proto.Message) bool {
	switch request.(type) {
	case *boarddv1.GetGameRequest, *boarddv1.ListLegalMovesRequest, *boarddv1.ListMovesRequest, *boarddv1.ExportGameRequest:
		return true
	default:
		return false
	}
}

func (l *ledger) query(c *call) (proto.Message, error) {
	switch request := c.request.(type) {
	case *boarddv1.ListLegalMovesRequest:
		return l.legalMoves(request)
	case *boarddv1.ListMovesRequest:
		return l.playedMoves(request)
	case *boarddv1.ExportGameRequest:
		return l.export()
	default:
		return &boarddv1.GetGameResponse{Game: l.present(c.games.now()), Tags: l.first.Tags, Seat: c.caller.seatAt(l.committed())}, nil
	}
}

func (l *ledger) legalMoves(request *boarddv1.ListLegalMovesRequest) (*boarddv1.ListLegalMovesResponse, error) {
	origins := allSquares
	if request.GetSquare() != "" {
		s, err := parseSquare("square", request.GetSquare())
		if err != nil {
			return nil, err
		}
		origins = board.BitboardOf(s)
	}
	response := &boarddv1.ListLegalMovesResponse{}
	if l.isLab() {
		response.Moves = labMoves(l.mirror, origins)
	} else if game, ok := l.game.(board.Unfinished); ok {
		for _, m := range game.Position().Moves() {
			if origins.Test(m.From()) {
				a := legalAction(game.Position(), m)
				response.Moves = append(response.Moves, a.view())
			}
		}
	}
	return response, nil
}

// labMoves lists the ordinary orders that would not crash their square.
func labMoves(quad board.Quad, origins board.Bitboard) (moves []*boarddv1.Move) {
	for from := range (origins & quad.Occupied()).Squares() {
		moving := quad.At(from)
		for to := range (^quad.Side(moving.Color())).Squares() {
			closure := moving.Closures().Move
			if quad.At(to) != piece.Blank {
				closure = moving.Closures().Capture
			}
			if _, yes := closure(from, to, piece.Ordinary); yes {
				a := labAction(quad, board.Intent{From: from, To: to})
				moves = append(moves, a.view())
			}
		}
	}
	return moves
}

func (l *ledger) playedMoves(request *boarddv1.ListMovesRequest) (*boarddv1.ListMovesResponse, error) {
	const tokenForm = "%d-%d"
	version, played := l.committed().Version, l.past.len()
	var first uint32
	if request.PageToken != "" {
		var listed uint64
		if _, err := fmt.Sscanf(request.PageToken, tokenForm, &listed, &first); err != nil || (listed == version && first > played) {
			return nil, badField("page_token", "is not one that ListMoves gave")
		}
		if listed != version {
			return nil, refusal(codes.Aborted, "VERSION_MISMATCH", "the game has changed since the first page; list it again from the start")
		}
	}
	end := min(first+uint32(pageSize(request.PageSize, 1000)), played)
	response := &boarddv1.ListMovesResponse{}
	if end < played {
		response.NextPageToken = fmt.Sprintf(tokenForm, version, end)
	}
	start := l.mirror
	for p := l.past; p != nil; p = p.rest {
		start = start.Xor(p.delta())
	}
	response.StartFen = labFEN(start)
	var position board.Position
	if !l.isLab() {
		position = l.game.Start()
		response.StartFen = position.FEN()
	}
	for i, p := range l.plies()[:end] {
		if start = start.Xor(p.delta()); !l.isLab() {
			position.Make(p.legal)
		}
		switch {
		case i < int(first):
			continue
		case request.Fens && l.isLab():
			response.Fens = append(response.Fens, labFEN(start))
		case request.Fens:
			response.Fens = append(response.Fens, position.FEN())
		}
		response.Moves = append(response.Moves, p.view())
	}
	return response, nil
}

// plies returns the past in the order of play.
func (l *ledger) plies() []*ply {
	plies := make([]*ply, l.past.len())
	for p := l.past; p != nil; p = p.rest {
		plies[p.depth-1] = p
	}
	return plies
}
