package puzzles

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
)

// journal is how the journal stands, and entry is what it is asked to append.
type (
	journal struct{ epoch, version uint64 }
	entry   struct{ epoch, version uint64 }
)

// appendRule forges each append, so that the real journal stores it exactly if the rule accepts it.
func appendRule(accepts func(journal, entry) bool) chess.Tamper {
	return chess.Tamper{Journal: func(real plain.Journal, request any) any {
		asked, ok := request.(*coordinator.Append)
		if !ok {
			return request
		}
		forged, j := *asked, journal{real.Epoch, uint64(len(real.Entries))}
		forged.Epoch, forged.Entry.Version = j.epoch, 0
		if accepts(j, entry{asked.Epoch, asked.Entry.Version}) {
			forged.Entry.Version = j.version + 1
		}
		return &forged
	}}
}

func writtenTwice() Puzzle {
	version := chessVersions("accepts", bishopToF4(), chess.Faults{Journal: workbench.Repeat}, appendRule)
	return Puzzle{
		Name: "entry", Title: "Written twice", Level: easy, Lesson: 6, Check: movesAreMade, Faults: 1,
		Story: "A move counts once the journal has stored it. Each entry of the journal is the next version of the game: 1, 2, 3 and so on. " +
			"Each coordinator also has an epoch, which is a number that the journal gave it when it started. " +
			"The journal stores an entry if this function returns true.\n\n" +
			"You may repeat one message to the journal. Have one move stored twice.",
		Version: version(func(j journal, e entry) bool {
			// Only the newest coordinator may write.
			return e.epoch == j.epoch
		}),
		Hints: []string{
			"The function asks who wrote the entry. Does a copy have a different writer?",
			"Deliver the messages until `append` is in flight. Then repeat it.",
		},
		Fixes: []Fix{{
			Label: "Accept only the very next version.",
			Version: version(func(j journal, e entry) bool {
				return e.epoch == j.epoch && e.version == j.version+1
			}),
			Why: "An append now says what the journal must hold before it. After the first copy that is no longer true, so the second is refused.",
		}, {
			Label: "Refuse a version that is older than the journal's.",
			Version: version(func(j journal, e entry) bool {
				return e.epoch == j.epoch && e.version >= j.version
			}),
			Why: "When the copy arrives, its version is equal to the journal's, and not older. So it is stored again.",
		}},
		Moral: "Make a write say what it expects to find. This is called compare-and-swap, and it makes a repeat harmless. boardd's journal does it in `actors/plain/journal.go`.",
	}
}
