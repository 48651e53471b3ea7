package lessons

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	course "github.com/boardd/boardd/docs/lessons"
)

const (
	maxCommands      = 100
	maxCommandLength = 20
)

// Handler serves the course to the dashboard. It needs no token, since it
// reaches no game and keeps nothing for anyone.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /lessons/course", func(w http.ResponseWriter, _ *http.Request) {
		pages, err := readPages()
		respond(w, map[string]any{"pages": pages, "scenes": Scenes}, err)
	})
	for _, scene := range Scenes {
		mux.Handle("GET /lessons/scenes/"+scene.Name, serveRun(scene.Name, false))
		if scene.Safeguard != "" {
			mux.Handle("GET /lessons/scenes/"+scene.Name+"/broken", serveRun(scene.Name, true))
		}
	}
	mux.Handle("GET /lessons/tictactoe", serveTicTacToe())
	return mux
}

// readPages returns the text of each page by its file's name.
func readPages() (map[string]string, error) {
	pages := map[string]string{}
	return pages, fs.WalkDir(course.Pages, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		text, err := course.Pages.ReadFile(name)
		pages[name] = string(text)
		return err
	})
}

// serveRun plays a scene when it is first asked for. It would go no differently a second time.
func serveRun(name string, broken bool) http.HandlerFunc {
	play := sync.OnceValues(func() (*Run, error) { return Play(context.Background(), name, broken) })
	return func(w http.ResponseWriter, _ *http.Request) {
		run, err := play()
		respond(w, run, err)
	}
}

// serveTicTacToe plays all the commands of a game so far, on nine new actors.
func serveTicTacToe() http.HandlerFunc {
	var oneAtATime sync.Mutex // so that the course can never take more than one core from the games
	return func(w http.ResponseWriter, r *http.Request) {
		run := &Run{Scene: Scene{Commands: r.URL.Query()["say"]}}
		if len(run.Commands) > maxCommands || len(strings.Join(run.Commands, "")) > maxCommands*maxCommandLength {
			http.Error(w, "that is too long for one game: start again", http.StatusBadRequest)
			return
		}
		oneAtATime.Lock()
		err := run.playTicTacToe(r.Context())
		oneAtATime.Unlock()
		respond(w, run, err)
	}
}

func respond(w http.ResponseWriter, value any, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // fails only if the browser has left
}
