package search

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board/pgn"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Pairing is what the imports of one game have in common while its file grows: a
// hash of its start and of the six tags that say who played whom, where and when.
// Several games may share one. Journals store it, so the way it is made never changes.
type Pairing api.Digest

// PairingOf returns the pairing of a file's game, if its tags are known.
func PairingOf(game *pgn.Game) (_ Pairing, known bool) {
	return pairing(game.Start.FEN(), game.Start.IsChess960(), game.Tags.Get)
}

// StoredPairing returns the pairing of the game that an entry creates, if that is an import whose tags are known.
func StoredPairing(first *journalv1.Entry) (_ Pairing, known bool) {
	game := first.GetEvent().GetGame()
	if !api.IsImported(game) {
		return Pairing{}, false
	}
	return pairing(game.Fen, game.Chess960, func(name string) string { return tags.Find(first.Tags, name).GetValue() })
}

func pairing(fen string, chess960 bool, tag func(name string) string) (_ Pairing, known bool) {
	text := fmt.Appendf(nil, "%s %t", fen, chess960)
	for _, name := range []string{"Event", "Site", "Date", "Round", "White", "Black"} {
		// The PGN writer turns control characters into spaces. Treat them as spaces
		// here too, so that a game has the same pairing after it has been exported.
		words := strings.FieldsFunc(tag(name), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
		value := strings.Join(words, " ")
		if strings.Trim(value, "?") == "" || name == "Date" && strings.Contains(value, "?") {
			return Pairing{}, false
		}
		text = append(append(text, '\n'), value...)
	}
	return Pairing(api.DigestOf(text)), true
}
