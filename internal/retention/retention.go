// Package retention says what a journal retains, whichever store holds it: its
// games, its latest changes, the graces of its outages, and what is left of a
// deleted game. The embedded store and PostgreSQL both follow it, so a caller
// cannot tell them apart, and one can be copied into the other.
package retention

// KeptChanges is how many of its latest changes a journal can list in order.
// The changes are kept in a ring, so nothing has to clear the old ones away.
const KeptChanges = 100_000

// Lost reports whether the changes after a position are unknown, given the latest.
func Lost(after, last uint64) bool { return after == 0 || after > last || last-after > KeptChanges }
