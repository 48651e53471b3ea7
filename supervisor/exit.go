package supervisor

import "fmt"

// Cause is the way a child ended.
type Cause string

// The causes.
const (
	Crashed Cause = "crashed"
	Hung    Cause = "hung"
	Stopped Cause = "stopped"
)

// Exit says how a child ended.
//
// Stopping spends no budget. Nor does a panic whose value has a method
// Blameless(), which says that the message was at fault and not the actor.
type Exit struct {
	Cause  Cause
	Reason any    // what a crashed child panicked with
	Stack  string // and where
}

func (e Exit) String() string {
	if e.Cause == Crashed {
		return fmt.Sprintf("crashed with %v", e.Reason)
	}
	return string(e.Cause)
}

// IsFailure reports whether the exit spends budget.
func (e Exit) IsFailure() bool {
	_, blameless := e.Reason.(interface{ Blameless() })
	return e.Cause != Stopped && !blameless
}
