package web

import "time"

// core lets one piece of work run at a time, in order. Each turn is followed by a [rest],
// which on a server is as long as the turn.
type core struct {
	taken  chan struct{}
	began  time.Time // the present turn
	rested time.Time // when the next may begin
}

func newCore() *core { return &core{taken: make(chan struct{}, 1)} }

// take needs no limit of its own, since only work that holds a lane calls it.
func (c *core) take() {
	c.taken <- struct{}{}
	rest(c.rested)
	c.began = time.Now()
}

func (c *core) release() {
	c.rested = time.Now().Add(time.Since(c.began))
	<-c.taken
}

// share lets other work have a turn if this one has lasted for a slice. It returns the length of the turn that has ended, or 0.
func (c *core) share(slice time.Duration) time.Duration {
	used := time.Since(c.began)
	if used < slice {
		return 0
	}
	c.release()
	c.take()
	return used
}
