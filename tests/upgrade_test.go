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

const (
	// lastRelease is the commit whose clusters are upgraded to this one a node at a time.
	lastRelease = "95704c4"
	// schema1Release is the commit whose clusters must be stopped first.
	schema1Release = "921a150"
)

func buildRelease(t *testing.T, commit string) string {
	folder := t.TempDir()
	archive, program := filepath.Join(folder, "source.tar"), filepath.Join(folder, "released")
	if output, err := exec.CommandContext(t.Context(), "git", "-C", testkit.Root(t), "archive", "-o", archive, commit).CombinedOutput(); err != nil {
		testkit.Lack(t, fmt.Sprintf("a checkout with the history back to %s (%v: %s)", commit, err, output))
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

func startReleasedCluster(t *testing.T, commit string) *cluster {
	testkit.OnlyLong(t, "builds an earlier release")
	t.Parallel()
	c := startCluster(t, 0)
	c.program = buildRelease(t, commit)
	for range 3 {
		c.add()
	}
	c.awaitWhole()
	return c
}

func TestAReleasedClusterIsUpgradedUnderLoad(t *testing.T) {
	c := startReleasedCluster(t, lastRelease)
	w := c.gather(6, 2)
	first, last := c.nodes[0], c.nodes[2]
	for i, n := range c.nodes {
		w.awaitPlay()
		n.stop()
		n.program = ""
		n.start()
		c.awaitWhole()
		// Until the last round, one of the two is new and the other is not.
		first.runsAGameOn(last, fmt.Sprint("there", i, "-"))
		last.runsAGameOn(first, fmt.Sprint("back", i, "-"))
	}
	w.awaitPlay()
	w.settle()
}

// runsAGameOn makes a player's and an arbiter's calls, on a game that another node hosts.
func (n *node) runsAGameOn(host *node, prefix string) {
	n.t.Helper()
	id := host.hosted(prefix)
	for _, step := range [][2]string{
		{"new ID --time-control 3600d5 --first-move-timeout 1h", "delay of 5 seconds"},
		{"move ID Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Black to move"},
		{"clock ID add white 1m", "version 9"},
		{"clock ID stop", "version 10"},
		{"clock ID restart", "version 11"},
		{"claim ID Ng8", "threefold repetition"},
		{"lock ID", "locked"},
		{"correct ID 1-0", "White wins"},
		{"edit ID --white Ada", "version 15"},
		{"export ID", `[White "Ada"]`},
	} {
		n.says([2]string{strings.Replace(step[0], "ID", id, 1), step[1]})
	}
	last := n.server.listen("/games/" + id + "/events?after_version=1").hears("MOVED " + id + " Nf3")
	n.server.listen("/games/"+id+"/events", "Last-Event-ID", last).hears("MOVED " + id + " Nf6")
}

func TestAClusterOfSchema1IsUpgradedOnceItHasStopped(t *testing.T) {
	c := startReleasedCluster(t, schema1Release)
	first := c.nodes[0]
	// The old rule made this a loss, and it stays one.
	first.says([2]string{"new earlier --fen k7/8/8/8/8/8/8/KR6", "White to move"}, [2]string{"resign earlier white", "Black wins by resignation"})
	w := c.gather(6, 2)
	w.awaitPlay()

	// Someone tries to upgrade one node, is refused, and goes back.
	first.stop()
	refusedBesideOlderNode(t, c.url, c.nodes[1].address)
	first.start()
	c.awaitWhole()
	w.awaitPlay()

	for _, n := range c.nodes {
		n.stop()
	}
	for _, n := range c.nodes {
		n.program = ""
		n.start()
	}
	c.awaitWhole()
	w.awaitPlay()
	w.settle()
	first.says(
		[2]string{"new later --time-control 300d5", "delay of 5 seconds"},
		[2]string{"lock earlier", "Black wins by resignation; locked"},
		[2]string{"export earlier", `[Result "0-1"]`},
	)
}
