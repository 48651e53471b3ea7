//go:build !js

package web

import (
	"net/http"
	"time"

	"github.com/boardd/boardd/internal/dashboard"
)

// This file has what suits a server, and host_js.go has the same for a browser's worker.

const maxSearchTime = 10 * time.Second // on the core, so twice that with its rests

func withPage(runs http.Handler) http.Handler { return dashboard.Handler(runs) }

// rest leaves the processor to the games that are served beside the workbench.
func rest(until time.Time) { time.Sleep(time.Until(until)) }
