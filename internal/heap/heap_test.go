package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func TestPercent(t *testing.T) {
	for liveMiB, want := range map[uint64]int{0: 3200, 2: 3200, 32: 500, 80: 200, 160: 100, 320: 50, 3000: 30, 1 << 20: 30} {
		if got := percent(liveMiB << 20); got != want {
			t.Errorf("%d MiB: got %d, want %d", liveMiB, got, want)
		}
	}
}

func TestThePaceFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	Pace()
	collectUntil := func(done func(percent uint64) bool) {
		setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 10_000 {
			if metrics.Read(setting); done(setting[0].Value.Uint64()) {
				return
			}
			runtime.GC()
		}
		t.Fatal("the percentage stays at", setting[0].Value.Uint64())
	}
	if limit := debug.SetMemoryLimit(-1); limit >= 512<<20 {
		t.Errorf("a small heap may grow to %d MiB before the pace is set again", limit>>20)
	}
	games := make([]byte, 200<<20)
	collectUntil(func(percent uint64) bool { return percent < 200 })
	runtime.KeepAlive(games)
	collectUntil(func(percent uint64) bool { return percent > 1000 })
}
