package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func version(engine string) *site {
	return newSite(map[string][]byte{"app.js": []byte("page"), "engine-0.js": []byte(engine)})
}

func readAll(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestANewVersionReplacesTheOldOneAndNothingElse(t *testing.T) {
	dir, old, next := t.TempDir(), version("old"), version("new")
	if old.folder == next.folder {
		t.Fatalf("a browser's cache could mix two versions in %s", old.folder)
	}
	mine := fstest.MapFS{"app.js": {Data: []byte("mine")}, old.folder + "/notes.txt": {Data: []byte("mine too")}}
	if err := os.CopyFS(dir, mine); err != nil {
		t.Fatal(err)
	}
	want := readAll(t, dir)
	for _, s := range []*site{old, version("between"), next, next} {
		if err := s.write(dir); err != nil {
			t.Fatal(err)
		}
	}
	want[indexName], want[next.folder+"/app.js"], want[next.folder+"/engine-0.js"] = string(next.index), "page", "new"
	if got := readAll(t, dir); !maps.Equal(got, want) {
		t.Errorf("the folder holds %.40q", got)
	}
}

func TestSomebodysOwnIndexIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, indexName), []byte("my page"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := version("").write(dir)
	if err == nil || !strings.Contains(err.Error(), "name another folder") {
		t.Errorf("the error is %v", err)
	}
	if got := readAll(t, dir); !maps.Equal(got, map[string]string{indexName: "my page"}) {
		t.Errorf("the folder holds %.40q", got)
	}
}

// The page's files.test.ts reads the same digits.
func TestScriptsAreASCII(t *testing.T) {
	for want, script := range map[string][]byte{
		`"\u201c\ud83d\ude00"`: dataScript([]byte(`"“😀"`)),
		`"!!!!!!!!vwrr"`:       binaryScript([]byte{0, 0, 0, 0, 0, 0, 0, 144, 255}),
	} {
		if string(script) != "document.currentScript.data = "+want+";\n" {
			t.Errorf("got %s, want %s", script, want)
		}
	}
}
