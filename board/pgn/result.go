package pgn

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

const (
	whiteWins  = "1-0"
	blackWins  = "0-1"
	drawn      = "1/2-1/2"
	bothLose   = "0-0"
	unfinished = "*"
)

// ParseResult reads a result as people write it, such as "1:0" or "½-½". It
// returns "1-0", "0-1", "1/2-1/2", "*", or one that only an arbiter gives:
// "0-0", "1/2-0" or "0-1/2".
func ParseResult(text string) (string, error) {
	if text = strings.TrimSpace(text); text == unfinished {
		return unfinished, nil
	}
	if result, size := cutResult(text); size > 0 && size == len(text) {
		return result, nil
	}
	return "", fmt.Errorf("a result is 1-0, 0-1, 1/2-1/2, *, 0-0, 1/2-0 or 0-1/2, not %.20q", text)
}

var scorePattern = regexp.MustCompile(`^(1/2|½|1|0)(?: ?[\p{Pd}−:] ?(1/2|½|1|0))?`)

// cutResult reads a finished game's result from the start of a text. The size
// is zero if there is none.
func cutResult(text string) (result string, size int) {
	for _, result := range []string{whiteWins, blackWins, drawn} {
		if strings.HasPrefix(text, result) && endsWord(text[len(result):]) {
			return result, len(result)
		}
	}
	match := scorePattern.FindStringSubmatch(text[:min(len(text), maxWordBytes)])
	if match == nil || !endsWord(text[len(match[0]):]) {
		return "", 0
	}
	switch result := strings.ReplaceAll(match[1]+"-"+match[2], "½", "1/2"); result {
	case whiteWins, blackWins, drawn, bothLose, "1/2-0", "0-1/2":
		return result, len(match[0])
	case "1/2-":
		return drawn, len(match[0])
	default:
		return "", 0
	}
}

// Outcome is how a recorded game ended.
type Outcome struct {
	// Result is the recorded one, or if there is none, that of a mate or a stalemate.
	Result string
	// Ending is what the final position or the Termination tag shows. It is 0 for
	// an unfinished game, and [board.Adjudication] where only the result is known.
	Ending board.Ending
	// Overruled is the mate or the stalemate that Result contradicts, or 0.
	Overruled board.Ending
}

func (o Outcome) warning() string {
	if o.Overruled == 0 {
		return ""
	}
	return fmt.Sprintf("the result %s contradicts the %v, and is kept as an adjudication", o.Result, o.Overruled)
}

// Outcome works out how the game ended. Its moves must be legal.
func (g *Game) Outcome() Outcome {
	final, recorded := g.Final(), cmp.Or(g.Result, unfinished)
	if final.CountMoves() == 0 {
		forced := Outcome{Result: drawn, Ending: board.Stalemate}
		if final.InCheck() {
			forced = Outcome{Result: [...]string{piece.White: blackWins, piece.Black: whiteWins}[final.Turn()], Ending: board.Checkmate}
		}
		if recorded == unfinished || recorded == forced.Result {
			return forced
		}
		return Outcome{recorded, board.Adjudication, forced.Ending}
	}
	if recorded == unfinished {
		return Outcome{Result: unfinished}
	}
	ending := endingNamed(g.Tags.Get("Termination"), recorded)
	if ending == 0 && recorded == drawn && final.InsufficientMaterial() {
		ending = board.InsufficientMaterial
	}
	return Outcome{Result: recorded, Ending: cmp.Or(ending, board.Adjudication)}
}

// terminations are the standard's values of the Termination tag, and how the
// sentences of chess sites end: "Ada won on time".
var terminations = []struct {
	suffix    string
	ending    board.Ending
	win, draw bool // the results that it can have
}{
	{"time forfeit", board.Timeout, true, true},
	{"on time", board.Timeout, true, true},
	{"timeout", board.Timeout, true, true},
	{"timeout vs insufficient material", board.Timeout, false, true},
	{"resignation", board.Resignation, true, false},
	{"agreement", board.Agreement, false, true},
	{"repetition", board.ThreefoldRepetition, false, true},
	{"50-move rule", board.FiftyMoves, false, true},
	{"adjudication", board.Adjudication, true, true},
}

func endingNamed(termination, result string) board.Ending {
	termination = strings.ToLower(strings.Trim(termination, " ."))
	for _, t := range terminations {
		if strings.HasSuffix(termination, t.suffix) && (t.win && (result == whiteWins || result == blackWins) || t.draw && result == drawn) {
			return t.ending
		}
	}
	return 0
}

// result reads the Result tag, and is empty if that holds none.
func (t Tags) result() string {
	result, _ := cutResult(strings.TrimSpace(t.Get("Result")))
	return result
}
