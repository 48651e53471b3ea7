package state

import (
	"google.golang.org/protobuf/proto"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// About how many bytes of memory each takes.
const (
	plySize   = 650
	keySize   = 64
	entrySize = 1000 // decoded
)

// Size estimates the memory of a game with some plies, that was imported from a score or from none.
func Size(plies int, score string) int { return plies*plySize + len(score) }

// Size estimates the memory that the game holds.
func (g *Game) Size() int {
	return Size(int(g.Core.Ply()+g.Core.Undone()), g.source.Score()) + int(g.View().Version)*keySize
}

// ReplaySize estimates the memory that entries take, with the game that they replay to.
func ReplaySize(entries []*journalv1.Entry) int {
	if len(entries) == 0 {
		return 0
	}
	last := entries[len(entries)-1].GetEvent().GetGame()
	size := Size(int(last.GetPly()+last.GetRedoable()), entries[0].GetScore()) + len(entries)*entrySize
	for _, entry := range entries {
		if entry.GetRevision() != nil {
			size += proto.Size(entry) // which has the file's text and tags
		}
	}
	return size
}
