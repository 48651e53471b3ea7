package actors

import (
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	"github.com/boardd/boardd/supervisor"
)

const allSquares = ^board.Bitboard(0)

// setback is a failure of the machinery and not of the request, so the call is tried again.
type setback struct {
	cause    string
	suspects board.Bitboard // squares to seat again
}

func (s *setback) Error() string { return s.cause }

func disagreement(squares board.Bitboard) error {
	return &setback{"the mirror disagrees with " + listSquares(squares), squares}
}

func listSquares(squares board.Bitboard) string {
	if squares.Count() > 8 {
		return fmt.Sprintf("%d squares", squares.Count())
	}
	var names []string
	for s := range squares.Squares() {
		names = append(names, s.String())
	}
	return strings.Join(names, ", ")
}

func (c *coordinator) onRestarted(child *supervisor.Child) error {
	if child == c.self {
		c.unseated = allSquares
		return nil
	}
	s, e := piece.Square(child.Index()), &c.exchange
	c.unseated.Set(s)
	if !e.open() || !e.owed.Test(s) {
		return nil // it is seated before the next call
	}
	if e.onExit != nil {
		if then := e.onExit(*child.LastExit()); then != nil {
			e.stamp = nil
			return then()
		}
	}
	return &setback{cause: fmt.Sprintf("%v %v", s, child.LastExit())}
}

func (c *coordinator) onDeadline() error {
	if !c.exchange.open() {
		return nil
	}
	c.counters().timeouts.Add(1)
	if owed := c.exchange.owed; owed != 0 {
		return &setback{cause: "no answer from " + listSquares(owed)}
	}
	c.forget()
	return &setback{cause: "the journal's answer was lost"}
}

// rollBack drops the attempt. The committed ledger was never touched, so
// seating the written squares from it undoes whatever they did; and the seats'
// higher stamp makes them deaf to what is still on its way.
func (c *coordinator) rollBack() {
	if c.exchange.open() {
		c.unseated |= c.exchange.owed
		c.exchange.stamp = nil
	}
	if c.written != 0 {
		c.counters().rollbacks.Add(1)
	}
	c.unseated |= c.written
	c.written = 0
}

// retry leaves the call to be served again, a bounded number of times.
func (c *coordinator) retry(lapse *setback) {
	c.unseated |= lapse.suspects
	c.setbacks++
	c.config().Logger.Debug("an attempt failed", "game", c.tree.game.id, "cause", lapse.cause, "attempt", c.setbacks)
	// Two more than the budget, so that a square that keeps crashing meets the
	// supervisor's limit first, and the game is rebuilt.
	if c.setbacks < c.config().Policy.Budget+2 {
		return
	}
	if c.call == nil {
		panic(fmt.Errorf("cannot seat the squares: %w", lapse))
	}
	c.finish(nil, refusal(codes.Unavailable, "ATTEMPTS_EXHAUSTED", "gave up after %d attempts, of which the last ended: %v", c.setbacks, lapse))
}

// forget drops all that the coordinator knows, so that it reads the journal again.
func (c *coordinator) forget() { c.ledger, c.unseated = nil, allSquares }

// load takes the game over: a new epoch, so that no earlier coordinator can
// append any more, and only then the entries.
func (c *coordinator) load() error {
	id, resume := c.tree.game.id, c.consult("open", "opened")
	c.config().Journal.Open(id, func(epoch uint64, entries []*journalv1.Entry, err error) {
		// Replayed here, off the game's run queue: a long game is not a hang.
		var l *ledger
		var receipts map[digest]uint32
		if err == nil {
			l, err = replay(entries)
		}
		if err == nil {
			c.tree.game.stored.Store(l.committed().Version)
		}
		for i := 0; err == nil && i < len(entries); i++ {
			receipts = addReceipt(receipts, entries[i])
		}
		resume(func() error {
			if err != nil {
				return c.loadFailed(readError(id, err))
			}
			c.ledger, c.epoch, c.receipts, c.unseated = l, epoch, receipts, allSquares
			c.publish() // the last coordinator may have died between its append and this
			return nil
		})
	})
	return nil
}

func (c *coordinator) loadFailed(err *Error) error {
	c.unseated = 0 // nothing to seat them from, until a call asks again
	if err.Code == codes.NotFound || err.Code == codes.DataLoss {
		c.tree.game.games.remove(c.tree.game, c.self, err) // no later attempt would do better
	}
	return err
}

// seat gives each square in doubt its committed piece and history.
func (c *coordinator) seat() error {
	squares := c.unseated
	c.unseated = 0
	stamp := c.await(squares, func() error {
		c.exchange.reports = nil // up to 64, where a move needs room for three
		if c.call == nil {
			c.setbacks = 0
			c.tree.game.healed(c.self)
		}
		return nil
	})
	for s := range squares.Squares() {
		c.tell(s, &actorv1.Replace{Stamp: stamp, Piece: uint32(c.ledger.mirror.At(s)), History: c.ledger.histories.at(s), Seat: true})
	}
	return nil
}
