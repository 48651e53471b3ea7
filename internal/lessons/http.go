package lessons

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"sync"

	"github.com/boardd/boardd/actors/workbench"
	course "github.com/boardd/boardd/docs/lessons"
)

// Handler serves the course and its runs to the dashboard. It needs no token,
// since it reaches no game and keeps nothing for anyone.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /workbench/", workbench.Handler(Find))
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
	play := sync.OnceValues(func() (*Run, error) { return Play(name, broken) })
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
		if err := checkCommands(run.Commands); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		oneAtATime.Lock()
		err := run.playTicTacToe()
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
