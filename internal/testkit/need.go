// Package testkit holds what the tests of several packages share: finding
// outside programs and data, and reading the test suites.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Complete reports whether this is CI's run, in which nothing may be missing.
func Complete() bool { return os.Getenv("BOARDD_TEST_COMPLETE") != "" }

// Lack skips a test that needs something which is missing. In a complete run it fails the test.
func Lack(t testing.TB, what string) {
	t.Helper()
	if Complete() {
		t.Fatalf("this test needs %s, and BOARDD_TEST_COMPLETE forbids skipping", what)
	}
	t.Skipf("needs %s", what)
}

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("found no go.mod above the test's folder: %v", err)
	return ""
}

// Shared returns a file of the public test data kept beside the checkout, or skips.
func Shared(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(t), "..", "shared", name))
	if err != nil {
		Lack(t, "../shared/"+name)
	}
	return data
}

// Program returns the path of an installed program, or skips.
func Program(t testing.TB, name string) string {
	t.Helper()
	// Debian puts chess programs in a folder that is not on every PATH.
	for _, candidate := range []string{name, "/usr/games/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Lack(t, name+" on PATH")
	return ""
}

// Installed skips unless a path from the top of the checkout exists. The step is what makes it.
func Installed(t testing.TB, path, step string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(Root(t), path)); err != nil {
		Lack(t, step)
	}
}
