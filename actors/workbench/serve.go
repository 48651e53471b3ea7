package workbench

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
	maxServedFaults  = 2
	maxRunFaults     = 32 // each may leave messages in flight, and every step lists them all
	maxServedStates  = 200_000
	maxSearchTime    = 20 * time.Second
	maxKnownSearches = 256
)

// Scene is a program as the dashboard shows it.
type Scene struct {
	Title   string
	Program Program
	// Script is the run that it opens with, or nil for [InOrder]. Notes are its captions, by step.
	Script []Decision
	Notes  map[int]string
}

// Serve shows a program in the browser, at an address such as "localhost:7070".
// It prints the link, which opens after some decisions, and returns only with an error.
func Serve(address string, program Program, decisions ...Decision) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	routes := Handler(func(string) (Scene, error) { return Scene{Title: "Workbench", Program: program}, nil })
	fmt.Println("The workbench is at", Run{Decisions: decisions}.Link(fmt.Sprintf("http://%v/?workbench", listener.Addr())))
	server := &http.Server{ReadTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" && !r.URL.Query().Has("workbench") { // which tells the page that there are no games here
			http.Redirect(w, r, "/?workbench", http.StatusFound)
			return
		}
		routes.ServeHTTP(w, r)
	})}
	return server.Serve(listener)
}

// Handler serves the dashboard, and plays and searches runs for it. Find is given
// a run's start. It keeps nothing for anyone, and uses at most half of one core.
func Handler(find func(start string) (Scene, error)) http.Handler {
	s := &server{find: find, core: newQueue(), searching: newQueue()}
	mux := http.NewServeMux()
	mux.Handle("POST /workbench/run", s.route(s.run))
	mux.Handle("POST /workbench/search", s.route(s.search))
	return dashboard.Handler(http.NewCrossOriginProtection().Handler(mux))
}

type server struct {
	find      func(string) (Scene, error)
	core      *queue
	searching *queue // guards searches
	searches  int
	known     sync.Map // of responses, by searchKey
}

type request struct {
	Run
	Faults int `json:"faults"`
}

func (s *server) route(serve func(context.Context, Scene, request) (any, error)) http.HandlerFunc {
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

func (s *server) answer(w http.ResponseWriter, r *http.Request, serve func(context.Context, Scene, request) (any, error)) (any, error) {
	var asked request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&asked); err != nil {
		return nil, fmt.Errorf("that is no run: %w", err)
	}
	if len(asked.Decisions) > MaxSteps || asked.Faults < 0 || asked.Faults > maxServedFaults {
		return nil, fmt.Errorf("a run here has at most %d steps, and a search 0 to %d faults", MaxSteps, maxServedFaults)
	}
	var scene Scene
	err := s.core.work(r.Context(), func() (err error) {
		scene, err = s.find(asked.Start)
		return err
	})
	if err != nil {
		return nil, err
	}
	return serve(r.Context(), scene, asked)
}

type runResponse struct {
	Title string `json:"title"`
	*Trace
	Notes map[int]string `json:"notes"`
	Error string         `json:"error,omitempty"`
}

// run plays the decisions and goes on to rest, so that the page can step forward by itself.
func (s *server) run(ctx context.Context, scene Scene, asked request) (any, error) {
	response := runResponse{Title: scene.Title, Notes: map[int]string{}}
	shared := 0
	for shared < min(len(asked.Decisions), len(scene.Script)) && asked.Decisions[shared] == scene.Script[shared] {
		shared++
	}
	if shared == len(asked.Decisions) {
		asked.Decisions, shared = scene.Script, len(scene.Script)
	}
	for step, note := range scene.Notes {
		if step <= shared {
			response.Notes[step] = note
		}
	}
	return &response, s.core.work(ctx, func() (err error) {
		choose := following(asked.Decisions, InOrder)
		response.Trace, err = playTwice(scene.Program, func(t *Trace) Decision {
			if s.core.share(); t.Last().Faults > maxRunFaults || ctx.Err() != nil {
				response.Error = fmt.Sprintf("a run here has at most %d faults", maxRunFaults)
				return ""
			}
			return choose(t)
		})
		if err != nil && len(response.Steps) > 0 {
			response.Error, err = err.Error(), nil
		}
		return err
	})
}

type searchKey struct {
	start  string
	faults int
}

type searchResponse struct {
	Result
	Seconds float64 `json:"seconds"`
}

// search does one search at a time, and remembers it, since a class all ask for the same.
func (s *server) search(ctx context.Context, scene Scene, asked request) (any, error) {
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
	began, response := time.Now(), &searchResponse{}
	err := s.core.work(ctx, func() (err error) {
		response.Result, err = Search(bounded, scene.Program, Options{
			Faults: asked.Faults, States: maxServedStates, Progress: func(int, int) { s.core.share() },
		})
		return err
	})
	if response.Trace, response.Seconds = nil, time.Since(began).Seconds(); err == nil && ctx.Err() == nil {
		if s.searches++; s.searches%maxKnownSearches == 0 {
			s.known.Clear()
		}
		s.known.Store(key, response)
	}
	return response, err
}
