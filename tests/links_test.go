package tests

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)

// anchorsOf returns the fragment that leads to each heading of a page.
func anchorsOf(page string) []string {
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryPageLinksToFilesAndHeadingsThatExist(t *testing.T) {
	t.Parallel()
	pages := slices.Concat(must(filepath.Glob("../*.md"))(t), must(filepath.Glob("../docs/*.md"))(t), lessonPages(t, "*.md"))
	for _, page := range pages {
		for _, found := range markdownLink.FindAllStringSubmatch(readText(t, page), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			path := filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))
			_, err := os.Stat(path)
			if err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(readText(t, path)), anchor) {
				t.Errorf("%s: %s has no such heading", page, found[1])
			}
		}
	}
}
