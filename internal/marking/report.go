package marking

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

const (
	maxNameLetters   = 60
	maxReasonLetters = 200
	maxSceneLetters  = 500
)

// Report is a table of marks. It numbers the scenes and describes each below the
// table, so that a student who has changed the teacher's scene stands out.
type Report struct {
	rows   [][]string
	scenes []Task

	solved, mended, unsolved int
	// Unmarked counts the entries that could not be marked.
	Unmarked int
}

// Add adds a mark of the named file.
func (r *Report) Add(file string, m Mark) {
	steps, par, fix := "-", "-", "-"
	var result string
	switch {
	case m.Err != nil:
		r.Unmarked++
		result = "not marked: " + m.Err.Error()
	case m.Solved:
		r.solved++
		result, steps = "broken", strconv.Itoa(m.Steps)
		if m.Par > 0 {
			par = strconv.Itoa(m.Par)
		}
	default:
		r.unsolved++
		result = "not broken: " + m.Reason
	}
	switch {
	case m.Err != nil || !m.Solved || m.Puzzle == "":
	case m.Fix == "":
		fix, result = "none", "broken, not mended"
	case m.FixIsRight:
		r.mended++
		fix, result = m.Fix+", right", "broken and mended"
	default:
		fix, result = m.Fix+", wrong", "broken, not mended"
	}
	r.rows = append(r.rows, []string{
		fmt.Sprintf("%s:%d", plain(file, len(file)), m.Line), cmp.Or(plain(m.Student, maxNameLetters), "-"),
		r.taskName(m.Task), steps, par, fix, plain(result, maxReasonLetters),
	})
}

func (r *Report) taskName(task Task) string {
	if task.Start == "" || task.Puzzle != "" {
		return cmp.Or(plain(task.Puzzle, maxNameLetters), "-")
	}
	if !slices.Contains(r.scenes, task) {
		r.scenes = append(r.scenes, task)
	}
	return fmt.Sprint("scene ", slices.Index(r.scenes, task)+1)
}

// Print writes the table, the scenes and the totals. With no marks it writes nothing.
func (r *Report) Print(out io.Writer) error {
	if len(r.rows) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "LINE\tNAME\tPUZZLE\tSTEPS\tPAR\tFIX\tRESULT")
	for _, row := range r.rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	for i, scene := range r.scenes {
		fmt.Fprintf(table, "\n%s\n", strings.TrimSpace(fmt.Sprintf("scene %d: %s", i+1, plain(scene.Title, maxNameLetters))))
		for _, part := range describeStart(scene.Start) {
			fmt.Fprintf(table, "  %s\t%s\n", part.name, plain(part.value, maxSceneLetters))
		}
	}
	fmt.Fprintf(table, "\n%d broken (%d mended), %d not broken, %d not marked.\n", r.solved, r.mended, r.unsolved, r.Unmarked)
	return table.Flush()
}

type startPart struct{ name, value string }

// describeStart gives all that makes one scene's program differ from another's.
func describeStart(start string) []startPart {
	query, _ := url.ParseQuery(start) // taskOf has encoded it
	list := func(name string) string { return strings.Join(query[name], ", ") }
	if query.Has("scene") {
		safeguard := "none"
		if query.Get("break") == "1" {
			safeguard = "the scene's own"
		}
		return []startPart{{"lesson's scene", query.Get("scene")}, {"moves", cmp.Or(list("move"), "none")}, {"safeguard off", safeguard}}
	}
	position := cmp.Or(query.Get("fen"), "the usual start")
	if query.Get("chess960") == "1" {
		position += ", in Chess960"
	}
	if query.Get("lab") == "1" {
		position += ", on a lab board"
	}
	faults := "any number"
	if query.Get("faults") != "" || list("allow") != "" {
		faults = "at most " + cmp.Or(query.Get("faults"), "1")
	}
	return []startPart{
		{"position", position},
		{"moves", cmp.Or(list("move"), "none")},
		{"faults", faults + ", of " + cmp.Or(list("allow"), "any kind")},
		{"safeguard off", cmp.Or(list("break"), "none")},
	}
}

// plain keeps a student's text from driving the terminal, or from passing for another column or row.
func plain(text string, maxLetters int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > maxLetters {
		return string(letters[:maxLetters]) + "…"
	}
	return string(letters)
}
