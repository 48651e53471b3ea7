//go:build unix

package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// lastRelease is the commit that a cluster may be running when it is upgraded to this one.
const lastRelease = "921a150"

func buildRelease(t *testing.T) string {
	folder := t.TempDir()
	archive, program := filepath.Join(folder, "source.tar"), filepath.Join(folder, "released")
	if output, err := exec.CommandContext(t.Context(), "git", "-C", testkit.Root(t), "archive", "-o", archive, lastRelease).CombinedOutput(); err != nil {
		t.Skipf("needs a checkout with the history back to %s: %v %s", lastRelease, err, output)
	}
	for _, step := range [][]string{{"tar", "xf", archive}, {"go", "build", "-buildvcs=false", "-o", program, "./cmd/boardd"}} {
		cmd := exec.CommandContext(t.Context(), step[0], step[1:]...)
		cmd.Dir = folder
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", step, err, output)
		}
	}
	return program
}

func TestAReleasedClusterIsUpgradedUnderLoad(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 0, "--lease", "3s")
	c.program = buildRelease(t)
	for range 3 {
		c.add()
	}
	c.awaitWhole()
	first := c.nodes[0]
	cli := func(line, want string) {
		t.Helper()
		output, _ := first.cli(strings.Fields(line)...)
		contains(t, output, want)
	}
	// The old rule made this a loss, and it stays one.
	const bareKing = " --fen k7/8/8/8/8/8/8/KR6"
	cli("new earlier"+bareKing, "White to move")
	cli("resign earlier white", "Black wins by resignation")
	w := c.gather(6, 2)

	for i, n := range c.nodes {
		w.awaitPlay()
		n.terminate()
		n.program = ""
		n.start()
		if c.awaitWhole(); i == len(c.nodes)-1 {
			continue
		}
		const refusal = "still runs an older boardd"
		for _, id := range []string{first.hosted(fmt.Sprint("near", i, "-")), c.nodes[2].hosted(fmt.Sprint("far", i, "-"))} {
			cli("new "+id+" --time 60+1", "White to move")
			cli("move "+id+" Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Black to move")
			for _, line := range []string{"claim ID Ng8", "clock ID add white 1m", "clock ID stop", "clock ID restart", "lock ID", "unlock ID", "correct ID 1-0", "edit ID --white Ada", "reissue ID white"} {
				cli(strings.Replace(line, "ID", id, 1), refusal)
			}
			cli("abort "+id, "version 9")
		}
		drawn := first.hosted(fmt.Sprint("drawn", i, "-"))
		cli("new "+drawn+bareKing, "White to move")
		for _, line := range []string{"resign " + drawn, "new --time-control 300d5", "new --first-move-timeout 1m", "import testdata/results.pgn", "watch"} {
			cli(line, refusal)
		}
	}
	first.awaitLog("the upgrade is complete", 1)
	w.awaitPlay()
	w.settle()
	cli("new later --time-control 300d5", "delay of 5 seconds")
	cli("lock earlier", "Black wins by resignation; locked")
	cli("export earlier", `[Result "0-1"]`)
}
