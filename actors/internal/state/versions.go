package state

import "github.com/boardd/boardd/actors/internal/api"

// Versions maps idempotency keys to versions. Unlike Go's map it is a value:
// With leaves the original as it was. The zero Versions is empty.
type Versions struct{ root *node }

// node is one of a digital search tree. Keys are hashed, so the tree needs no balancing.
type node struct {
	digest  api.Digest
	version uint64
	below   [4]*node
}

func branch(digest api.Digest, depth int) byte { return digest[depth/4] >> (depth % 4 * 2) & 3 }

// Get returns a key's version, or 0.
func (v Versions) Get(key string) uint64 {
	digest := api.DigestOf([]byte(key))
	for n, depth := v.root, 0; n != nil; n, depth = n.below[branch(digest, depth)], depth+1 {
		if n.digest == digest {
			return n.version
		}
	}
	return 0
}

// With returns the map with one key set.
func (v Versions) With(key string, version uint64) Versions {
	digest := api.DigestOf([]byte(key))
	link := &v.root
	for depth := 0; *link != nil; depth++ {
		n := new(**link) // only the nodes on the way to the key are copied
		if *link = n; n.digest == digest {
			n.version = version
			return v
		}
		link = &n.below[branch(digest, depth)]
	}
	*link = &node{digest: digest, version: version}
	return v
}
