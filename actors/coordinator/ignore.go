package coordinator

import (
	"fmt"

	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// Ignores says why [State.Step] would ignore a message. It returns "" if Step would not.
// A new coordinator opens the journal on its first message, even if it ignores that message.
func (s *State) Ignores(message any) string {
	switch m := message.(type) {
	case *Call:
		return s.ignoresCall(m)
	case *Restarted:
		return s.ignoresRestart(m)
	case stamped:
		return s.ignoresAnswer(m)
	default:
		return "the coordinator does not know such a message"
	}
}

// The reasons to ignore a call. A wrapper has the same ones.
const (
	CallAnswered = "the coordinator has already answered this call"
	CallInHand   = "the coordinator is already working on a call"
)

func (s *State) ignoresCall(call *Call) string {
	switch {
	case call.ID <= s.answered:
		return CallAnswered
	case s.call != nil:
		return CallInHand
	default:
		return ""
	}
}

func (s *State) ignoresRestart(news *Restarted) string {
	at := piece.Square(news.Address)
	switch {
	case s.sequence == 0:
		return "" // The news makes a new coordinator begin.
	case news.Address == Self:
		return "the new coordinator has already begun its work"
	case s.stale.Test(at) && !s.owed.Test(at):
		return fmt.Sprintf("the coordinator already knows that it must sync %v", at)
	default:
		return ""
	}
}

// ignoresAnswer is for all that carries a stamp: the answers of the squares and of the journal, and deadlines.
func (s *State) ignoresAnswer(answer stamped) string {
	if !s.IsCurrent(answer.GetStamp()) {
		return s.whyLate(answer.GetStamp())
	}
	report, isReport := answer.(fromSquare)
	if isReport && !s.owed.Test(piece.Square(report.GetSquare())) {
		return fmt.Sprintf("%v has already answered under this stamp", piece.Square(report.GetSquare()))
	}
	return ""
}

func (s *State) whyLate(stamp *actorv1.Stamp) string {
	if s.stamp == nil {
		return "the coordinator is not waiting for any answer"
	}
	return fmt.Sprintf("its stamp is %s, but the coordinator now waits for answers with the stamp %s", square.FormatStamp(stamp), square.FormatStamp(s.stamp))
}
