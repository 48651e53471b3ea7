package lessons

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"sync"

	"github.com/boardd/boardd/actors/workbench"
	course "github.com/boardd/boardd/docs/lessons"
	"github.com/boardd/boardd/internal/lessons/puzzles"
)

// Handler serves the course and its runs to the dashboard. It needs no token,
// since it reaches no game and keeps nothing for anyone.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /workbench/", workbench.Handler(Find))
	mux.HandleFunc("GET /lessons/course", serveCourse)
	return mux
}

func serveCourse(w http.ResponseWriter, _ *http.Request) {
	body, err := encodeCourse()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // fails only if the browser has left
}

// encodeCourse makes one copy for all clients, however slowly they read it.
var encodeCourse = sync.OnceValues(func() ([]byte, error) {
	pages, err := readPages()
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{"pages": pages, "scenes": Scenes, "puzzles": puzzles.All, "safeguards": puzzles.Safeguards})
})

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
