package board

import (
	"hash/maphash"
	"math/bits"
)

// shortWalk is how many plies it is cheaper to look through than to index.
const shortWalk = 40

// countOccurrences works out how often the node's position has stood, this time included.
func (n *node) countOccurrences() {
	past := n.earlier
	if n.position.halfmove > shortWalk {
		n.index, past = past.indexed().with(n)
	}
	n.occurrences = 1
	// Nothing before the last capture or pawn move can come again. From where
	// an index points this takes one step, unless two hashes collide.
	for ; past != nil && uint32(n.ply-past.ply) <= n.position.halfmove; past = past.earlier {
		if n.position.repeats(&past.position) {
			n.occurrences += past.occurrences
			return
		}
	}
}

// index finds a position among those since the last capture or pawn move, in
// a logarithm of their number. It is a binary trie of their hashes, seen from
// the latest, so adding one changes nothing that other games may share.
type index struct {
	node *node
	hash uint64
	// forks[i] is the latest earlier index whose hash first differs from this one at bit i.
	forks []*index
}

// indexed returns the index that ends with a node. Only those past shortWalk keep theirs.
func (n *node) indexed() *index {
	if n == nil {
		return nil
	}
	if n.index != nil {
		return n.index
	}
	var earlier *index
	if n.position.halfmove > 0 {
		earlier = n.earlier.indexed()
	}
	built, _ := earlier.with(n)
	return built
}

var hashSeed = maphash.MakeSeed()

// with returns the index with one more node, and the latest that had the same hash, if any.
func (x *index) with(n *node) (longer *index, twin *node) {
	hash := maphash.Comparable(hashSeed, n.position.Key())

	forks := make([]*index, 0, 64)
	for x != nil {
		if x.hash == hash {
			forks, twin = append(forks, x.forks[min(len(forks), len(x.forks)):]...), x.node
			break
		}
		// Up to the bit at which they part, the two have the same forks.
		parting := bits.TrailingZeros64(x.hash ^ hash)
		for len(forks) < parting {
			forks = append(forks, x.fork(len(forks)))
		}
		forks, x = append(forks, x), x.fork(parting)
	}
	return &index{n, hash, append([]*index(nil), forks...)}, twin
}

func (x *index) fork(bit int) *index {
	if bit >= len(x.forks) {
		return nil
	}
	return x.forks[bit]
}
