package dispatch

// tasks is a queue of functions. Its owner must guard it.
type tasks struct {
	all  []func()
	next int // the first that is not yet taken
}

func (t *tasks) empty() bool { return len(t.all) == 0 }

func (t *tasks) add(task func()) { t.all = append(t.all, task) }

// take returns the oldest task. The queue must not be empty.
func (t *tasks) take() func() {
	task := t.all[t.next]
	t.next++
	// Sliding the rest down once half is spent keeps a queue that never
	// empties from growing.
	if 2*t.next >= len(t.all) {
		rest := copy(t.all, t.all[t.next:])
		clear(t.all[rest:])
		t.all, t.next = t.all[:rest], 0
	}
	return task
}
