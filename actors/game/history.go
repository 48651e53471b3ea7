package game

import (
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// histories holds each square's history. It is kept by file, which is a column of
// the board. A file is copied when it is written, so copies of a game can share the others.
type histories [8]*[8]*actorv1.History

// History returns the moves of the piece that a square should hold.
func (g *Game) History(s piece.Square) *actorv1.History {
	file := g.histories[s.File()]
	if file == nil || g.mirror.At(s) == piece.Blank {
		return nil // A piece that leaves a square need not erase its history there.
	}
	return file[s.Rank()]
}

func (g *Game) setHistory(s piece.Square, history *actorv1.History) {
	var file [8]*actorv1.History
	if shared := g.histories[s.File()]; shared != nil {
		file = *shared
	}
	file[s.Rank()] = history
	g.histories[s.File()] = &file
}

// AdoptHistory reports whether a square's copy of a history equals the game's own. If so,
// the game keeps the square's copy. That is only for speed: SameHistory stops at equal pointers.
func (g *Game) AdoptHistory(s piece.Square, reported *actorv1.History) bool {
	own := g.History(s)
	if !SameHistory(own, reported) {
		return false
	}
	if own != reported {
		g.setHistory(s, reported)
	}
	return true
}

// SameHistory compares two histories, move by move.
func SameHistory(a, b *actorv1.History) bool {
	for ; a != b; a, b = a.Earlier, b.Earlier {
		if a == nil || b == nil || a.From != b.From || a.To != b.To || a.Captured != b.Captured {
			return false
		}
	}
	return true
}
