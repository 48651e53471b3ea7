package workbench

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// Decision is one step of a run, in words:
//
//	deliver a>b      the oldest message from a to b arrives
//	deliver a>b#2    the second oldest does
//	drop a>b         and likewise repeat, crash, hang, fail and fail-after
//	crash b          b panics between two messages
//	fire b           b's first timer fires; b#2 is its second
//
// The message's name may follow. The run then ends with an error if another is there.
type Decision string

// Run is a start and the decisions taken from it. It is plain data, for JSON or a test.
type Run struct {
	// Start tells the programs of one server apart. It is "" where there is only one.
	Start     string     `json:"start"`
	Decisions []Decision `json:"decisions"`
}

// Link returns the address at which a dashboard shows the run's last step.
func (r Run) Link(dashboard string) string {
	words := make([]string, len(r.Decisions))
	for i, d := range r.Decisions {
		words[i] = string(d)
	}
	// Browsers take > and commas as they are, but terminals end a link at >.
	escape := strings.NewReplacer("%2C", ",").Replace
	return fmt.Sprintf("%s#/run?start=%s&do=%s&at=%d", dashboard, url.QueryEscape(r.Start), escape(url.QueryEscape(strings.Join(words, ","))), len(words))
}

// The first words of decisions.
const (
	deliver   = "deliver"
	drop      = "drop"
	repeat    = "repeat"
	crash     = "crash"
	hang      = "hang"
	fail      = "fail"
	failAfter = "fail-after"
	fire      = "fire"
)

// move is a decision taken apart. It names a message by its place between two
// actors, which is the same however the run came to this state.
type move struct {
	verb     string
	from, to string // from is "" for a timer or an idle actor
	nth      int    // from 0
}

func (m move) decision(name string) Decision {
	text := m.verb + " " + m.to
	if m.from != "" {
		text = m.verb + " " + m.from + ">" + m.to
	}
	if m.nth > 0 {
		text += "#" + strconv.Itoa(m.nth+1)
	}
	return Decision(strings.TrimSpace(text + " " + fmt.Sprintf("%.40s", plainName(name))))
}

func (d Decision) parse() (m move, name string, err error) {
	words := strings.Fields(string(d))
	if len(words) < 2 || len(words) > 3 {
		return m, "", fmt.Errorf("it is not of the form %q", "deliver a>b")
	}
	place, nth, numbered := strings.Cut(words[1], "#")
	if numbered {
		if m.nth, err = strconv.Atoi(nth); err != nil || m.nth < 1 {
			return m, "", fmt.Errorf("%.20q is no place in a queue", nth)
		}
		m.nth--
	}
	m.verb, m.to = words[0], place
	if from, to, ok := strings.Cut(place, ">"); ok {
		m.from, m.to = from, to
	}
	return m, strings.Join(words[2:], ""), nil
}
