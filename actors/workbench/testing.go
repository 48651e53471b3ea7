package workbench

import (
	"context"
	"fmt"
	"os"
	"strings"
)

// ShowVariable names an environment variable. If it holds an address, [Check] serves a bad run there.
const ShowVariable = "BOARDD_WORKBENCH"

// T is the part of [testing.T] that Check uses.
type T interface {
	Context() context.Context
	Helper()
	Name() string
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Check searches a program, and fails the test unless the search is complete
// and every check holds. It prints a bad run, with the code that replays it.
func Check(t T, program Program, options Options) {
	t.Helper()
	result, err := Search(t.Context(), program, options)
	switch address := os.Getenv(ShowVariable); {
	case err != nil:
		t.Fatalf("%v", err)
	case result.Holds:
		t.Logf("%v", result)
	case result.Broken == nil:
		t.Fatalf("%v", result)
	case address != "":
		fmt.Println(result)
		t.Fatalf("%v", Serve(address, program, result.Run...))
	default:
		var replay strings.Builder
		for _, d := range result.Run {
			fmt.Fprintf(&replay, ", %q", d)
		}
		t.Fatalf("a bad run:\n%v\n\nTo replay it: workbench.Replay(program%s)\nTo open it in the browser, run this test again with %s=localhost:7070 in the environment, and with -v -timeout 0 -run '^%s$'",
			result, &replay, ShowVariable, strings.ReplaceAll(t.Name(), "/", "$/^"))
	}
}
