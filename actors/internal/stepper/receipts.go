package stepper

import (
	"slices"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/supervisor"
)

// A message is logged before its receiver gets it, and only the receiver knows
// whether it ignores the message. So a log adds that later, from the receiver's receipt.

// receiverGone is the reason of a message that no actor will ever handle.
const receiverGone = "it was sent to an actor that is gone, and a new one does not get its messages"

// receiverHung is the fate of a message that is read from the log while its receiver is hung.
const receiverHung = "waits for its hung receiver"

// awaited is a logged message whose receipt has yet to come.
type awaited struct {
	position  uint64 // of its record
	recipient delivery.Recipient
	message   any
}

// awaitReceipt is told of the parcel whose record has just been written.
func (l *Log[O]) awaitReceipt(parcel delivery.Parcel) {
	_, isFault := parcel.Message.(*supervisor.Fault)
	if isFault || parcel.Fate.Drop || parcel.Fate.Instead != nil {
		return // Its name or its fate says what became of it.
	}
	for len(l.awaited) > 0 && !l.keeps(l.awaited[0].position) {
		l.awaited = slices.Delete(l.awaited, 0, 1)
	}
	l.awaited = append(l.awaited, awaited{l.written - 1, parcel.Recipient(), parcel.Message})
}

// NoteReceipt completes the record of a message that its receiver has come to.
// A mailbox keeps its order, so of a message and its copy, the first receipt is the first one's.
// It returns that record, or nil if the log does not have it.
func (l *Log[O]) NoteReceipt(receipt delivery.Receipt) *Record[O] {
	i := slices.IndexFunc(l.awaited, func(a awaited) bool { return a.recipient == receipt.Recipient && a.message == receipt.Message })
	if i < 0 {
		return nil
	}
	record := l.complete(l.awaited[i], receipt.Ignored)
	l.awaited = slices.Delete(l.awaited, i, i+1)
	return record
}

// noteLosses completes the records of the messages whose receivers have gone without them.
func (l *Log[O]) noteLosses() {
	l.awaited = slices.DeleteFunc(l.awaited, func(a awaited) bool {
		child, isChild := a.recipient.(*supervisor.Child)
		lost := isChild && child.Retired()
		if lost {
			l.complete(a, receiverGone)
		}
		return lost
	})
}

func (l *Log[O]) complete(a awaited, ignored string) *Record[O] {
	if !l.keeps(a.position) {
		return nil
	}
	record := l.at(a.position)
	record.Ignored = ignored
	return record
}

func (l *Log[O]) keeps(position uint64) bool { return l.written-position <= LogSize }

// ReadComplete is [Log.Read] as far as the first message whose receipt is about to come, so that a
// reader gets each record once, and complete. It does not wait for a receiver that a fault has hung.
func (l *Log[O]) ReadComplete(cursor *uint64) (records []Record[O], missed uint64) {
	l.noteLosses()
	first := max(*cursor, l.written-min(l.written, LogSize))
	limit := LogSize
	var stuck []uint64 // places among the records that are read
	for _, a := range l.awaited {
		if a.position < first {
			continue
		}
		child, _ := a.recipient.(*supervisor.Child)
		if child == nil || !child.Blocked() {
			limit = int(a.position - first)
			break
		}
		stuck = append(stuck, a.position-first)
	}
	records, missed = l.Read(cursor, limit)
	for _, place := range stuck {
		records[place].Fate = receiverHung
	}
	return records, missed
}
