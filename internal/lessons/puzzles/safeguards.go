package puzzles

import (
	"fmt"
	"strings"

	"github.com/boardd/boardd/actors/workbench/chess"
)

// Safeguard is one that a scene of one's own can turn off, in any position.
type Safeguard struct {
	Name   string       `json:"name"`
	Title  string       `json:"title"`
	Tamper chess.Tamper `json:"-"`
}

// Safeguards are those whose loss breaks one of boardd's guarantees.
var Safeguards = []Safeguard{
	{"stamps", "the squares' check of stamps", stampRule(func(*memory, message) bool { return true })},
	{"rollback", "rollback", rollbackRule(func(failedMove) squares { return 0 })},
	{"deadlines", "the coordinator's deadlines", deadlineRule((*waiting).keepWaiting)},
	{"syncs", "syncing a square that has crashed while idle", restartRule(func(crashed restart) bool { return crashed.owedAnswer })},
	{"commit", "waiting for the journal before answering", commitRule(func(appending) bool { return true })},
	{"readback", "reading the journal when an append is in doubt", doubtRule((*doubtful).rollBackAndRefuse)},
	{"repeats", "knowing a call that is already stored", repeatRule(func(knowledge, uint64) bool { return false })},
}

// SafeguardNamed returns the safeguard that has a name.
func SafeguardNamed(name string) (Safeguard, error) {
	var names []string
	for _, safeguard := range Safeguards {
		if safeguard.Name == name {
			return safeguard, nil
		}
		names = append(names, safeguard.Name)
	}
	return Safeguard{}, fmt.Errorf("no safeguard is called %.20q: break takes one of %s", name, strings.Join(names, ", "))
}
