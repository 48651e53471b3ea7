// Package stepper records, holds, steps and tampers with the messages of any
// group of actors that share a [delivery.Post]. It knows no chess.
package stepper

import (
	"sync"

	"github.com/boardd/boardd/actors/delivery"
)

// LogSize is how many of the latest records a [Log] keeps.
const LogSize = 1024

const chunkSize = 64

// Record is one message that has passed the post. O says what it was part of.
type Record[O any] struct {
	Operation O
	ID        uint64

	// A whole parcel would double the size of every log.
	From, To int
	Message  any
	Fate     string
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

// Tap is a log of a post for one reader. It is safe for concurrent use.
type Tap struct {
	// Close takes the tap off its post. It can still be read.
	Close func()
	// Ready receives when something may have been written since the last Read.
	Ready chan struct{}

	mu     sync.Mutex
	log    Log[struct{}]
	cursor uint64
}

// NewTap logs a post's parcels. Given each one and the number logged so far,
// keep returns what is to be logged of it, or nil for nothing.
func NewTap(post *delivery.Post, keep func(parcel delivery.Parcel, logged uint64) any) *Tap {
	t := &Tap{Ready: make(chan struct{}, 1)}
	t.Close = post.Observe(func(parcel delivery.Parcel) {
		t.mu.Lock()
		defer t.mu.Unlock()
		kept := keep(parcel, t.log.written)
		if kept != nil {
			t.log.Write(Record[struct{}]{From: parcel.From, To: parcel.To, Message: kept, Fate: parcel.Fate.Note})
			select {
			case t.Ready <- struct{}{}:
			default:
			}
		}
	})
	return t
}

// Read is [Log.Read] from where the last one ended.
func (t *Tap) Read(limit int) (records []Record[struct{}], missed uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.log.Read(&t.cursor, limit)
}
