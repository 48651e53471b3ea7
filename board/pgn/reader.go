package pgn

import (
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// Error is a game that cannot be loaded. The games after it still can.
type Error struct {
	Number int   // the game's place in the file, from 1
	Line   int   // where the fault is; for a FEN or a variant, the game's first line
	Tags   Tags  // those that could be read
	Err    error // the cause, which may wrap an error of package board
}

func (e *Error) Error() string { return fmt.Sprintf("line %d, game %d: %v", e.Line, e.Number, e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Reader reads games one after another. It is not safe for concurrent use.
type Reader struct {
	scanner scanner
	games   int
	record  record // kept for its room
}

// NewReader returns a reader of PGN in UTF-8, Latin-1, Windows-1252 or UTF-16,
// plain or compressed with gzip or zstd. It buffers the input, and never closes it.
func NewReader(input io.Reader) *Reader {
	return &Reader{scanner: scanner{source: source{input: input}, line: 1, breaks: 1}}
}

// SetEncoding names the input's encoding, by a label of the WHATWG Encoding
// Standard such as "windows-1251" or "koi8-r". Call it before reading. A byte
// order mark overrides it, and an empty name changes nothing.
func (r *Reader) SetEncoding(name string) error {
	if name == "" {
		return nil
	}
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement {
		return fmt.Errorf("the encoding %.40q is not known: name one such as windows-1250, windows-1251, iso-8859-2 or koi8-r", name)
	}
	if named != unicode.UTF8 { // which is read anyway, and with a word if the file is not in it
		r.scanner.source.encoding = named
	}
	return nil
}

// AssumedWindows1252 reports whether text so far was not UTF-8, and was read as
// Windows-1252 since no encoding was named. Its letters may then be wrong.
func (r *Reader) AssumedWindows1252() bool { return r.scanner.source.fellBack }

// Next returns the next game, which is the caller's to keep. The error is an
// [*Error] for a bad game, after which reading can go on. Any other error is
// final: [io.EOF] after the last game, or why the input could not be read.
func (r *Reader) Next() (*Game, error) {
	if err := r.scan(&r.record); err != nil {
		return nil, err
	}
	return r.record.play()
}

// scan overwrites a record with the next one.
func (r *Reader) scan(into *record) error {
	var ok bool
	if *into, ok = r.scanner.next(*into); !ok {
		return r.scanner.source.err
	}
	r.games++
	into.number = r.games
	return nil
}
