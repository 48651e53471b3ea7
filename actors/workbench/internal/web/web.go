// Package web serves the workbench to the dashboard. Short work never waits for long work,
// all work on a server together has half of one core, and its memory is bounded. It knows nothing of actors.
package web

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"strconv"
	"time"
)

// What one request may ask of a server.
const (
	maxRequestBytes = 128 << 10
	maxFaults       = 2
)

// Any client may hold partBytes of a request or of an answer. Only a few at once may send more.
const (
	partBytes        = 16 << 10
	maxLargeRequests = 64
)

var errBusy = errors.New("the workbench is busy")

// Program is what a run's start names. Its methods return what is sent as JSON, and stop soon after their context ends.
type Program interface {
	Run(ctx context.Context, decisions []string, progress Progress) (any, error)
	Search(ctx context.Context, faults int, progress Progress) (any, error)
}

// Progress must be called now and then, and lets other requests have their turns.
// It is given the work so far, in units that take about as long as one turn of an actor.
type Progress func(work int)

// Handler serves the dashboard, its runs of up to so many steps, and its searches.
func Handler(find func(start string) (Program, error), maxSteps int) http.Handler {
	s := &server{find: find, maxSteps: maxSteps, large: make(chan struct{}, maxLargeRequests), jobs: jobs{byKey: map[key]*job{}}}
	c, longSearches := newCore(), newLongLane("searches")
	s.runs = newTrack(c, "runs", newLongLane("runs"), math.MaxInt64)
	for faults := range s.searches {
		s.searches[faults] = newTrack(c, "searches", longSearches, maxSearchTime)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /workbench/run", s.route(s.run))
	mux.Handle("POST /workbench/search", s.route(s.search))
	return withPage(http.NewCrossOriginProtection().Handler(mux))
}

// Serve serves a handler that has no games beside it. It announces the dashboard's address, and returns only with an error.
func Serve(address string, handler http.Handler, announce func(dashboard string)) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	announce(fmt.Sprintf("http://%v/?workbench", listener.Addr()))
	server := &http.Server{ReadTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" && !r.URL.Query().Has("workbench") { // That tells the page that there are no games here.
			http.Redirect(w, r, "/?workbench", http.StatusFound)
			return
		}
		handler.ServeHTTP(w, r)
	})}
	return server.Serve(listener)
}

type server struct {
	find     func(string) (Program, error)
	maxSteps int
	large    chan struct{} // has an element for each large request
	jobs     jobs
	runs     *track
	searches [maxFaults + 1]*track // by their faults, which are the best sign of their length
}

type request struct {
	Start     string   `json:"start"`
	Decisions []string `json:"decisions"`
	Faults    int      `json:"faults"`
}

func (s *server) route(join func(request) *job) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := s.answer(w, r, join)
		switch {
		case errors.Is(err, errBusy):
			w.Header().Set("Retry-After", "5")
			http.Error(w, err.Error()+": try again in a moment", http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}

// answer returns an error only if it has sent nothing.
func (s *server) answer(w http.ResponseWriter, r *http.Request, join func(request) *job) error {
	body := http.MaxBytesReader(w, r.Body, maxRequestBytes)
	text, err := io.ReadAll(io.LimitReader(body, partBytes))
	if len(text) == partBytes {
		select {
		case s.large <- struct{}{}:
			defer func() { <-s.large }()
		default:
			return fmt.Errorf("%w with other long runs", errBusy)
		}
		var rest []byte
		rest, err = io.ReadAll(body)
		text = append(text, rest...)
	}
	var asked request
	if err == nil {
		err = json.Unmarshal(text, &asked)
	}
	if err != nil {
		return fmt.Errorf("that is no run: %w", err)
	}
	if len(asked.Decisions) > s.maxSteps || asked.Faults < 0 || asked.Faults > maxFaults {
		return fmt.Errorf("a run here has at most %d steps, and a search 0 to %d faults", s.maxSteps, maxFaults)
	}
	j := join(asked)
	defer s.jobs.leave(j)
	select {
	case <-j.done:
		return s.send(w, j)
	case <-r.Context().Done():
		return errBusy // Only a client whose own deadline has passed can still read this.
	}
}

// send states the answer's length, so a client whose answer is dropped can tell that it has only a part.
func (s *server) send(w http.ResponseWriter, j *job) error {
	if j.err != nil {
		return j.err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(j.size))
	part := make([]byte, min(partBytes, j.size))
	for sent := 0; sent < j.size; {
		n := s.jobs.read(j, part, sent)
		_, err := w.Write(part[:n])
		if n == 0 || err != nil {
			break
		}
		sent += n
	}
	return nil
}

func (s *server) run(asked request) *job {
	k := sha256.Sum256(fmt.Appendf(nil, "run %q %q", asked.Start, asked.Decisions))
	return s.jobs.join(k, false, s.onTrack(s.runs, asked.Start, func(ctx context.Context, p Program, progress Progress) (any, error) {
		return p.Run(ctx, asked.Decisions, progress)
	}))
}

func (s *server) search(asked request) *job {
	k := sha256.Sum256(fmt.Appendf(nil, "search %q %d", asked.Start, asked.Faults))
	return s.jobs.join(k, true, s.onTrack(s.searches[asked.Faults], asked.Start, func(ctx context.Context, p Program, progress Progress) (any, error) {
		return p.Search(ctx, asked.Faults, progress)
	}))
}

// onTrack finds the program afresh for each try, so that a job which waits holds none.
func (s *server) onTrack(t *track, start string, use func(context.Context, Program, Progress) (any, error)) func(context.Context) ([]byte, error) {
	return func(ctx context.Context) ([]byte, error) {
		return t.do(ctx, func(ctx context.Context, progress Progress) (any, error) {
			program, err := s.find(start)
			if err != nil {
				return nil, err
			}
			return use(ctx, program, progress)
		})
	}
}
