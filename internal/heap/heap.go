// Package heap sets the pace of Go's collector. Its default, to let the heap
// double, collects a small one many times a second and wastes gigabytes on a large one.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	leastRoom = 128 << 20
	ampleRoom = 160 << 20
	// Go also counts a heap as 4 MiB times the percentage, however small it is.
	mostPercent  = 100 * leastRoom / (4 << 20)
	leastPercent = 30
)

// Pace takes effect for the rest of the process, unless the user has set GOGC.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjust(debug.SetMemoryLimit(-1))
	}
})

// adjust runs again after each collection, which is what frees its bait.
func adjust(usersLimit int64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/memory/classes/heap/unused:bytes"},
	}
	metrics.Read(samples)
	live, other := samples[0].Value.Uint64(), samples[1].Value.Uint64()+samples[2].Value.Uint64()
	debug.SetGCPercent(percent(live))
	// On a busy machine this runs late. The limit keeps a small heap's percentage
	// from being applied in full to one that has grown since.
	debug.SetMemoryLimit(min(usersLimit, int64(2*(live+other+leastRoom))))
	runtime.AddCleanup(new([64]byte), adjust, usersLimit)
}

// percent is how far a heap may grow before it is collected again.
func percent(liveBytes uint64) int {
	room := min(liveBytes+leastRoom, ampleRoom)
	return int(min(max(100*room/max(liveBytes, 1), leastPercent), mostPercent))
}
