package pgn

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

var standardStart = board.StartPosition()

type variant uint8

const (
	unsupported variant = iota
	unnamed             // the FEN decides
	standard
	chess960
)

var variants = map[string]variant{
	"": unnamed, "fromposition": unnamed,
	"standard": standard, "normal": standard, "chess": standard, "classical": standard, "orthodox": standard,
	"960": chess960, "chess960": chess960, "frc": chess960, "dfrc": chess960, "wildfr": chess960, "freestyle": chess960,
	"fischerandom": chess960, "fischerrandom": chess960, "fisherrandom": chess960,
}

// variantNamed ignores case, punctuation and a final "chess".
func variantNamed(name string) variant {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -_/?.", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
	if known, ok := variants[name]; ok {
		return known
	}
	return variants[strings.TrimSuffix(name, "chess")]
}

func fenOf(tags Tags) string { return strings.Trim(tags.Get("FEN"), " ?") }

// startOf returns the position that a game's tags set up.
func startOf(tags Tags) (board.Position, error) {
	name, fen := tags.Get("Variant"), fenOf(tags)
	switch rules := variantNamed(name); {
	case rules == unsupported:
		return board.Position{}, fmt.Errorf("the variant %.40q is not supported, only standard chess and Chess960", name)
	case rules == chess960 && fen == "":
		return board.ParseChess960FEN(standardStart.FEN())
	case fen == "":
		return standardStart, nil
	case rules == chess960, rules == unnamed && needsChess960(fen):
		return board.ParseChess960FEN(fen)
	default:
		return board.ParseFEN(fen)
	}
}

// needsChess960 reports whether a FEN's castling rights all hold in Chess960,
// and only there. A careless KQkq in a standard position rarely does.
func needsChess960(fen string) bool {
	plain, plainErr := board.ParseFEN(fen)
	shuffled, err := board.ParseChess960FEN(fen)
	fields := strings.Fields(fen)
	if plainErr != nil || err != nil || len(fields) < 3 {
		return false
	}
	rooks := shuffled.CastlingRooks()
	return rooks != plain.CastlingRooks() && rooks.Count() == len(fields[2])
}

// checkPass says why a null move cannot stand in a position, if it cannot.
func checkPass(p board.Position, depth int) error {
	switch {
	case !p.CanPass():
		return errors.New("a null move cannot answer a check")
	case depth == 0 && p.CountMoves() == 0:
		return errors.New("a null move cannot follow a stalemate")
	default:
		return nil
	}
}

// moveNumber returns "12." for White's move and "12..." for Black's.
func moveNumber(p *board.Position) string {
	if p.Turn() == piece.Black {
		return strconv.Itoa(p.MoveNumber()) + "..."
	}
	return strconv.Itoa(p.MoveNumber()) + "."
}
