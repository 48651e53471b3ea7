// Package lessons is the text of the course, so that the dashboard can show the very same pages.
package lessons

import "embed"

// Pages are the Markdown files of this folder.
//
//go:embed *.md
var Pages embed.FS
