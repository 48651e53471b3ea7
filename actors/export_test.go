package actors

import (
	"github.com/boardd/boardd/actors/internal/inspect"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Strike gives a fault to an actor without waiting for it, so that a test can do it between two messages.
func (gs *Games) Strike(id string, address int, fault *boarddv1.InjectFaultRequest) {
	gs.Smuggle(id, address, inspect.Fate(gs.host.Find(id), fault, nil).Instead)
}

// Smuggle gives an actor a message that has not passed the post.
func (gs *Games) Smuggle(id string, address int, message any) {
	gs.host.Find(id).Status().Tree.Child(address).Deliver(message)
}
