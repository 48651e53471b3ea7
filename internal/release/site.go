package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// siteFiles builds the static site, which is the same in every archive.
func siteFiles() ([]file, error) {
	scratch, err := os.MkdirTemp("", "boardd-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder
	build := exec.Command("go", "run", "./internal/site", filepath.Join(scratch, "site"))
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	var files []file
	built := os.DirFS(scratch)
	err = fs.WalkDir(built, "site", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(built, name)
		files = append(files, file{name, 0o644, data})
		return err
	})
	return files, err
}
