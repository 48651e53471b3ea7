package feed

import (
	"math"

	"github.com/boardd/boardd/actors/internal/storage"
)

// subscription is a reader as the hub knows it. A reader that has passed all of the
// hub's changes sleeps, and the hub passes over further changes on its behalf.
type subscription struct {
	filter
	woken chan storage.Bookmark // takes the bookmark from which the reader goes on

	// The hub's lock guards these.
	asleep bool
	due    uint64 // the position at which it must wake to give its client a newer cursor
}

func newSubscription(f filter) *subscription {
	return &subscription{filter: f, woken: make(chan storage.Bookmark, 1)}
}

// subscriptions decides which readers to wake. It needs the hub's lock.
type subscriptions struct {
	index
	sleepers int
	pages    uint64 // how many have been announced
	due      uint64 // no reader that sleeps is due earlier
}

func (ss *subscriptions) sleep(s *subscription, due uint64) {
	s.asleep, s.due = true, due
	ss.due = min(ss.due, due)
	ss.sleepers++
}

func (ss *subscriptions) wake(s *subscription, from storage.Bookmark) {
	s.asleep = false
	ss.sleepers--
	s.woken <- from
}

func (ss *subscriptions) remove(s *subscription) {
	if s.asleep {
		ss.sleepers--
	}
	ss.index.remove(s)
}

func (ss *subscriptions) anyAwake() bool { return ss.sleepers < len(ss.all.members) }

// announce wakes the readers that have something to send for the hub's newest page.
func (ss *subscriptions) announce(newest *page) {
	ss.pages++
	for _, c := range newest.changes {
		ss.find(c, func(g *group) { ss.wakeConcerned(g, c, newest.after) })
	}
	if newest.lost || newest.end.Position >= ss.due {
		ss.wakeDue(newest)
	}
}

func (ss *subscriptions) wakeConcerned(g *group, c *change, from storage.Bookmark) {
	if g.awakeAt == ss.pages {
		return
	}
	allAwake := true
	for _, s := range g.members {
		if s.asleep && s.judge(c) != skip {
			ss.wake(s, from)
		}
		allAwake = allAwake && !s.asleep
	}
	if allAwake {
		g.awakeAt = ss.pages
	}
}

// wakeDue wakes the readers whose cursor has grown old, or all of them if changes are lost.
func (ss *subscriptions) wakeDue(newest *page) {
	ss.due = math.MaxUint64
	for _, s := range ss.all.members {
		switch {
		case !s.asleep:
		case newest.lost || newest.end.Position >= s.due:
			ss.wake(s, newest.after)
		default:
			ss.due = min(ss.due, s.due)
		}
	}
}
