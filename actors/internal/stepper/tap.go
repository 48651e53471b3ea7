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

	keep func(message any) any

	mu     sync.Mutex
	log    Log[struct{}]
	cursor uint64
}

// NewTap logs a post's parcels. Of each message it logs what keep returns.
func NewTap(post *delivery.Post, keep func(message any) any) *Tap {
	t := &Tap{Ready: make(chan struct{}, 1), keep: keep}
	t.Close = post.Observe(t.observe)
	return t
}

func (t *Tap) observe(parcel delivery.Parcel) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, arrival := range arrivalsOf(parcel) {
		t.log.Write(Record[struct{}]{From: arrival.From, To: arrival.To, Message: t.keep(arrival.Message), Fate: arrival.Fate.Note})
	}
	select {
	case t.Ready <- struct{}{}:
	default:
	}
}

// arrivalsOf gives a parcel that is repeated as two.
func arrivalsOf(parcel delivery.Parcel) []delivery.Parcel {
	if parcel.Fate.Repeat {
		return []delivery.Parcel{parcel.Original(), parcel}
	}
	return []delivery.Parcel{parcel}
}

// Read is [Log.Read] from where the last one ended.
func (t *Tap) Read(limit int) (records []Record[struct{}], missed uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.log.Read(&t.cursor, limit)
}
