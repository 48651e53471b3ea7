package api

import (
	"slices"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxGameID = 64
	maxToken  = 128 // bytes in a request id, an xtra or a message's name
)

// CheckGameID returns the refusal for an id that no game can have, or nil.
func CheckGameID(id string) error {
	if id == "" {
		return BadField("game_id", "is missing")
	}
	for i, c := range []byte(id) {
		letter, digit := (c|0x20)-'a' < 26, c-'0' < 10
		if i >= maxGameID || (!letter && !digit && c != '-' && c != '_') {
			return BadField("game_id", "%.70q is not up to %d letters, digits, '-' and '_'", id, maxGameID)
		}
	}
	return nil
}

// CheckToken refuses a text of the caller's own choosing that is too long.
func CheckToken(field, token string) error {
	if len(token) > maxToken {
		return BadField(field, "is %d bytes long, and the limit is %d", len(token), maxToken)
	}
	return nil
}

// ParseSquare reads a field that names a square.
func ParseSquare(field, text string) (piece.Square, error) {
	s, err := piece.ParseSquare(text)
	if err != nil {
		return 0, BadField(field, "%v", err)
	}
	return s, nil
}

// Route is a message that names the two squares of a move.
type Route interface {
	GetFromSquare() string
	GetToSquare() string
	GetCastle() bool
}

// ParseIntent reads the move that a message asks for.
func ParseIntent(r Route, promotion boarddv1.Kind) (intent board.Intent, err error) {
	intent.Castle = r.GetCastle()
	if intent.From, err = ParseSquare("from_square", r.GetFromSquare()); err != nil {
		return intent, err
	}
	if intent.To, err = ParseSquare("to_square", r.GetToSquare()); err != nil {
		return intent, err
	}
	intent.Promotion, err = parseKind("promotion", promotion)
	return intent, err
}

func parseKind(field string, kind boarddv1.Kind) (piece.Kind, error) {
	if kind < 0 || kind > boarddv1.Kind_KIND_KING {
		return piece.None, BadField(field, "%d is not a kind of piece", kind)
	}
	return piece.Kind(max(kind, boarddv1.Kind_KIND_NONE) - boarddv1.Kind_KIND_NONE), nil
}

// ColorOf puts a side in the API's terms.
func ColorOf(c piece.Color) boarddv1.Color { return boarddv1.Color_COLOR_WHITE + boarddv1.Color(c) }

// ParseColor reads a field that must name a side.
func ParseColor(color boarddv1.Color) (piece.Color, error) {
	if color != boarddv1.Color_COLOR_WHITE && color != boarddv1.Color_COLOR_BLACK {
		return 0, BadField("color", "must be COLOR_WHITE or COLOR_BLACK")
	}
	return piece.Color(color - boarddv1.Color_COLOR_WHITE), nil
}

// ParsePiece reads a kind and a colour. No kind is a blank.
func ParsePiece(kind boarddv1.Kind, color boarddv1.Color) (piece.Piece, error) {
	k, err := parseKind("kind", kind)
	if err != nil || k == piece.None {
		return piece.Blank, err
	}
	c, err := ParseColor(color)
	return piece.Of(c, k), err
}

var statuses = [...]boarddv1.Status{
	0:                          boarddv1.Status_STATUS_ONGOING,
	board.Checkmate:            boarddv1.Status_STATUS_CHECKMATE,
	board.Stalemate:            boarddv1.Status_STATUS_STALEMATE,
	board.InsufficientMaterial: boarddv1.Status_STATUS_INSUFFICIENT_MATERIAL,
	board.FivefoldRepetition:   boarddv1.Status_STATUS_FIVEFOLD_REPETITION,
	board.SeventyFiveMoves:     boarddv1.Status_STATUS_SEVENTYFIVE_MOVES,
	board.ThreefoldRepetition:  boarddv1.Status_STATUS_THREEFOLD_REPETITION,
	board.FiftyMoves:           boarddv1.Status_STATUS_FIFTY_MOVES,
	board.Resignation:          boarddv1.Status_STATUS_RESIGNATION,
	board.Agreement:            boarddv1.Status_STATUS_AGREEMENT,
	board.Timeout:              boarddv1.Status_STATUS_TIMEOUT,
	board.Adjudication:         boarddv1.Status_STATUS_ADJUDICATION,
	board.Aborted:              boarddv1.Status_STATUS_ABORTED,
}

// StatusOf puts an ending in the API's terms. With 0 the game goes on.
func StatusOf(ending board.Ending) boarddv1.Status { return statuses[ending] }

// EndingOf is the inverse of StatusOf.
func EndingOf(status boarddv1.Status) board.Ending {
	return board.Ending(max(slices.Index(statuses[:], status), 0))
}

// PageSize gives the size that a caller asked for, within bounds.
func PageSize(asked, usual uint32) int {
	const most = 1000
	if asked == 0 {
		return int(usual)
	}
	return int(min(asked, most))
}

// ImportPrefix begins the id of every imported game, and of no other.
const ImportPrefix = "pgn-"

// IsImported reports whether a game came from a file.
func IsImported(game *boarddv1.Game) bool { return strings.HasPrefix(game.GetId(), ImportPrefix) }

// AsImported reports whether a game came from a file, and has not changed since its moves were played.
func AsImported(game *boarddv1.Game) bool { return IsImported(game) && game.Version <= 2 }
