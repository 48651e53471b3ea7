//go:build !race

package testkit

// Race reports whether the race detector is on, which makes long tests many times longer.
const Race = false
