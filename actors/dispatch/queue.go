package dispatch

// queue is tasks in the order that they came.
type queue struct {
	tasks []func()
	next  int // the first not yet taken
}

func (q *queue) isEmpty() bool { return len(q.tasks) == 0 }

func (q *queue) push(task func()) { q.tasks = append(q.tasks, task) }

func (q *queue) pop() func() {
	task := q.tasks[q.next]
	q.next++
	// Sliding the rest down once half is spent keeps a queue that never empties from growing.
	if 2*q.next >= len(q.tasks) {
		rest := copy(q.tasks, q.tasks[q.next:])
		clear(q.tasks[rest:])
		q.tasks, q.next = q.tasks[:rest], 0
	}
	return task
}
