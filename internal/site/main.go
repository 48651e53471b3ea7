// Command site writes the course as plain files, which work from any folder of any web host. In a checkout:
//
//	go run ./internal/site DIR
//
// The site is index.html, and a folder that is named after its contents. So a
// browser cannot mix the files of two versions, whatever it has in its cache.
package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardd/boardd/internal/dashboard"
	"github.com/boardd/boardd/internal/lessons"
)

// The index holds the style sheet and the icon, since a browser refuses those if a host sends them with a wrong type.
//
//go:embed index.html
var indexTemplate string

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || os.Args[1] == "" || strings.HasPrefix(os.Args[1], "-") {
		log.Fatal("usage: go run ./internal/site DIR")
	}
	dir := os.Args[1]
	s, err := build()
	if err == nil {
		err = s.write(dir)
	}
	if err != nil {
		log.Fatal("site: ", err)
	}
	fmt.Printf("wrote %.1f MB; the site begins at %s\n", float64(s.size())/1e6, filepath.Join(dir, indexName))
}

type site struct {
	index  []byte
	folder string
	files  map[string][]byte // in the folder, by name
}

func build() (*site, error) {
	files, err := engineFiles()
	if err != nil {
		return nil, err
	}
	files["app.js"] = dashboard.File("app.js")
	course := httptest.NewRecorder()
	lessons.Handler().ServeHTTP(course, httptest.NewRequest(http.MethodGet, "/lessons/course", nil))
	if course.Code != http.StatusOK {
		return nil, fmt.Errorf("the course: %s", course.Body)
	}
	files["course.js"] = dataScript(course.Body.Bytes())
	return newSite(files), nil
}

func newSite(files map[string][]byte) *site {
	version := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(version, "%s %x\n", name, sha256.Sum256(files[name]))
	}
	folder := fmt.Sprintf("boardd-%.8x", version.Sum(nil))
	style := dashboard.File("style.css")
	styleHash := sha256.Sum256(style)
	index := strings.NewReplacer(
		"{{folder}}", folder,
		"{{icon}}", base64.StdEncoding.EncodeToString(dashboard.File("icon.svg")),
		"{{style}}", string(style),
		"{{styleHash}}", base64.StdEncoding.EncodeToString(styleHash[:]),
	).Replace(indexTemplate)
	return &site{index: []byte(index), folder: folder, files: files}
}

func (s *site) size() int {
	size := len(s.index)
	for _, content := range s.files {
		size += len(content)
	}
	return size
}
