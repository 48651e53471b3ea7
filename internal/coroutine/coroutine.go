// Package coroutine runs tasks one at a time, each on a stack of its own, so
// that a task can really block while its caller chooses what runs next. The
// simulation stands on it.
package coroutine

import "iter"

// Pool starts tasks, and keeps their stacks for the next. The zero Pool is ready for use.
type Pool struct {
	current *Task
	spare   []*Task
}

// Task is a function that is running or paused.
type Task struct {
	pool   *Pool
	run    func()
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

// Start runs f until it returns or pauses.
func (p *Pool) Start(f func()) {
	if len(p.spare) == 0 {
		t := &Task{pool: p}
		t.resume, t.stop = iter.Pull(t.serve)
		p.spare = append(p.spare, t)
	}
	t := p.spare[len(p.spare)-1]
	p.spare, t.run = p.spare[:len(p.spare)-1], f
	t.Resume()
}

func (t *Task) serve(yield func(struct{}) bool) {
	for t.yield = yield; ; {
		t.run()
		if t.pool.spare = append(t.pool.spare, t); !yield(struct{}{}) {
			return
		}
	}
}

// Current returns the task that is running.
func (p *Pool) Current() *Task { return p.current }

// Close ends the stacks that are not in the middle of a task.
func (p *Pool) Close() {
	for _, t := range p.spare {
		t.stop()
	}
	p.spare = nil
}

// Pause returns to whoever started or resumed the task.
func (t *Task) Pause() { t.yield(struct{}{}) }

// Resume runs a paused task until it returns or pauses again.
func (t *Task) Resume() {
	t.pool.current = t
	t.resume()
}
