package testkit

import (
	"os"
	"strings"
	"testing"
)

// Golden compares text with a file. With BOARDD_TEST_UPDATE set it rewrites the file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if os.Getenv("BOARDD_TEST_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(strings.ReplaceAll(string(saved), "\r\n", "\n")+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d (BOARDD_TEST_UPDATE=1 rewrites it)\ngot  %s\nwant %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}
