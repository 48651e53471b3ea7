package square

import (
	"errors"
	"fmt"

	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// ErrDone says that the square was told to stop.
var ErrDone = errors.New("done")

// The reasons for which a square crashes.
const (
	CannotMoveTo      = "cannot_moveto"
	CapturingSameTeam = "capturing_same_team"
	UnknownMessage    = "unknown_message"
)

// BadOrder is what a square crashes with when it cannot obey. It tries no
// repair: its supervisor starts a new square, and the coordinator syncs the new one.
type BadOrder struct {
	Reason string
	Square piece.Square
	Stamp  *actorv1.Stamp // of the order
	detail string
}

func (e *BadOrder) Error() string { return e.Reason + ": " + e.detail }

// Blameless marks a crash as the sender's fault, so that it need not count against the square.
func (*BadOrder) Blameless() {}

func (s *State) badOrder(reason, format string, args ...any) error {
	return &BadOrder{reason, s.at, s.stamp, fmt.Sprintf(format, args...)}
}

func nameOf(message any) string {
	if unknown, ok := message.(*actorv1.Unknown); ok {
		return fmt.Sprintf("%q", unknown.Name)
	}
	return fmt.Sprintf("%T", message)
}
