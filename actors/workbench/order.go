package workbench

import (
	"slices"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// precedes reports whether a letter is sure to reach a mailbox before a later one. Two
// letters from different senders are not, even if one Receive sent the first and then
// caused the second: on the real runtime the others run while that Receive goes on.
func precedes(earlier, l *letter) bool {
	switch {
	case earlier.to != l.to || earlier.loose || l.loose:
		return false
	case l.from == l.to && l.system && !l.first && earlier.first:
		return false // It is a continuation, and its future may have ended in the middle of the turn that sent the other.
	case l.from == goroutine:
		return l.follows && earlier.thread == l.thread
	default:
		return earlier.from == l.from || l.stamp.knows(earlier)
	}
}

// behind reports whether a letter must wait for an earlier one in the same queue.
func (w *world) behind(i int) bool {
	l := w.letters[i]
	if l.finish { // It stands for the rest of a turn, and so is in no queue.
		return false
	}
	for _, earlier := range w.letters[:i] {
		if earlier.system == l.system && (l.future == 0 || earlier.future != 0) && precedes(earlier, l) {
			return true
		}
	}
	return false
}

func (w *world) hashPredecessors(i int) (sum uint64) {
	l := w.letters[i]
	for _, earlier := range w.letters[:i] {
		if precedes(earlier, l) {
			sum += value.Mix(l.hash, earlier.hash)
		}
	}
	return sum
}

// hasTwinBefore reports whether delivering a letter from a goroutine would come to the same as delivering
// the one before it. A long wait leaves many such from a timer that repeats.
func (w *world) hasTwinBefore(i int) bool {
	l := w.letters[i]
	if i == 0 || l.from != goroutine || w.letters[i-1].hash != l.hash || len(l.times) > 0 || w.letters[i-1].follows {
		return false
	}
	return !slices.ContainsFunc(w.letters[i:], func(later *letter) bool { return later.follows })
}

// systemLetterBefore reports whether a system message is sure to be in the mailbox before a letter.
func (w *world) systemLetterBefore(i int) bool {
	l := w.letters[i]
	for _, earlier := range w.letters[:i] {
		if earlier.system && earlier.to == l.to && (earlier.from == earlier.to || precedes(earlier, l)) {
			return true
		}
	}
	return false
}

// wouldOvertake reports whether a prompt system message has another one ahead of it.
// It may overtake that, but only by a decision of its own.
func (w *world) wouldOvertake(i int) bool {
	l := w.letters[i]
	return l.system && !l.finish && slices.ContainsFunc(w.letters[:i], func(earlier *letter) bool { return earlier.system && earlier.to == l.to })
}

// receivable reports whether a letter's receiver would take it now.
func (w *world) receivable(i int) bool {
	l := w.letters[i]
	c := w.cells[l.to]
	switch {
	case l.future != 0 || l.finish || c.stopped:
		return true
	case c.pause == finishing:
		return !l.system // Its mailbox takes the letter, and nobody will read it.
	case !c.free() || !l.system && c.suspended:
		return false
	}
	for _, other := range w.letters {
		if other.first && other.to == l.to && (!l.system || other.starts && !l.starts && other.from != other.to) {
			return false
		}
	}
	return l.system || !w.systemLetterBefore(i)
}

func (w *world) deliverable(i int) bool { return w.receivable(i) && !w.behind(i) }

func (w *world) oldestDeliverable() int {
	for i := range w.letters {
		if w.deliverable(i) {
			return i
		}
	}
	return -1
}

// stamp is a vector clock: by id, how many letters of each actor lie in the causal past.
// It is never changed in place.
type stamp []int32

func (s stamp) at(actor id) int32 {
	if int(actor) < len(s) {
		return s[actor]
	}
	return 0
}

func (s stamp) knows(l *letter) bool { return l.stamp != nil && s.at(l.author) >= l.stamp[l.author] }

// learn adds a stamp to what an actor knows.
func (w *world) learn(actor id, news stamp) {
	for int(actor) >= len(w.known) {
		w.known = append(w.known, nil)
	}
	merged := make(stamp, max(len(news), len(w.known[actor]), int(actor)+1))
	for i := range id(len(merged)) {
		merged[i] = max(news.at(i), w.known[actor].at(i))
	}
	w.known[actor] = merged
}

// stamped returns a letter with its causal past. Timers and goroutines are no single thread, so they have none.
func (w *world) stamped(l *letter) *letter {
	if l.loose || l.author != outside && l.author < firstActor {
		return l
	}
	w.learn(l.author, nil)
	w.known[l.author][l.author]++
	copied := *l
	copied.stamp = w.known[l.author]
	return &copied
}

// hashCauses hashes which letters in flight each other letter and each actor knows of.
func (b *Bench) hashCauses() (sum uint64) {
	for i, l := range b.letters {
		cause := b.placed(i)
		for j, later := range b.letters[i+1:] {
			if later.stamp.knows(l) {
				sum += value.Mix(cause, b.placed(i+1+j))
			}
		}
		for actor, known := range b.known {
			if known.knows(l) {
				sum += value.Mix(cause, b.names.hashes[actor])
			}
		}
	}
	return sum
}
