package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A fake program takes one step of fake time for each stepWork of its work.
const (
	step, stepWork = 10 * time.Millisecond, 256
	longSteps      = 500
	endless        = 1 << 30
)

// fixture is a handler whose starts say how many steps a job takes, and how large its answer is.
type fixture struct {
	*testing.T
	handler              http.Handler
	tries, steps         atomic.Int32
	running, mostRunning atomic.Int32 // only one job changes these at a time
}

type fake struct {
	*fixture
	length, size int
}

func (f fake) Run(ctx context.Context, _ []string, progress Progress) (any, error) {
	return f.Search(ctx, 0, progress)
}

func (f fake) Search(ctx context.Context, _ int, progress Progress) (any, error) {
	f.tries.Add(1)
	f.mostRunning.Store(max(f.mostRunning.Load(), f.running.Add(1)))
	defer f.running.Add(-1)
	for n := range f.length {
		if ctx.Err() != nil {
			return fmt.Sprint("cut short after ", n), nil
		}
		time.Sleep(step)
		f.steps.Add(1)
		progress((n + 1) * stepWork)
	}
	return "complete" + strings.Repeat(".", f.size), nil
}

func withFixture(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t}
		f.handler = Handler(func(start string) (Program, error) {
			if start == "panic" {
				panic("a bug")
			}
			program := fake{fixture: f}
			_, err := fmt.Sscan(start, &program.length, &program.size)
			return program, err
		}, 1000)
		t.Cleanup(func() { time.Sleep(time.Minute) }) // The clients have left, and their jobs stop.
		test(f)
	})
}

type reply struct {
	*httptest.ResponseRecorder
	took time.Duration
}

func asking(steps, size, learner, faults int) string {
	return fmt.Sprintf(`{"start":"%d %d %d","faults":%d}`, steps, size, learner, faults)
}

func (f *fixture) serve(ctx context.Context, w http.ResponseWriter, route string, body io.Reader) {
	f.handler.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, "/workbench/"+route, body))
}

// post returns once the request has taken its place.
func (f *fixture) post(ctx context.Context, route, body string) <-chan reply {
	replied, began := make(chan reply, 1), time.Now()
	go func() {
		w := httptest.NewRecorder()
		f.serve(ctx, w, route, strings.NewReader(body))
		replied <- reply{w, time.Since(began)}
	}()
	synctest.Wait()
	return replied
}

func (f *fixture) expect(replied <-chan reply, status int, text string, within time.Duration) {
	f.Helper()
	r := <-replied
	if r.Code != status || !strings.Contains(r.Body.String(), text) || r.took > within {
		f.Errorf("got %d %.80q after %v, want %d %q within %v", r.Code, r.Body, r.took, status, text, within)
	}
}

func TestShortWorkPassesAnyAmountOfLongWork(t *testing.T) {
	for _, route := range []string{"run", "search"} {
		for _, crowd := range []int{3, 48, 1000} {
			withFixture(t, func(f *fixture) {
				for learner := range crowd {
					f.post(f.Context(), route, asking(longSteps, 0, learner, 2))
				}
				for round := range 5 {
					f.expect(f.post(f.Context(), "run", asking(2, 0, round, 0)), http.StatusOK, "complete", time.Second)
					for faults := range maxFaults + 1 {
						f.expect(f.post(f.Context(), "search", asking(2, 0, round, faults)), http.StatusOK, "complete", time.Second)
					}
					f.expect(f.post(f.Context(), "search", asking(30, 0, round, 2)), http.StatusOK, "complete", 8*time.Second)
				}
				if most := f.mostRunning.Load(); most > 5 {
					f.Errorf("of %d long jobs and one short one, %d held memory at once", crowd, most)
				}
			})
		}
	}
}

func TestAJobAloneIsTriedOnceAndTakesHalfTheTime(t *testing.T) {
	withFixture(t, func(f *fixture) {
		r := <-f.post(f.Context(), "search", asking(longSteps, 0, 0, 2))
		if r.Body.String() != `"complete"` || f.tries.Load() != 1 || r.took.Round(time.Second) != 2*longSteps*step {
			f.Errorf("%q after %d tries and %v", r.Body, f.tries.Load(), r.took)
		}
	})
}

func TestACrowdTakesHalfTheTime(t *testing.T) {
	withFixture(t, func(f *fixture) {
		for learner := range 40 {
			f.post(f.Context(), "run", asking(longSteps, 0, learner, 0))
			f.post(f.Context(), "search", asking(longSteps, 0, learner, learner%3))
		}
		time.Sleep(20 * time.Second)
		if worked := time.Duration(f.steps.Load()) * step; worked.Round(time.Second) != 10*time.Second {
			f.Errorf("it worked for %v of 20s", worked)
		}
	})
}

func TestOtherWorkDoesNotChangeHowFarASearchGets(t *testing.T) {
	for _, others := range []int{0, 10} {
		withFixture(t, func(f *fixture) {
			search := f.post(f.Context(), "search", asking(endless, 0, 0, 2))
			for learner := range others {
				f.post(f.Context(), "run", asking(longSteps, 0, learner, 0))
			}
			f.expect(search, http.StatusOK, fmt.Sprint("cut short after ", int(maxSearchTime/step)), time.Minute)
		})
	}
}

func TestAFullLaneRefusesAtOnce(t *testing.T) {
	withFixture(t, func(f *fixture) {
		for learner := range 1 + longWaiting {
			f.post(f.Context(), "search", asking(endless, 0, learner, 2))
			time.Sleep(3 * time.Second)
		}
		refused := f.post(f.Context(), "search", asking(endless, 0, 0, 1))
		f.expect(refused, http.StatusServiceUnavailable, "busy with other long searches: try again", 2*time.Second)
	})
	withFixture(t, func(f *fixture) {
		f.post(f.Context(), "run", asking(2, 0, -2, 0))
		oldest := f.post(f.Context(), "run", asking(2, 0, -1, 0))
		for learner := range shortWaiting {
			f.post(f.Context(), "run", asking(2, 0, learner, 0))
		}
		f.expect(oldest, http.StatusServiceUnavailable, "busy with other runs", 0)
	})
}

func TestAJobThatWasStoppedGivesNoVerdict(t *testing.T) {
	withFixture(t, func(f *fixture) {
		f.post(f.Context(), "run", asking(endless, 0, 0, 0))
		time.Sleep(5 * time.Second)
		f.expect(f.post(f.Context(), "run", asking(longSteps, 0, 1, 0)), http.StatusServiceUnavailable, "other long runs", maxWait)

		first, second := f.post(f.Context(), "search", asking(longSteps, 0, 0, 2)), f.post(f.Context(), "search", asking(longSteps, 0, 1, 2))
		f.expect(first, http.StatusOK, "complete", time.Minute)
		f.expect(second, http.StatusOK, "complete", time.Minute)
	})
}

func TestWorkStopsWhenItsLastClientLeaves(t *testing.T) {
	withFixture(t, func(f *fixture) {
		first, leaveFirst := context.WithCancel(f.Context())
		rest, leaveRest := context.WithCancel(f.Context())
		f.post(first, "search", asking(longSteps, 0, 0, 2))
		for learner := range 30 {
			f.post(rest, "search", asking(longSteps, 0, learner, 2))
			f.post(rest, "run", asking(longSteps, 0, learner, 0))
		}
		stays := f.post(f.Context(), "search", asking(longSteps, 0, 0, 2))
		leaveFirst()
		time.Sleep(time.Second)
		leaveRest()
		f.expect(stays, http.StatusOK, "complete", 12*time.Second)
		before := f.steps.Load()
		time.Sleep(time.Minute)
		if f.steps.Load() != before || f.running.Load() != 0 {
			f.Error("work goes on with no client")
		}
		f.expect(f.post(f.Context(), "search", asking(longSteps, 0, 0, 2)), http.StatusOK, "complete", 0)
		f.expect(f.post(f.Context(), "search", asking(longSteps, 0, 29, 2)), http.StatusOK, "complete", time.Minute)
	})
}

// stalled is a client that reads nothing until it is told to.
type stalled struct {
	*httptest.ResponseRecorder
	read chan struct{}
}

func (s stalled) Write(part []byte) (int, error) {
	<-s.read
	return s.ResponseRecorder.Write(part)
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestUnreadAnswersAreBounded(t *testing.T) {
	const size, clients = maxUnreadBytes / 16, 24
	withFixture(t, func(f *fixture) {
		before, read := liveHeap(), make(chan struct{})
		var writers []stalled
		for learner := range clients {
			w := stalled{httptest.NewRecorder(), read}
			writers = append(writers, w)
			go f.serve(f.Context(), w, "run", strings.NewReader(asking(0, size, learner, 0)))
			synctest.Wait()
		}
		if held := liveHeap() - before; held > maxUnreadBytes+size {
			f.Errorf("%d bytes are held", held)
		}
		f.expect(f.post(f.Context(), "run", asking(2, 0, 0, 0)), http.StatusOK, "complete", time.Second)
		close(read)
		synctest.Wait()
		whole := func(w stalled) bool { return w.Header().Get("Content-Length") == fmt.Sprint(w.Body.Len()) }
		if whole(writers[0]) || !whole(writers[clients-1]) {
			f.Error("the oldest answer should be cut off, and the newest should be whole")
		}
	})
}

func TestUnfinishedRequestsAreBounded(t *testing.T) {
	withFixture(t, func(f *fixture) {
		padding := strings.Repeat(" ", partBytes)
		for range maxLargeRequests {
			rest, sender := io.Pipe()
			f.Cleanup(func() { _ = sender.Close() })
			go f.serve(f.Context(), httptest.NewRecorder(), "run", io.MultiReader(strings.NewReader(padding), rest))
		}
		synctest.Wait()
		f.expect(f.post(f.Context(), "run", padding+asking(2, 0, 0, 0)), http.StatusServiceUnavailable, "other long runs", 0)
		f.expect(f.post(f.Context(), "run", asking(2, 0, 0, 0)), http.StatusOK, "complete", time.Second)
	})
}

func TestAPanicLeavesTheLanesFree(t *testing.T) {
	withFixture(t, func(f *fixture) {
		f.expect(f.post(f.Context(), "run", `{"start":"panic"}`), http.StatusBadRequest, "a bug", 0)
		f.expect(f.post(f.Context(), "run", asking(2, 0, 0, 0)), http.StatusOK, "complete", time.Second)
	})
}
