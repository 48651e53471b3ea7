package marking

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardd/boardd/internal/textfile"
)

// The limits on a file.
const (
	MaxFileBytes = 16 << 20
	MaxLineBytes = 64 << 10
	MaxEntries   = 20_000 // its links, and its lines that have none
)

// maxHeadings is how many lines above the first link may pass for a title.
const maxHeadings = 10

var errNoLink = errors.New("the line has no link to a puzzle or a scene")

// Entry is a link that a student has handed in, or a line that should have had one.
type Entry struct {
	Line    int
	Student string
	Link    string
	Err     error // why there is no link
}

// Sheet is a file of links: plain lines, or a table with commas, semicolons or tabs between its columns.
type Sheet struct {
	Entries []Entry
	// Warnings are about the whole file, and change no mark.
	Warnings []string
}

// ReadSheet finds the links of a file, and the student of each. The name is for errors.
func ReadSheet(name string, file io.Reader) (Sheet, error) {
	text, err := textfile.Decode(name, file, MaxFileBytes)
	if err != nil {
		return Sheet{}, err
	}
	r := sheetReader{}
	if !utf8.ValidString(text) {
		r.warn("it is not UTF-8, so some letters of the names are lost: save it as UTF-8")
	}
	r.cutLinks(text)
	if len(r.links) == 0 {
		return Sheet{}, fmt.Errorf("%s has no link to a puzzle or a scene", name)
	}
	for line := 1; r.rest != "" && len(r.Entries) <= MaxEntries; {
		cells, lines := r.nextRow()
		r.addRow(line, cells)
		line += lines
	}
	if len(r.Entries) > MaxEntries {
		return Sheet{}, fmt.Errorf("%s has more than %d links and other lines: split it", name, MaxEntries)
	}
	return r.Sheet, nil
}

// sheetReader takes the links out of the text before it reads the rows, since a link may have commas of its own.
type sheetReader struct {
	Sheet
	rest      string  // the rows that are left, with a placeholder for each of links
	links     []Entry // that have no student yet
	separator rune

	pastHeadings bool
	header       header
}

func (r *sheetReader) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

var quoted = regexp.MustCompile(`"[^"]*"`)

func (r *sheetReader) cutLinks(text string) {
	var rest strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > MaxLineBytes {
			r.links = append(r.links, Entry{Line: number, Err: fmt.Errorf("the line is longer than %d KiB", MaxLineBytes>>10)})
			rest.WriteString(placeholder + "\n")
			continue
		}
		// Files that were joined have a byte order mark at the start of each.
		line, links := cutLinks(strings.TrimPrefix(line, "\ufeff"))
		rest.WriteString(line)
		for _, link := range links {
			r.links = append(r.links, Entry{Line: number, Link: link})
		}
		if len(links) > 0 && r.separator == 0 {
			r.separator = separatorOf(line)
		}
		if len(r.links) > MaxEntries {
			break
		}
	}
	r.rest, r.separator = rest.String(), cmp.Or(r.separator, ',')
}

func separatorOf(line string) rune {
	bare := quoted.ReplaceAllString(line, "")
	beforeLink, _, _ := strings.Cut(bare, placeholder)
	switch {
	case strings.Contains(bare, "\t"):
		return '\t'
	case strings.LastIndex(beforeLink, ";") > strings.LastIndex(beforeLink, ","), strings.HasPrefix(bare, placeholder+";"):
		return ';'
	default:
		return ','
	}
}

// nextRow returns the cells of a row, and its number of lines. A line that is not valid CSV is split as it stands,
// so that a stray quotation mark does not give the links of the lines below it to the wrong student.
func (r *sheetReader) nextRow() (cells []string, lines int) {
	row := r.rest
	if end := strings.IndexByte(row, '\n'); end >= 0 {
		row = row[:end+1]
	}
	cells = strings.Split(row, string(r.separator))
	if strings.Contains(row, `"`) {
		reader := csv.NewReader(strings.NewReader(r.rest))
		reader.Comma, reader.TrimLeadingSpace = r.separator, r.separator != '\t'
		record, err := reader.Read()
		if err == nil {
			cells, row = record, r.rest[:reader.InputOffset()]
		}
	}
	r.rest = r.rest[len(row):]
	return cells, strings.Count(row, "\n")
}

func (r *sheetReader) addRow(line int, cells []string) {
	text := strings.Join(cells, " ")
	links := r.links[:strings.Count(text, placeholder)]
	r.links = r.links[len(links):]
	if len(links) == 0 {
		r.addRowWithNoLink(line, cells)
		return
	}
	r.pastHeadings = true
	student := r.header.student(cells)
	for i, link := range links {
		// Markdown may have a link twice, as its label and as its target.
		if i == 0 || link != links[i-1] {
			link.Student = student
			r.Entries = append(r.Entries, link)
		}
	}
}

func (r *sheetReader) addRowWithNoLink(line int, cells []string) {
	text := joinWords(cells)
	switch {
	case text == "":
	case r.pastHeadings || len(r.Warnings) >= maxHeadings:
		r.Entries = append(r.Entries, Entry{Line: line, Student: r.header.student(cells), Err: errNoLink})
	case len(cells) > 1 && slices.ContainsFunc(cells, isNameHeading):
		r.pastHeadings, r.header = true, cells
	default:
		r.warn("line %d has no link, and is taken for a heading: %s", line, plain(text, maxNameLetters))
	}
}
