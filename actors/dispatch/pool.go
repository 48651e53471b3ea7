package dispatch

import "sync"

// Pool runs tasks as [Go] does, but a goroutine that ends one takes the next
// that waits, with its stack already grown. While any task waits, one more
// goroutine is on its way, so a task that never returns holds up no other.
// An idle Pool has no goroutine, and the zero Pool is ready.
type Pool struct {
	mu       sync.Mutex
	tasks    queue
	starting bool // a goroutine has yet to take its first task
}

// Go has a task run.
func (p *Pool) Go(task func()) {
	p.mu.Lock()
	p.tasks.push(task)
	p.unlockWithSpare()
}

func (p *Pool) unlockWithSpare() {
	start := !p.starting && !p.tasks.isEmpty()
	p.starting = p.starting || start
	p.mu.Unlock()
	if start {
		go p.work()
	}
}

func (p *Pool) work() {
	p.mu.Lock()
	p.starting = false
	for grown := false; !p.tasks.isEmpty(); p.mu.Lock() {
		task := p.tasks.pop()
		if p.unlockWithSpare(); !grown {
			growStack(0)
			grown = true
		}
		task()
	}
	p.mu.Unlock()
}
