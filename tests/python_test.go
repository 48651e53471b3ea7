package tests

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// The commands, the program and its output all come from the manual.
func TestTheManualsPythonClientReadsARefusal(t *testing.T) {
	testkit.RaceOnlyLong(t, "spends its time in Python")
	t.Parallel()
	_, section, _ := strings.Cut(readText(t, "../docs/api.md"), "\n### Python\n")
	block := func(language string) string {
		_, rest, found := strings.Cut(section, "```"+language+"\n")
		if !found {
			t.Fatalf("the manual's section on Python has no %s block", language)
		}
		text, _, _ := strings.Cut(rest, "```")
		return text
	}
	install, generate, _ := strings.Cut(block("sh"), "\n")

	shell, python := testkit.Program(t, "sh"), testkit.Program(t, cmp.Or(os.Getenv("BOARDD_TEST_PYTHON"), "python3"))
	imports := exec.CommandContext(t.Context(), python, "-c", "import grpc, grpc_tools, grpc_status, google.rpc")
	if imports.Run() != nil {
		testkit.Lack(t, `"`+install+`" for `+python+", or another Python in BOARDD_TEST_PYTHON")
	}

	// The folder is laid out like a release archive, where the binary has the same name as the stubs' package.
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "proto/boardd/v1"), os.DirFS("../proto/boardd/v1")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "boardd"), nil, 0o600); err != nil {
		t.Fatal(err)
	}

	s := serve(t, "--token", "secret")
	script := generate + "cat > client/move.py\npython3 client/move.py\n"
	client := exec.CommandContext(t.Context(), shell, "-ec", `python3() { "$PYTHON" "$@"; }; `+script)
	client.Dir, client.Stdin = folder, strings.NewReader(block("python"))
	client.Env = append(os.Environ(), "PYTHON="+python, "BOARDD_SERVER="+s.address, "BOARDD_TOKEN=secret")
	var complaints strings.Builder
	client.Stderr = &complaints
	output, err := client.Output()
	if err != nil || string(output) != block("text") {
		t.Errorf("%v:\n%s%s", err, output, complaints.String())
	}
}
