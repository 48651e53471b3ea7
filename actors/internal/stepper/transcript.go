package stepper

import (
	"sync"
	"time"

	"github.com/boardd/boardd/actors/delivery"
)

// MaxTranscript is how many lines a [Transcript] holds. It leaves out any later ones.
const MaxTranscript = 1000

// Times says when a message was sent, and when its receiver came to it. The second is zero if it never did.
type Times struct{ Sent, Received time.Time }

// Line is a message of a transcript, or a note among its messages.
type Line = Record[Times]

// Transcript is the messages that pass a post between a beginning and an end, with
// their times and receipts. Set both fields before use. It is safe for concurrent use.
type Transcript struct {
	Now func() time.Time
	// Keep returns what is to be kept of a parcel's message, or nil to leave the parcel out.
	Keep func(delivery.Parcel) any

	mu     sync.Mutex
	log    Log[Times]
	detach func() // set once it has begun
	ended  bool
}

// Begin reports whether it has begun the transcript. It does nothing if that has already begun or ended.
func (t *Transcript) Begin(post *delivery.Post) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.detach != nil || t.ended {
		return false
	}
	stopReceipts := post.OnReceipt(t.noteReceipt)
	stopParcels := post.Observe(t.observe)
	t.detach = func() {
		stopParcels()
		stopReceipts()
	}
	return true
}

// Note adds a line that is no message.
func (t *Transcript) Note(note any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.write(Line{Message: note})
}

// End takes the transcript off its post.
func (t *Transcript) End() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.detach != nil && !t.ended {
		t.detach()
		t.log.noteLosses()
	}
	t.ended = true
}

// Lines ends the transcript, and returns it in the order in which it was written.
func (t *Transcript) Lines() []Line {
	t.End()
	t.mu.Lock()
	defer t.mu.Unlock()
	lines, _ := t.log.Read(new(uint64), MaxTranscript)
	return lines
}

func (t *Transcript) observe(parcel delivery.Parcel) {
	kept := t.Keep(parcel)
	if kept == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, arrival := range arrivalsOf(parcel) {
		written := t.write(Line{From: arrival.From, To: arrival.To, Message: kept, Fate: arrival.Fate.Note})
		if written {
			t.log.awaitReceipt(arrival)
		}
	}
}

func (t *Transcript) write(line Line) bool {
	if t.ended || t.log.written >= MaxTranscript {
		return false
	}
	line.Extra.Sent = t.Now()
	t.log.Write(line)
	return true
}

func (t *Transcript) noteReceipt(receipt delivery.Receipt) {
	t.mu.Lock()
	defer t.mu.Unlock()
	line := t.log.NoteReceipt(receipt)
	if line != nil {
		line.Extra.Received = t.Now()
	}
}
