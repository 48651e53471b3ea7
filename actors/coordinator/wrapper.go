package coordinator

import (
	"github.com/boardd/boardd/board"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// These requests are for a wrapper, which is a client that adds work of its own to
// a game. The server is one. Package plain is not, and has no use for them.

// StoreDraft commits a change that the wrapper has made itself, in [Call.Draft].
type StoreDraft struct {
	Changed board.Bitboard // the squares that differ in the draft, if any do
}

// Relay sends a message of the wrapper's own to some squares, or with no squares to the
// journal. The coordinator checks no answer, but passes each on to the observer before it replies.
type Relay struct {
	Squares board.Bitboard
	Message interface{ WithStamp(*actorv1.Stamp) any }
	Stops   bool // The message is a Done, so the news that its square has restarted is the answer.
}

func (s *step) relay(r Relay) {
	message := r.Message.WithStamp(s.await(Relaying, r.Squares))
	if r.Squares == 0 {
		s.send(Journal, message)
	}
	for at := range r.Squares.Squares() {
		s.send(square.Address(at), message)
	}
}

func (s *step) onRelayed(answer any) {
	s.send(Observer, answer)
	if s.owed == 0 {
		s.reply(nil, nil)
	}
}

// awaitsStop reports whether the open exchange is that of a Done.
func (s *step) awaitsStop() bool { return s.phase == Relaying && s.call.Request.(Relay).Stops }

func (s *step) onStopped() {
	s.stamp = nil
	s.owed = 0
	s.reply(nil, nil)
}
