package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAReloadMakesNoTokenOfAComment(t *testing.T) {
	s := secret{name: "token", file: filepath.Join(t.TempDir(), "tokens")}
	for _, step := range [][2]string{{"#odd", "#odd"}, {"#odd", "#odd"}, {"#arbiters\nleaked", "leaked"}, {"#leaked", ""}, {"#arbiters", ""}} {
		if err := os.WriteFile(s.file, []byte(step[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		if tokens, err := s.read(); strings.Join(tokens, " ") != step[1] || (err != nil) != (step[1] == "") {
			t.Errorf("%q gives %q, %v", step[0], tokens, err)
		}
	}
}
