package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

const indexName = "index.html"

var (
	folderInIndex = regexp.MustCompile(`<html lang="en" data-site="(boardd-[0-9a-f]{16})">`)
	ownFile       = regexp.MustCompile(`^((app|course|engine|engine-\d+)\.js|notices\.txt)$`)
)

// write puts the site into a folder, in place of an earlier version. It touches no other file.
func (s *site) write(dir string) error {
	earlier, err := earlierFolder(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, s.folder), 0o755); err != nil {
		return err
	}
	for name, content := range s.files {
		if err := os.WriteFile(filepath.Join(dir, s.folder, name), content, 0o644); err != nil {
			return err
		}
	}
	// The index comes last, so that a host which is serving the folder never names a file that is still missing.
	if err := os.WriteFile(filepath.Join(dir, indexName), s.index, 0o644); err != nil {
		return err
	}
	if earlier == "" || earlier == s.folder {
		return nil
	}
	return removeVersion(filepath.Join(dir, earlier))
}

// earlierFolder returns the folder that the present index names, or "" if there is no index.
func earlierFolder(dir string) (string, error) {
	path := filepath.Join(dir, indexName)
	index, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	found := folderInIndex.FindSubmatch(index)
	if found == nil {
		return "", fmt.Errorf("%s is another page, which the site would replace: name another folder, such as %s", path, filepath.Join(dir, "course"))
	}
	return string(found[1]), nil
}

// removeVersion removes the site's files from a folder, and the folder too if nothing else is in it.
func removeVersion(folder string) error {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	left := len(entries)
	for _, entry := range entries {
		if ownFile.MatchString(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
			left--
		}
	}
	if err != nil || left > 0 {
		return err
	}
	return os.Remove(folder)
}
