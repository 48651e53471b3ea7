package pgn

import (
	"errors"
	"io"
	"iter"
	"slices"
)

// batchBytes is enough text to be worth handing to another thread.
const batchBytes = 128 << 10

// All yields what [Reader.Next] would return, in the same order, and stops at
// the end of the input, for which it yields no error. With more than one
// thread it reads ahead, so a loop that ends early loses some games.
func (r *Reader) All(threads int) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		read := r.readInTurn
		if threads > 1 {
			read = func(yield func(*Game, error) bool) error { return r.readAhead(threads, yield) }
		}
		if err := read(yield); err != nil && !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

// readInTurn returns the error that ended the input, or nil if yield did.
func (r *Reader) readInTurn(yield func(*Game, error) bool) error {
	for {
		if err := r.scan(&r.record); err != nil {
			return err
		}
		if !yield(r.record.play()) {
			return nil
		}
	}
}

// readAhead scans on the caller's goroutine and plays on others. Those never
// touch the input and never block, so they end by themselves.
func (r *Reader) readAhead(threads int, yield func(*Game, error) bool) (err error) {
	var queue []<-chan []outcome
	for err == nil || len(queue) > 0 {
		if err == nil && len(queue) < threads {
			var batch []record
			batch, err = r.scanBatch()
			queue = append(queue, startBatch(batch))
			continue
		}
		for _, outcome := range <-queue[0] {
			if !yield(outcome.game, outcome.err) {
				return nil
			}
		}
		queue = queue[1:]
	}
	return err
}

func (r *Reader) scanBatch() (batch []record, err error) {
	for end := r.scanner.offset() + batchBytes; r.scanner.offset() < end; {
		if err := r.scan(&r.record); err != nil {
			return batch, err
		}
		own := r.record
		own.tags, own.tokens = slices.Clone(own.tags), slices.Clone(own.tokens)
		batch = append(batch, own)
	}
	return batch, nil
}

type outcome struct {
	game *Game
	err  error
}

func startBatch(batch []record) <-chan []outcome {
	done := make(chan []outcome, 1)
	go func() {
		outcomes := make([]outcome, len(batch))
		for i := range batch {
			outcomes[i].game, outcomes[i].err = batch[i].play()
		}
		done <- outcomes
	}()
	return done
}
