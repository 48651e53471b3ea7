package actors

import boarddv1 "github.com/boardd/boardd/proto/boardd/v1"

// Strike gives a fault to an actor without waiting for it, so that a test can do it between two messages.
func (gs *Games) Strike(id string, address int, fault *boarddv1.InjectFaultRequest) {
	g := gs.find(id)
	g.mu.Lock()
	t := g.tree
	g.mu.Unlock()
	t.Child(address).Deliver(t.fate(fault, nil).Instead)
}
