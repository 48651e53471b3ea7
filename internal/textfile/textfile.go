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

const (
	maxBytes      = 1 << 20
	byteOrderMark = '\ufeff'
)

// Control-Z is how DOS tools end a file.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "\n")

// Decode returns all the text of a file in UTF-8 or UTF-16, with each line ending in "\n" alone.
// The limit is in bytes, and is a whole number of MiB. The name is for errors.
func Decode(name string, file io.Reader, limit int) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(raw) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with a byte order mark", name)
	}
	return lineEnds.Replace(string(text)), nil
}

// Read returns a file's lines without their byte order marks, their
// surrounding space and the empty ones. It takes UTF-8 and UTF-16, and any line ends.
func Read(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := Decode(path, file, maxBytes)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == byteOrderMark }) {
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
