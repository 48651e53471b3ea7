package web

import (
	"net/http"
	"syscall/js"
	"time"
)

// WebAssembly is several times slower than a server, and a laptop may be slower again. Only the one who asked has to wait.
const maxSearchTime = 2 * time.Minute

// withPage leaves the page out. The browser has it already, and should not download it again inside the engine.
func withPage(runs http.Handler) http.Handler { return runs }

// rest lets the worker take its next events, which may be a step or the end of a search. It has no games to leave time for.
// It waits for a message to itself, because browsers delay timers, and most of all in a hidden tab.
func rest(time.Time) {
	wakeUps.Get("port1").Call("postMessage", nil)
	<-woken
}

// Only the holder of the core rests, so one wake-up at most is on its way.
var (
	woken   = make(chan struct{}, 1)
	wakeUps = js.Global().Get("MessageChannel").New()
)

func init() {
	wakeUps.Get("port2").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		woken <- struct{}{}
		return nil
	}))
}
