package tictactoe

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/supervisor"
)

const maxAttempts = 5

// unknown is what the referee believes of a square that it cannot vouch for.
const unknown = O + 1

var (
	errSetback = errors.New("a square did not answer")
	errClosed  = errors.New("the table is closed")
)

// Table is nine square actors and their referee. The referee is no actor: it
// runs on its caller's goroutine, one caller at a time, and so it may wait.
type Table struct {
	tree    *supervisor.Tree
	post    *delivery.Post
	inbox   inbox
	waiting atomic.Bool // for the watchdog

	mu     sync.Mutex
	stamp  uint64
	belief Board // what each square last said that it holds
}

// NewTable starts the nine squares. All their messages pass through post.
func NewTable(system *actor.ActorSystem, dispatcher actor.Dispatcher, post *delivery.Post) *Table {
	t := &Table{post: post, inbox: make(inbox, 4*squares)}
	t.tree = supervisor.New(system, supervisor.Spec{
		Names: names, Owner: owner{t}, Dispatcher: dispatcher,
		Policy: supervisor.Policy{Budget: 3, Backoff: 20 * time.Millisecond, HangTimeout: time.Second, ReplyTimeout: time.Second},
		Clock:  supervisor.SystemClock{}, Counters: new(supervisor.Counters),
	})
	t.tree.Start()
	for range squares {
		t.note(<-t.inbox)
	}
	return t
}

// Close stops the actors.
func (t *Table) Close() { t.tree.Stop() }

// NewGame clears the squares.
func (t *Table) NewGame(ctx context.Context) (Empty, error) {
	return Empty{open{position{table: t}}}, t.arrange(ctx, Board{})
}

// arrange has the squares hold a board.
func (t *Table) arrange(ctx context.Context, board Board) error {
	return t.attempt(func() error { return t.seat(ctx, board) })
}

// ask puts one request to a square of a board. Each attempt begins by seating
// the squares, which also undoes whatever a failed attempt did.
func (t *Table) ask(ctx context.Context, board Board, at Square, body any) (a answer, err error) {
	if at >= squares {
		return a, fmt.Errorf("there is no square %d", at)
	}
	err = t.attempt(func() (err error) {
		if err = t.seat(ctx, board); err == nil {
			a, err = t.exchange(ctx, at, body)
		}
		return err
	})
	return a, err
}

func (t *Table) attempt(try func() error) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for range maxAttempts {
		for len(t.inbox) > 0 {
			t.note(<-t.inbox)
		}
		if err = try(); !errors.Is(err, errSetback) {
			t.tree.Completed()
			break
		}
	}
	return err
}

// seat corrects each square that may not hold what the board says.
func (t *Table) seat(ctx context.Context, board Board) error {
	for at, mark := range board {
		if t.belief[at] != mark {
			if _, err := t.exchange(ctx, Square(at), seat{mark}); err != nil {
				return err
			}
		}
	}
	return nil
}

// exchange sends a request, and waits for its answer or for word that none will come.
func (t *Table) exchange(ctx context.Context, at Square, body any) (answer, error) {
	t.stamp++
	t.belief[at] = unknown
	t.waiting.Store(true)
	defer t.waiting.Store(false)
	t.tree.Watch()
	t.post.Send(delivery.Letter{From: refereeAddress, To: int(at), Message: request{t.stamp, body}}, t.tree.Child(int(at)))
	for {
		news, err := t.receive(ctx)
		if err != nil {
			return answer{}, err
		}
		if a, ok := news.(answer); ok && a.stamp == t.stamp {
			t.belief[at] = a.mark
			return a, nil
		}
		if news == (started{at}) || news == (deadline{}) {
			return answer{}, errSetback
		}
	}
}

func (t *Table) receive(ctx context.Context) (any, error) {
	select {
	case news := <-t.inbox:
		t.note(news)
		return news, nil
	case <-t.tree.Context().Done():
		return nil, errClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *Table) note(news any) {
	if fresh, ok := news.(started); ok {
		t.belief[fresh.at] = unknown
	}
}
