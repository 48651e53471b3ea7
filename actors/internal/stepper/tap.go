package stepper

import (
	"sync"

	"github.com/boardd/boardd/actors/delivery"
)

// Tap is a log of a post for one reader, with the messages in the order in
// which they were sent. It is safe for concurrent use.
type Tap struct {
	// Close takes the tap off its post. It can still be read.
	Close func()
	// Ready receives when something may have been written since the last Read.
	Ready chan struct{}

	keep         Keep
	withReceipts bool

	mu     sync.Mutex
	log    Log[struct{}]
	cursor uint64
}

// Keep is given a parcel and the number logged so far. It returns what is to be logged of the parcel, or nil for nothing.
type Keep func(parcel delivery.Parcel, logged uint64) any

// NewTap logs a post's parcels.
func NewTap(post *delivery.Post, keep Keep) *Tap {
	t := &Tap{Ready: make(chan struct{}, 1), keep: keep}
	t.Close = post.Observe(t.observe)
	return t
}

// NewTapWithReceipts is [NewTap] for a reader that reads only at the end. Each record
// says why its message was ignored, if its receiver has come to the message by then.
func NewTapWithReceipts(post *delivery.Post, keep Keep) *Tap {
	t := &Tap{Ready: make(chan struct{}, 1), keep: keep, withReceipts: true}
	stopReceipts := post.OnReceipt(t.noteReceipt)
	stopParcels := post.Observe(t.observe)
	t.Close = func() {
		stopParcels()
		stopReceipts()
	}
	return t
}

func (t *Tap) observe(parcel delivery.Parcel) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if parcel.Fate.Repeat {
		t.write(parcel.Original())
	}
	t.write(parcel)
}

func (t *Tap) write(parcel delivery.Parcel) {
	kept := t.keep(parcel, t.log.written)
	if kept == nil {
		return
	}
	t.log.Write(Record[struct{}]{From: parcel.From, To: parcel.To, Message: kept, Fate: parcel.Fate.Note})
	if t.withReceipts {
		t.log.awaitReceipt(parcel)
	}
	select {
	case t.Ready <- struct{}{}:
	default:
	}
}

func (t *Tap) noteReceipt(receipt delivery.Receipt) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log.NoteReceipt(receipt)
}

// Read is [Log.Read] from where the last one ended.
func (t *Tap) Read(limit int) (records []Record[struct{}], missed uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log.noteLosses()
	return t.log.Read(&t.cursor, limit)
}
