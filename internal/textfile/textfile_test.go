package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for content, want := range map[string]string{
		"a\nb":                           "[a b] <nil>",
		"\ufeff a \r\n\r\nb\r\n\x1a":     "[a b] <nil>",
		"a\rb\r":                         "[a b] <nil>",
		"\xff\xfea\x00\r\x00\n\x00b\x00": "[a b] <nil>",
		"\xfe\xff\x00a\x00\n\x00b":       "[a b] <nil>",
		"a\x00\n\x00":                    "is not text",
		strings.Repeat("a", maxBytes+1):  "larger than the limit",
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(Read(path)); !strings.Contains(got, want) {
			t.Errorf("%.20q: got %.80s", content, got)
		}
	}
}
