package workbench

import (
	"strings"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// id numbers a name. All replays of one search agree on it.
type id int32

// The senders that are no actor.
const (
	outside   id = iota
	goroutine    // any that is not running an actor's Receive
	clock
	deadLetter
	firstActor

	nobody id = -1
)

var reservedNames = []string{outside: "outside", goroutine: "goroutine", clock: "clock", deadLetter: "deadletter"}

type names struct {
	text   []string
	hashes []uint64
	ids    map[string]id
}

func newNames() *names {
	n := &names{ids: map[string]id{}}
	for _, name := range reservedNames {
		n.id(name)
	}
	return n
}

func (n *names) id(name string) id {
	number, known := n.ids[name]
	if !known {
		number = id(len(n.text))
		n.text, n.hashes, n.ids[name] = append(n.text, name), append(n.hashes, value.Text(name)), number
	}
	return number
}

// plainName makes a name fit for a decision.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(">#,", r) {
			return '_'
		}
		return r
	}, name)
}
