// Package value hashes, copies and prints any Go value, so that a program on
// the workbench needs no code for those.
package value

import (
	"encoding/binary"
	"time"
)

// Mix folds a number into a hash. The two do not commute, and do not cancel.
func Mix(hash, n uint64) uint64 { return scramble(scramble(hash+0x2545f4914f6cdd1d) ^ n) }

func scramble(n uint64) uint64 {
	n = (n ^ n>>32) * 0x9e3779b97f4a7c15
	n = (n ^ n>>29) * 0xd6e8feb86659fd93
	return n ^ n>>32
}

// Text hashes a string. It has no seed, so that a search goes the same way each time.
func Text(text string) uint64 {
	hash := uint64(len(text))
	for ; text != ""; text = text[min(8, len(text)):] {
		var word [8]byte
		copy(word[:], text)
		hash = Mix(hash, binary.LittleEndian.Uint64(word[:]))
	}
	return hash
}

// Bit returns 1 for true.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Digest stands for all that a value holds and points to.
type Digest struct {
	Hash uint64
	// Times are those of its times that lie near the present, in Unix nanoseconds.
	// They are not in Hash, so that the caller can compare them with its clock.
	Times []int64
	// Opaque says that a part could not be read, such as a function or a channel.
	Opaque bool
	// HasChannel says that one such part is a channel.
	HasChannel bool
}

// Message digests a value that is not meant to change, so a copy is as good as the original.
func Message(v any, now time.Time) Digest { return (&walker{now: now}).digest(v) }

// State digests a value that will change, in which it matters which parts are the same memory.
func State(v any, now time.Time) Digest { return (&walker{now: now, aliases: true}).digest(v) }

// Snapshot digests a value whose owner vouches that its functions and channels do not matter.
func Snapshot(v any, now time.Time) Digest {
	w := &walker{now: now}
	d := w.digest(v)
	d.Opaque = w.parts > maxParts
	return d
}
