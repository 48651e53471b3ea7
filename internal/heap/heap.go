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
	ampleRoom = 1 << 30
	// Go also counts a heap as 4 MiB times the percentage, however small it is.
	mostPercent  = 100 * leastRoom / (4 << 20)
	leastPercent = 60
)

// Pace takes effect for the rest of the process, unless the user has set GOGC.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjust(0)
	}
})

// adjust runs again after each collection, which is what frees its bait.
func adjust(int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percent(live[0].Value.Uint64()))
	runtime.AddCleanup(new([64]byte), adjust, 0)
}

// percent is how far a heap may grow before it is collected again.
func percent(liveBytes uint64) int {
	room := min(liveBytes+leastRoom, ampleRoom)
	return int(min(max(100*room/max(liveBytes, 1), leastPercent), mostPercent))
}
