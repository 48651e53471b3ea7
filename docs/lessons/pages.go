// Package lessons is the text of the course, so that the dashboard can show the very same pages.
package lessons

import "embed"

// Pages are the Markdown files of this folder, except for the teacher's answers.
//
//go:embed README.md [0-9]*.md glossary.md teaching.md
var Pages embed.FS
