package retention

import (
	"time"

	"github.com/boardd/boardd/actors"
)

const (
	// ShortestOutage is the least standstill of a running server's uptime that has a grace.
	ShortestOutage = time.Second
	// KeptGraces is how many graces a journal remembers. A game that is not called through more outages loses the oldest.
	KeptGraces = 64
	// longestGrace is the longest that a stock gRPC client waits between two tries at connecting.
	longestGrace = 2 * time.Minute
)

// GraceAfter returns the grace of an outage at some uptime. A client that backs
// off waits at most about as long again as it has waited already.
func GraceAfter(uptime, outage time.Duration) actors.Grace {
	return actors.Grace{From: uptime, Until: uptime + min(outage, longestGrace)}
}
