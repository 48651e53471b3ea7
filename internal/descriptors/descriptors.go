// Package descriptors divides the file descriptors that the process may have,
// so that no number of connections leaves the store without any.
package descriptors

const (
	// spare is for the listeners, the files that a reload reads, and whatever the store opens past its soft limit.
	spare = 64
	// Pebble takes no fewer than the first, and by default the second.
	leastForStore, mostForStore = 74, 1000
	leastForClients             = 16
	// unlimited stands for the limit of a system that has none.
	unlimited = 1 << 30
)

// Store is how many the embedded store may keep open. A server on PostgreSQL
// uses them for its connections to the database and to other nodes.
func Store() int { return min(max(limit()/4, leastForStore), mostForStore) }

// Peers is how many connections the cluster's port may have. They are part of [Store].
func Peers() int { return Store() / 2 }

// Clients is how many connections the gRPC and HTTP ports may have together.
func Clients() int { return max(limit()-Store()-spare, leastForClients) }
