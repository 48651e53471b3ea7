//go:build unix

package cli

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

// A shell gives such a file for --token-file <(command).
func TestAPipeKeepsItsTokensAtAReload(t *testing.T) {
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close() //nolint:errcheck // only read from
	fmt.Fprintln(in, "piped")
	if err := in.Close(); err != nil {
		t.Fatal(err)
	}
	s := secret{name: "token", file: fmt.Sprint("/dev/fd/", out.Fd())}
	atStart, _ := s.reread(nil)
	if atReload, err := s.reread(atStart); !slices.Equal(atReload, []string{"piped"}) || err != nil {
		t.Errorf("got %q and then %q: %v", atStart, atReload, err)
	}
}
