// Package perft counts move sequences, on the mirror or through the squares.
package perft

import (
	"sync"
	"sync/atomic"

	"github.com/boardd/boardd/board"
)

// Branch is the number of sequences that begin with one move.
type Branch struct {
	Move  string // in UCI
	Nodes uint64
}

// Total adds the branches up.
func Total(branches []Branch) (nodes uint64) {
	for _, b := range branches {
		nodes += b.Nodes
	}
	return nodes
}

// Mirror counts to a depth of 1 or more with the move generator that the coordinator uses.
func Mirror(position board.Position, depth, threads int) []Branch {
	// Two plies are split off, which makes jobs small enough to share out evenly.
	type job struct {
		branch   int
		position board.Position
		depth    int
	}
	var jobs []job
	var branches []Branch
	for i, m := range position.Moves() {
		branches = append(branches, Branch{Move: position.UCI(m)})
		next := position.After(m)
		if depth == 1 {
			branches[i].Nodes = 1
			continue
		}
		for _, reply := range next.Moves() {
			jobs = append(jobs, job{i, next.After(reply), depth - 2})
		}
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range threads {
		workers.Go(func() {
			for n := taken.Add(1); n <= int64(len(jobs)); n = taken.Add(1) {
				j := jobs[n-1]
				atomic.AddUint64(&branches[j.branch].Nodes, j.position.Perft(j.depth))
			}
		})
	}
	workers.Wait()
	return branches
}
