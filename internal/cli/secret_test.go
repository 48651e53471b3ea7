package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatATokenFileGivesAtTheStartAndAtAReload(t *testing.T) {
	for _, c := range []struct{ text, atStart, atReload, complaint string }{
		{"old\nnew", "old new", "old new", ""},
		{"# arbiters\n  #old\nnew # Ada's, since #3\nother\t#Bo", "new other", "new other", ""},
		{"#old", "", "", "has 0"},
		{"", "", "", "has 0"},
		{"old#rest", "", "", "runs into a #"},
		{"new\ntwo words\nold", "", "old", "token 2 of"},
		{"old\n" + strings.Repeat("new\n", maxTokens), "", "old", "up to 1000"},
		{"\x00", "", "old other", "cannot be read"},
	} {
		s := secret{name: "token", file: filepath.Join(t.TempDir(), "tokens")}
		if err := os.WriteFile(s.file, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		atStart, _ := s.reread(nil)
		atReload, err := s.reread([]string{"old", "other"})
		complains := err != nil && strings.Contains(err.Error(), c.complaint)
		if strings.Join(atStart, " ") != c.atStart || strings.Join(atReload, " ") != c.atReload || complains != (c.complaint != "") {
			t.Errorf("%.40q gives %q at the start, and %q at a reload: %v", c.text, atStart, atReload, err)
		}
	}
}
