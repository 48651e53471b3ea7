package supervisor

import "runtime"

// HoldsLock reports whether the watchdog's lock is held, and stays held while others get to run.
func (t *Tree) HoldsLock() bool {
	for range 1000 {
		if t.watchdog.mu.TryLock() {
			t.watchdog.mu.Unlock()
			return false
		}
		runtime.Gosched()
	}
	return true
}
