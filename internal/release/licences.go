package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](txt|md|mit|apache.*))?$`)

// licences gathers those of everything that is linked into a binary, which must travel with it.
func licences(info *buildinfo.BuildInfo) ([]byte, error) {
	list := []string{"list", "-m", "-f", "{{.Path}} {{.Dir}}"}
	for _, module := range info.Deps {
		list = append(list, module.Path)
	}
	modules, err := exec.Command("go", list...).Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	text, err := os.ReadFile("internal/dashboard/dist/notices.txt")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines("Go " + string(root) + string(modules)) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		before := len(text)
		for _, entry := range entries {
			if licenceFile.MatchString(entry.Name()) {
				licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
				if err != nil {
					return nil, err
				}
				text = fmt.Appendf(text, "\n%s\n\n%s\n\n%s", strings.Repeat("-", 72), name, licence)
			}
		}
		if len(text) == before {
			return nil, fmt.Errorf("found no licence for %s in %s", name, folder)
		}
	}
	return text, nil
}
