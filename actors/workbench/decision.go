package workbench

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Decision is one step of a run, in words:
//
//	deliver a>b      the oldest message from a to b arrives
//	deliver a>b#2    the second oldest does
//	drop a>b         and likewise repeat, crash, hang, fail and fail-after
//	crash b          b panics between two messages
//	fire b           b's first timer fires; b#2 is its second
//	wait 20ms        so much time passes
//	choose b 1       b's call of [Choose] returns 1
//
// The message's name may follow. The run then ends with an error if another is there.
//
// Started, Watch and the steps of stopping arrive in the step that sends them. If its
// decision begins with "slowly", they stay in flight like any other message. As a run's
// first decision, "slowly open" does that to the opening.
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

type verb uint8

const (
	open verb = iota
	deliver
	drop
	repeat
	crash
	hang
	fail
	failAfter
	fire
	wait
	choose
)

var verbs = []string{"open", "deliver", "drop", "repeat", "crash", "hang", "fail", "fail-after", "fire", "wait", "choose"}

const slowlyWord = "slowly "

// move is a decision taken apart, with what it comes to in the state where it is taken.
type move struct {
	aim
	slowly bool
	fault  uint8         // the Fault that it is, or 0
	future int32         // the number of the future that it times out, or 0
	span   time.Duration // that passes in it
	at     time.Duration // when it times out a future
}

// aim names a message by its place between two actors, which is the same however the run came to this state.
type aim struct {
	verb     verb
	nth      int16 // from 0; of choose, the number that is chosen
	from, to id    // from is nobody for a timer or an idle actor
}

// sameAs reports whether two moves are the same decision, slow or not.
func (m move) sameAs(other move) bool {
	return m.aim == other.aim && (m.verb != wait || m.span == other.span)
}

func (n *names) decision(m move, name string) Decision {
	text := when(m.slowly, slowlyWord) + verbs[m.verb]
	switch {
	case m.verb == open:
		return Decision(text)
	case m.verb == wait:
		return Decision(text + " " + m.span.String())
	case m.verb == choose:
		return Decision(fmt.Sprint(text, " ", n.text[m.to], " ", m.nth))
	case m.from == nobody:
		text += " " + n.text[m.to]
	default:
		text += " " + n.text[m.from] + ">" + n.text[m.to]
	}
	if m.nth > 0 {
		text += "#" + strconv.Itoa(int(m.nth)+1)
	}
	return Decision(strings.TrimSpace(text + " " + fmt.Sprintf("%.40s", plainName(name))))
}

func (n *names) parse(d Decision) (m move, name string, err error) {
	text, slowly := strings.CutPrefix(string(d), slowlyWord)
	words := strings.Fields(text)
	m.from, m.to, m.slowly = nobody, nobody, slowly
	if slowly && text == verbs[open] {
		return m, "", nil
	}
	if len(words) < 2 || len(words) > 3 || !slices.Contains(verbs[deliver:], words[0]) {
		return m, "", fmt.Errorf("it is not of the form %q", "deliver a>b")
	}
	m.verb, name = verb(slices.Index(verbs, words[0])), strings.Join(words[2:], "")
	place, nth, numbered := strings.Cut(words[1], "#")
	switch {
	case m.verb == wait:
		m.span, err = time.ParseDuration(words[1])
		if err != nil || name != "" || m.span <= 0 || m.span > horizon {
			return m, "", fmt.Errorf("a wait is a time such as 20ms, of up to %v", horizon)
		}
		return m, "", nil
	case m.verb == choose:
		m.nth, err = parseNumber(name, 0, "number to choose")
		name = ""
	case numbered:
		m.nth, err = parseNumber(nth, 1, "place in a queue")
	}
	m.to = n.id(place)
	if from, to, ok := strings.Cut(place, ">"); ok {
		m.from, m.to = n.id(from), n.id(to)
	}
	return m, name, err
}

// parseNumber reads a number that counts from first, and returns it as counted from 0.
func parseNumber(text string, first int64, what string) (int16, error) {
	n, err := strconv.ParseInt(text, 10, 16)
	if err != nil || n < first {
		return 0, fmt.Errorf("%.20q is no %s", text, what)
	}
	return int16(n - first), nil
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
