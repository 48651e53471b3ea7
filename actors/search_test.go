package actors_test

import (
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Each game's Event is its letter.
const archive = `
[Event "a"][Date "1858.11.02"][White "Morphy, Paul"][Black "O'Kelly de Galway, Albéric"] 1-0
[Event "b"][Date "1858.??.??"][White "Anderssen,Adolf"][Black "Paul Morphy"] 0-1
[Event "c"][Date "1924.3.22"][White "Réti, Richard"][Black "Paulsen, Louis"] 1/2
[Event "d"][Date "????.??.??"][White "Ståhlberg (?)"][Black "Łasker-Weiß"] *
[Event "e"][Date "2024-01-05"][White "Таль, Михаил"][Black "Ivan Nagy"] 1/2-0
`

// unsummarized lists games as a journal does that has lost their summaries: every game is likely.
type unsummarized struct{ actors.Journal }

func (j unsummarized) List(cursor uint64, limit int, filter actors.Filter, done func([]*boarddv1.Game, uint64, error)) {
	j.Journal.List(cursor, limit, allLikely{filter}, done)
}

type allLikely struct{ actors.Filter }

func (allLikely) Likely([]byte) bool { return true }

func TestFindingGames(t *testing.T) {
	type find = boarddv1.ListGamesRequest
	for _, summaries := range []bool{true, false} {
		bubble(t, func(r *rig) {
			if _, err := r.importGames(archive); err != nil {
				r.Fatal(err)
			}
			for request, want := range map[*find]string{
				{Player: "Paul Morphy"}: "ba", {Player: "Morphy "}: "ba", {Player: "morphy, p."}: "ba", {Player: "orph"}: "ba",
				{Player: "paul"}: "cba", {Player: "hy, Pa"}: "a", {Player: "Morphy Anderssen"}: "", {Player: "Morphy, R"}: "", {Player: "M. Morphy"}: "",
				{Player: "reti"}: "c", {Player: "RE\u0301TI"}: "c", {Player: "alberic okelly"}: "a", {Player: "O’Kelly"}: "a",
				{Player: "adolf anderssen"}: "b", {Player: "weiss lasker"}: "d", {Player: "stahlberg"}: "d", {Player: "(?"}: "d",
				{Player: "михаил таль"}: "e", {Player: "anna"}: "",
				{Player: "morphy", Color: white}: "a", {Player: "morphy", Color: black}: "b", {Player: "?", Color: black}: "",
				{Results: []string{"½-½", "*"}}: "dc", {Results: []string{"1/2-0"}}: "e", {Player: "morphy", Results: []string{"0-1"}}: "b",
				{DateFrom: "1858", DateTo: "1858"}: "ba", {DateTo: "1858-10"}: "b", {DateFrom: "1858.11.02"}: "ecba", {DateFrom: "1859"}: "ec",
				{DateFrom: "1924/03/22", DateTo: "2024.01.04"}: "c", {DateTo: "2024-01"}: "ecba",
			} {
				var got strings.Builder
				for _, game := range r.list(request) {
					got.WriteString(game.Event)
				}
				if got.String() != want {
					r.Errorf("%v lists %q, want %q", request, &got, want)
				}
			}
			for _, bad := range []*find{
				{Color: white}, {Player: "x", Color: 7}, {Results: []string{"2-0"}}, {DateFrom: "02.11.1858"}, {DateTo: "1858.13"},
				{DateFrom: "1900", DateTo: "1899"}, {Player: strings.Repeat("x", 256)},
			} {
				r.refuses(bad, codes.InvalidArgument, "INVALID_FIELD")
			}
		}, func(c *actors.Config) {
			if !summaries {
				c.Journal = unsummarized{c.Journal}
			}
		})
	}
}
