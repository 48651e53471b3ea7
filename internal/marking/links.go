package marking

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// route is how a link begins. The address before it does not matter, and may be missing.
	route = regexp.MustCompile(`(?:(?i:https?|file)://[^\s"<>|,;#]*|[\w./:~%-]*)#/(?:puzzle|scene)\b`)
	// lastParameter matches up to the last value of a query. It knows the names, since a later column may look like a parameter.
	lastParameter = regexp.MustCompile(`^.*[?&;](do|at|fix|tab|actor|bad|start|title|question|scene|fen|chess960|lab|move|faults|allow|break)=`)
	// decisions matches the value of do. Its commas may be bare, as those between a CSV file's columns are.
	decisions = regexp.MustCompile(`^[^,;|)\]<]*(?:,(?:slowly|deliver|drop|repeat|crash|hang|fail|fail-after|fire|wait|choose)(?:\+|%20)[^,;|)\]<]*)*`)
	anyValue  = regexp.MustCompile(`^[^,;|)\]<>]*`)
	// otherAddress matches where a later column begins with an address that is no link of ours.
	otherAddress = regexp.MustCompile(`[,;|(<]https?://`)
)

// placeholder stands where a link was. No text file has this character.
const placeholder = "\x00"

// cutLinks returns the links of a line, and the line with a placeholder for each.
func cutLinks(line string) (rest string, links []string) {
	var text strings.Builder
	routes := route.FindAllStringIndex(line, -1)
	done := 0
	for i, found := range routes {
		limit := len(line)
		if i+1 < len(routes) {
			limit = routes[i+1][0]
		}
		end := found[1] + tailLength(line[found[1]:limit])
		text.WriteString(line[done:found[0]] + placeholder)
		links = append(links, line[found[0]:end])
		done = end
	}
	return text.String() + line[done:], links
}

// tailLength returns how much of the text after a route belongs to the link.
func tailLength(text string) int {
	end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
	if end >= 0 {
		text = text[:end]
	}
	if other := otherAddress.FindStringIndex(text); other != nil {
		text = text[:other[0]]
	}
	// Punctuation before the last value is inside the link, so only that value's end is in doubt.
	head, value := "", anyValue
	if found := lastParameter.FindStringSubmatch(text); found != nil {
		head = found[0]
		if found[1] == "do" {
			value = decisions
		}
	}
	// A FEN may end in a hyphen. Other punctuation at the end belongs to the sentence around the link.
	last := strings.TrimRightFunc(value.FindString(text[len(head):]), func(r rune) bool { return !isLetterOrDigit(r) && r != '-' })
	return len(head) + len(last)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
