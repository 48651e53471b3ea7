package marking

import (
	"regexp"
	"strings"
)

// header has the cells of a table's header, or none if the file has no header that names a student.
type header []string

// isNameHeading reports whether a header's cell says that its column names the student.
func isNameHeading(cell string) bool {
	return nameHeading.MatchString(cell) && !otherHeading.MatchString(cell)
}

var (
	nameHeading  = regexp.MustCompile(`(?i)\b((first|last|sur|user|full)?name|student)s?(\b|_)|_name\b`)
	otherHeading = regexp.MustCompile(`(?i)\d|puzzle|scene|link|comment`)
)

// student returns a row's cells under the header's names. With no header that fits
// the row, it returns the text before the first link, or failing that the first text after it.
func (h header) student(cells []string) string {
	if len(cells) == len(h) {
		var named []string
		for i, heading := range h {
			if isNameHeading(heading) {
				named = append(named, cells[i])
			}
		}
		return joinWords(named)
	}
	var before []string
	for _, cell := range cells {
		text, _, hasLink := strings.Cut(markdownLabel.ReplaceAllString(cell, placeholder), placeholder)
		before = append(before, text)
		if hasLink {
			break
		}
	}
	if name := joinWords(before); name != "" {
		return name
	}
	for text := range strings.SplitSeq(strings.Join(cells, placeholder), placeholder) {
		if name := joinWords([]string{text}); name != "" {
			return name
		}
	}
	return ""
}

var (
	markdownLabel = regexp.MustCompile(`\[[^\[\]]*\]\(<?` + placeholder)
	// A name is set apart from a link by punctuation, and may follow the mark or the number of a list's item.
	beforeName = regexp.MustCompile(`^(\s*\d+[.)]\s)?[\s,;:.|<>()\[\]*_"=–—•-]*`)
	afterName  = regexp.MustCompile("[\\s,;:|<>(\\[\\]*_\"=–—`-]*$")
)

// joinWords joins the cells that hold any words.
func joinWords(cells []string) string {
	var parts []string
	for _, cell := range cells {
		if strings.ContainsFunc(cell, isLetterOrDigit) {
			parts = append(parts, afterName.ReplaceAllString(beforeName.ReplaceAllString(cell, ""), ""))
		}
	}
	return strings.Join(parts, ", ")
}
