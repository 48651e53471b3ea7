package sim

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// model is a second, plain account of a game. It shares no code with the
// coordinator's state: it keeps a whole board for every ply.
type model struct {
	game   board.Game // nil on a lab board
	boards []*cells
	ply    int
}

type cells [64]cell

// cell is a piece with its history, as "e4-d5x e2-e4 ".
type cell struct {
	piece   piece.Piece
	history string
}

func (m *model) now() *cells { return m.boards[m.ply] }

func (c *cells) quad() (q board.Quad) {
	for s, cell := range c {
		q = q.With(piece.Square(s), cell.piece)
	}
	return q
}

func pieceOf(kind boarddv1.Kind, color boarddv1.Color) piece.Piece {
	return piece.Of(piece.Color(max(color, 1)-1), piece.Kind(max(kind, 1)-1))
}

func stepText(from, to string, captures bool) string {
	if captures {
		return from + "-" + to + "x "
	}
	return from + "-" + to + " "
}

// apply follows one stored event, and fails if it is not a legal change.
func (m *model) apply(event *boarddv1.GameEvent) (err error) {
	plies := int(event.Plies)
	switch event.Kind {
	case boarddv1.EventKind_EVENT_KIND_CREATED:
		err = m.begin(event.Game)
	case boarddv1.EventKind_EVENT_KIND_MOVED, boarddv1.EventKind_EVENT_KIND_REPLACED:
		err = m.move(event.Move)
	case boarddv1.EventKind_EVENT_KIND_UNDONE:
		m.ply -= plies
		if game, ok := m.game.(board.Begun); ok {
			m.game, err = game.Undo(plies)
		}
	case boarddv1.EventKind_EVENT_KIND_REDONE:
		m.ply += plies
		if game, ok := m.game.(board.Unfinished); ok {
			m.game, err = game.Redo(plies)
		}
	default: // an ending, which moves nothing
	}
	if err != nil || m.ply < 0 || m.ply >= len(m.boards) {
		return cmp.Or(err, errors.New("there is no such ply"))
	}
	if placement := m.now().quad().Placement(); !strings.HasPrefix(event.Game.Fen, placement+" ") ||
		(m.game != nil && m.game.Position().FEN() != event.Game.Fen) {
		return fmt.Errorf("it says %s, but leads to %s", event.Game.Fen, placement)
	}
	return nil
}

func (m *model) begin(game *boarddv1.Game) error {
	quad, err := board.ParsePlacement(game.Fen)
	m.boards = []*cells{{}}
	for s, p := range quad.Pieces() {
		m.now()[s].piece = p
	}
	if game.Lab || err != nil {
		return err
	}
	parse := board.ParseFEN
	if game.Chess960 {
		parse = board.ParseChess960FEN
	}
	position, err := parse(game.Fen)
	m.game = board.GameFrom(position, board.Rules{})
	return err
}

func (m *model) move(move *boarddv1.Move) error {
	before, after := m.now(), *m.now()
	m.ply++
	m.boards = append(m.boards[:m.ply], &after)
	to, _ := piece.ParseSquare(move.ToSquare)
	from, err := piece.ParseSquare(move.FromSquare)
	if err != nil {
		after[to] = cell{piece: pieceOf(move.Kind, move.Color)}
		return nil // a replace has no origin
	}
	legs := [][2]piece.Square{{from, to}}
	if m.game != nil {
		legal, err := m.game.Position().ParseMove(move.Uci)
		game, open := m.game.(board.Unfinished)
		if err != nil || !open {
			return cmp.Or(err, errors.New("the game was over"))
		}
		m.game, _, _ = game.Play(legal)
		if rook, rookTo := legal.Rook(); legal.IsCastling() {
			legs = append(legs, [2]piece.Square{rook, rookTo})
		}
		after[legal.CapturedOn()] = cell{}
	}
	for _, leg := range legs {
		after[leg[0]] = cell{}
	}
	for _, leg := range legs {
		if after[leg[1]] = before[leg[0]]; leg[0] != leg[1] {
			after[leg[1]].history = stepText(leg[0].String(), leg[1].String(), move.Captured != 0) + before[leg[0]].history
		}
	}
	if move.Promotion != 0 {
		after[to].piece = pieceOf(move.Promotion, move.Color)
	}
	return nil
}
