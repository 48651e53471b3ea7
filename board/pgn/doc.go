// Package pgn reads and writes chess games in Portable Game Notation, with
// their tags, comments, variations and glyphs.
//
// A [Reader] takes files as people have them: compressed or not, in the usual
// encodings, and far from the standard's layout. It checks every move. A bad
// game is an [*Error], and costs no other game. [Write] gives strict PGN,
// which reads back to the same text. [FromBoard] and [Game.Board] convert between
// a record and a game of package board.
//
// Reading is a pipeline, and only its last stage needs the position:
//
//	bytes -> text (source.go) -> tokens (scanner.go) -> records (record.go) -> games (play.go)
//
// A game may take 1 MiB of text and have 256 tags, a tag 4 KiB and a comment
// 64 KiB. Variations nest 64 deep. Memory does not grow with the file.
package pgn

import "fmt"

const (
	maxGameBytes    = 1 << 20
	maxCommentBytes = 64 << 10
	maxTagBytes     = 4 << 10
	maxWordBytes    = 64
	maxTags         = 256
	maxDepth        = 64
	maxZstdWindow   = 128 << 20 // what "zstd --long" uses
)

var (
	errLongGame    = fmt.Errorf("the game is longer than the limit of %d MiB", maxGameBytes>>20)
	errLongComment = fmt.Errorf("a comment is longer than the limit of %d KiB", maxCommentBytes>>10)
	errLongTag     = fmt.Errorf("a tag is longer than the limit of %d KiB", maxTagBytes>>10)
	errLongWord    = fmt.Errorf("a word among the moves is longer than the limit of %d bytes", maxWordBytes)
	errManyTags    = fmt.Errorf("the game has more than the limit of %d tags", maxTags)
	errDeep        = fmt.Errorf("variations nest deeper than the limit of %d", maxDepth)
)
