//go:build !js

package web

import "time"

const maxSearchTime = 10 * time.Second // on the core, so twice that with its rests

// rest leaves the processor to the games that are served beside the workbench.
func rest(until time.Time) { time.Sleep(time.Until(until)) }
