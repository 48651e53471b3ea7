// Package licences gathers the licences that must travel with a program of this module.
package licences

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardd/boardd/internal/dashboard"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](txt|md|mit|apache.*))?$`)

// Of returns the licences of the dashboard's bundle, of Go, and of each module that a program is made from.
// The environment and the arguments are those with which the go command builds the program.
func Of(environment []string, arguments ...string) ([]byte, error) {
	list := exec.Command("go", append([]string{"list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}"}, arguments...)...)
	list.Env, list.Stderr = environment, os.Stderr
	modules, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	holders := holdersByText{}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := holders.add(name, folder); err != nil {
			return nil, err
		}
	}
	// Some systems' packages of Go keep its licence outside its root. Go's own modules have the same text.
	goFolder := string(bytes.TrimSpace(root))
	_, err = os.Stat(filepath.Join(goFolder, "LICENSE"))
	if err != nil {
		goFolder = filepath.Join(goFolder, "src", "vendor", "golang.org", "x", "text")
	}
	if err := holders.add("Go", goFolder); err != nil {
		return nil, err
	}
	notices := dashboard.File("notices.txt")
	for _, text := range slices.Sorted(maps.Keys(holders)) {
		notices = fmt.Appendf(notices, "\n%s\n\n%s\n\n%s", strings.Repeat("-", 72), strings.Join(holders[text], "\n"), text)
	}
	return notices, nil
}

// holdersByText lets a licence that many modules share be printed once.
type holdersByText map[string][]string

func (h holdersByText) add(name, folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	found := false
	for _, entry := range entries {
		if licenceFile.MatchString(entry.Name()) {
			licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return err
			}
			h[string(licence)] = append(h[string(licence)], name)
			found = true
		}
	}
	if !found {
		return fmt.Errorf("found no licence for %s in %s", name, folder)
	}
	return nil
}
