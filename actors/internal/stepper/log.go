// Package stepper records, holds, steps and tampers with the messages of any
// group of actors that share a [delivery.Post]. It knows no chess.
package stepper

import "github.com/boardd/boardd/actors/delivery"

// LogSize is how many of the latest records a [Log] keeps.
const LogSize = 1024

const chunkSize = 64

// Record is one message that has passed the post.
type Record[O any] struct {
	Extra O // what the log's owner adds, such as the operation that the message was part of
	ID    uint64

	// A whole parcel would double the size of every log.
	From, To int
	Message  any
	Fate     string
	Ignored  string // why its receiver ignored it, once that is known
}

// Parcel returns the record as a parcel, which can be described but not delivered.
func (r Record[O]) Parcel() delivery.Parcel {
	return delivery.Parcel{From: r.From, To: r.To, Message: r.Message, Fate: delivery.Fate{Note: r.Fate}}
}

// Log is the one collector of messages. Readers fetch from it at their own
// pace, so their number and their speed cost the actors nothing. The zero Log
// is empty, and its owner must guard it.
type Log[O any] struct {
	ring    [LogSize / chunkSize]*[chunkSize]Record[O] // made as needed, since most logs are short
	written uint64
	awaited []awaited // the oldest first
}

// Write adds a record, in place of the oldest if the log is full.
func (l *Log[O]) Write(record Record[O]) {
	*l.at(l.written) = record
	l.written++
}

// Read returns up to limit records from a cursor on, and moves the cursor past
// them. The first cursor is 0. Missed counts those that were no longer there.
func (l *Log[O]) Read(cursor *uint64, limit int) (records []Record[O], missed uint64) {
	if behind := l.written - *cursor; behind > LogSize {
		missed = behind - LogSize
	}
	for *cursor += missed; *cursor < l.written && len(records) < limit; *cursor++ {
		records = append(records, *l.at(*cursor))
	}
	return records, missed
}

func (l *Log[O]) at(n uint64) *Record[O] {
	chunk := &l.ring[n%LogSize/chunkSize]
	if *chunk == nil {
		*chunk = new([chunkSize]Record[O])
	}
	return &(*chunk)[n%chunkSize]
}
