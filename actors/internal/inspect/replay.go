package inspect

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

const (
	// replayedPlies is how many of the plies from before a recording a debugger is shown.
	replayedPlies = 40
	// replayedIDs is more than their operations and messages need, since a castling has fewer than 30 messages.
	replayedIDs = 50 * replayedPlies
)

// replay is a coordinator and 64 squares with no actors around them. They make
// the last plies of a game again, to show the messages that nobody has recorded.
type replay struct {
	coordinator coordinator.State
	squares     [64]square.State
	start       *coordinator.Entry

	lastID  uint64
	current *operation // nil while the squares are synced, which is not shown
	records []record
}

// replayLastPlies returns the messages of a game's last plies, with ids above lastID.
func replayLastPlies(played game.Game, lastID uint64) []record {
	plies := min(played.Ply(), replayedPlies)
	_, err := played.Undo(plies)
	if err != nil || plies == 0 {
		return nil
	}
	r := &replay{coordinator: coordinator.New(coordinator.Config{MaxAttempts: 1}), start: &coordinator.Entry{Version: 1, Game: played}, lastID: lastID}
	for at := range r.squares {
		r.squares[at] = square.New(piece.Square(at))
	}
	r.call(&coordinator.Call{ID: 1, Request: coordinator.GetGame{}})
	for ply := range uint64(plies) {
		whole := len(r.records)
		r.beginOperation()
		if !r.call(&coordinator.Call{ID: 2 + ply, Request: coordinator.Redo{Plies: 1}}) {
			return r.records[:whole] // The rules have changed since the ply was made.
		}
		r.note(coordinator.Self, coordinator.Client, &remark{name: "answer", detail: "ok"})
	}
	return r.records
}

func (r *replay) beginOperation() {
	before := &r.coordinator.Last().Game
	action := before.NextAction()
	r.lastID++
	r.current = &operation{
		id: r.lastID, name: "MakeMove", detail: view.Move(action, &boarddv1.Move{}).San,
		before: before.Mirror(), done: true,
	}
	if action.Replaces {
		r.current.name, r.current.detail = "Replace", action.To.String()
	}
	r.note(coordinator.Client, coordinator.Self, r.current)
}

// call delivers a call, and every message that follows from it. It reports whether the call succeeded.
func (r *replay) call(call *coordinator.Call) (succeeded bool) {
	for queue := []square.Letter{{To: coordinator.Self, Message: call}}; len(queue) > 0; queue = queue[1:] {
		sender := queue[0].To
		letters, err := r.step(queue[0])
		if err != nil {
			return false
		}
		for _, letter := range letters {
			switch letter.To {
			case coordinator.Observer:
			case coordinator.Client:
				succeeded = letter.Message.(*coordinator.Reply).Err == nil
			default:
				r.note(sender, letter.To, letter.Message)
				queue = append(queue, letter)
			}
		}
	}
	return succeeded
}

// step gives a letter to its receiver, and returns the letters that this sends. The journal stores nothing.
func (r *replay) step(letter square.Letter) (sent []square.Letter, err error) {
	switch m := letter.Message.(type) {
	case *coordinator.Open:
		return []square.Letter{{To: coordinator.Self, Message: &coordinator.Opened{Exchange: m.Exchange, Last: r.start}}}, nil
	case *coordinator.Append:
		return []square.Letter{{To: coordinator.Self, Message: &coordinator.Appended{Exchange: m.Exchange}}}, nil
	}
	if letter.To == coordinator.Self {
		return r.coordinator.StepInPlace(letter.Message, nil)
	}
	r.squares[letter.To], sent, err = r.squares[letter.To].Step(letter.Message, nil)
	return sent, err
}

func (r *replay) note(from, to square.Address, message any) {
	if r.current != nil {
		r.lastID++
		r.records = append(r.records, record{ID: r.lastID, Extra: r.current, From: from, To: to, Message: message})
	}
}
