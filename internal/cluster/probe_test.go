package cluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/postgres"
)

func TestOutcast(t *testing.T) {
	// Each node, oldest first, with those that it cannot reach.
	for reports, want := range map[string]string{
		"a: b: c:":            "",
		"a:c b:c c:":          "",  // c is dead, or has yet to notice
		"a:bc b:a c:a":        "a", // cut off, although the oldest
		"a:b b:a":             "b",
		"a:c b: c:a":          "c",
		"a:cd b:cd c:ab d:ab": "d", // and then c
		"a:z b:z":             "",
	} {
		var nodes []postgres.Node
		for report := range strings.FieldsSeq(reports) {
			nodes = append(nodes, postgres.Node{ID: report[:1], Report: postgres.Report{Unreachable: strings.Split(report[2:], "")}})
		}
		if got := outcast(nodes); got != want {
			t.Errorf("%s: got %q, want %q", reports, got, want)
		}
	}
}

// With bare addresses such as these, the library's hash gives one node half of the games.
func TestGamesSpreadOverNeighbouringPorts(t *testing.T) {
	v := newView([]postgres.Node{{ID: "jyiwf6kp", Address: "127.0.0.1:9061"}, {ID: "4r53pow2", Address: "127.0.0.1:9062"}, {ID: "4opjbsu6", Address: "[::1]:9063"}})
	games := map[string]int{}
	for i := range 9000 {
		games[v.host(fmt.Sprint("game", i))]++
	}
	for _, host := range []string{"jyiwf6kp/127.0.0.1:9061", "4r53pow2/127.0.0.1:9062", "4opjbsu6/[::1]:9063"} {
		if games[host] < 2700 || games[host] > 3300 {
			t.Fatal(games)
		}
	}
}
