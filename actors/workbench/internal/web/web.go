// Package web serves the workbench to the dashboard: it limits, queues and
// remembers the requests for runs and searches. It knows nothing of actors.
package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/boardd/boardd/internal/dashboard"
)

// What one request may ask of a server.
const (
	maxRequestBytes  = 128 << 10
	maxFaults        = 2
	maxSearchTime    = 20 * time.Second
	maxKnownSearches = 256
)

// Program is what a run's start names. Its methods return what is sent as JSON,
// and call share now and then, so that other requests have their turns.
type Program interface {
	Run(ctx context.Context, decisions []string, share func()) (any, error)
	Search(ctx context.Context, faults int, share func()) (any, error)
}

// Handler serves the dashboard, its runs of up to so many steps, and its searches.
func Handler(find func(start string) (Program, error), maxSteps int) http.Handler {
	s := &server{find: find, maxSteps: maxSteps, core: newQueue(), searching: newQueue()}
	mux := http.NewServeMux()
	mux.Handle("POST /workbench/run", s.route(s.run))
	mux.Handle("POST /workbench/search", s.route(s.search))
	return dashboard.Handler(http.NewCrossOriginProtection().Handler(mux))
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
	find      func(string) (Program, error)
	maxSteps  int
	core      *queue
	searching *queue // guards searches
	searches  int
	known     sync.Map // of responses, by searchKey
}

type request struct {
	Start     string   `json:"start"`
	Decisions []string `json:"decisions"`
	Faults    int      `json:"faults"`
}

func (s *server) route(serve func(context.Context, Program, request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		response, err := s.answer(w, r, serve)
		switch {
		case errors.Is(err, errBusy):
			w.Header().Set("Retry-After", "5")
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(response) // fails only if the browser has left
		}
	}
}

func (s *server) answer(w http.ResponseWriter, r *http.Request, serve func(context.Context, Program, request) (any, error)) (any, error) {
	var asked request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&asked); err != nil {
		return nil, fmt.Errorf("that is no run: %w", err)
	}
	if len(asked.Decisions) > s.maxSteps || asked.Faults < 0 || asked.Faults > maxFaults {
		return nil, fmt.Errorf("a run here has at most %d steps, and a search 0 to %d faults", s.maxSteps, maxFaults)
	}
	var program Program
	err := s.core.work(r.Context(), func() (err error) {
		program, err = s.find(asked.Start)
		return err
	})
	if err != nil {
		return nil, err
	}
	return serve(r.Context(), program, asked)
}

func (s *server) run(ctx context.Context, program Program, asked request) (response any, err error) {
	err = s.core.work(ctx, func() (err error) {
		response, err = program.Run(ctx, asked.Decisions, s.core.share)
		return err
	})
	return response, err
}

type searchKey struct {
	start  string
	faults int
}

// search does one search at a time, and remembers it, since a class all ask for the same.
func (s *server) search(ctx context.Context, program Program, asked request) (response any, err error) {
	key := searchKey{asked.Start, asked.Faults}
	if known, ok := s.known.Load(key); ok {
		return known, nil
	}
	if err := s.searching.enter(ctx); err != nil {
		return nil, err
	}
	defer s.searching.leave()
	if known, ok := s.known.Load(key); ok { // the one that it has waited behind
		return known, nil
	}
	bounded, cancel := context.WithTimeout(ctx, maxSearchTime)
	defer cancel()
	err = s.core.work(ctx, func() (err error) {
		response, err = program.Search(bounded, asked.Faults, s.core.share)
		return err
	})
	if err == nil && ctx.Err() == nil {
		s.searches++
		if s.searches%maxKnownSearches == 0 {
			s.known.Clear()
		}
		s.known.Store(key, response)
	}
	return response, err
}
