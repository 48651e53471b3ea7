// Package textfile reads small text files as people really save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 1 << 20

// Read returns a file's lines without their byte order marks, their
// surrounding space and the empty ones. It takes UTF-8 and UTF-16, and any line ends.
func Read(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(raw) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with a byte order mark", path)
	}
	var lines []string
	// Control-Z is how DOS tools end a file.
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return strings.ContainsRune("\r\n\ufeff\x1a", r) }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

// ReadPEM returns a file of keys or certificates in the plain form that crypto/tls wants.
func ReadPEM(path string) ([]byte, error) {
	lines, err := Read(path)
	return []byte(strings.Join(lines, "\n") + "\n"), err
}
