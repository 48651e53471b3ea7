package tictactoe

import (
	"fmt"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

const (
	replyTimeout = time.Second
	// maxWaiting is how many commands may wait behind the one in hand.
	maxWaiting = 4
)

// unknown is what the referee believes of a square that it cannot vouch for.
const unknown = O + 1

// started is the supervisor's word that a square is new.
type started struct{ at Square }

// referee owns the game. It carries out one command at a time, asks one square
// at a time, and never blocks.
type referee struct {
	game   Game
	belief Board // what each square last said that it holds
	task   task

	stamp uint64
	asked Square // under that stamp
	open  any    // the body of that request, until it is answered

	caller  *actor.PID // of the command in hand, or nil if there is none
	waiting []command  // the oldest first
	squares [squares]*actor.PID
}

func (r *referee) String() string {
	return fmt.Sprintf("%s, believes %v, stamp %d", Status(r.game), r.belief, r.stamp)
}

func (r *referee) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		r.game = Empty{}
		for at := range r.belief {
			r.belief[at] = unknown
		}
	case command:
		if r.caller != nil {
			r.enqueue(ctx, m)
			return
		}
		r.begin(m)
	case answer:
		if !r.awaits(m) {
			return // late or repeated
		}
		r.hear(m)
	case started:
		r.belief[m.at] = unknown
		if r.task.body == (crash{}) && r.task.at == m.at {
			r.task = task{remark: fmt.Sprintf("%v has crashed, and is replaced", m.at)}
		}
	case *actor.ReceiveTimeout: // the square that was asked is still unknown
	default:
		return
	}
	r.advance(ctx)
}

func (r *referee) awaits(a answer) bool { return r.open != nil && a.stamp == r.stamp }

// enqueue keeps a command until its turn comes, or refuses it at once if too many wait.
func (r *referee) enqueue(ctx actor.Context, c command) {
	if len(r.waiting) == maxWaiting {
		ctx.Send(c.caller, reply{busy})
		return
	}
	r.waiting = append(r.waiting, c)
}

// begin takes a command in hand. It is judged only now, against the game that the earlier commands have left.
func (r *referee) begin(c command) {
	var err error
	r.caller = c.caller
	r.game, r.task, err = plan(r.game, c.text)
	if err != nil {
		r.task = task{remark: err.Error()}
	}
}

// advance does the first thing that is left to do: sync a square, make the task's
// request, or reply and go on to the next command.
func (r *referee) advance(ctx actor.Context) {
	for at, mark := range r.game.Board() {
		if r.belief[at] != mark {
			r.ask(ctx, Square(at), sync{mark})
			return
		}
	}
	if r.task.body != nil {
		r.ask(ctx, r.task.at, r.task.body)
		return
	}
	ctx.CancelReceiveTimeout()
	if r.caller != nil {
		ctx.Send(r.caller, reply{strings.TrimPrefix(r.task.remark+"; "+Status(r.game), "; ")})
		r.caller, r.task = nil, task{}
	}
	if len(r.waiting) > 0 {
		r.begin(r.waiting[0])
		r.waiting = r.waiting[1:]
		r.advance(ctx)
	}
}

func (r *referee) ask(ctx actor.Context, at Square, body any) {
	r.stamp++
	r.asked, r.open, r.belief[at] = at, body, unknown
	ctx.Request(r.squares[at], request{r.stamp, body})
	ctx.SetReceiveTimeout(replyTimeout)
}

func (r *referee) hear(a answer) {
	switch r.open.(type) {
	case whatAmI:
		r.task = task{remark: fmt.Sprintf("%v is on %v", a.mark, r.asked)}
	case claim:
		r.task = task{}
		if a.refused {
			r.task.remark = fmt.Sprintf("%v is taken by %v", r.asked, a.mark)
		} else {
			r.game = r.game.(Unfinished).Move(r.asked) // the commit point
		}
	}
	r.open, r.belief[r.asked] = nil, a.mark
}
