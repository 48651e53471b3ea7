//go:build exercise

package lesson7

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/boardd/boardd/board"
)

func TestLesson7(t *testing.T) {
	start := board.StartPosition()
	g := &plainGame{position: start, store: func(board.Move) error { return errors.New("the disk is full") }}
	if err := g.play("e4"); err == nil || g.position != start {
		t.Fatalf("with a full disk, play returns %v and leaves %s", err, g.position.FEN())
	}
	if !g.mu.TryLock() {
		t.Fatal("play has returned an error, and still holds the lock")
	}
	g.mu.Unlock()

	const crowd = 20
	var begun, callers sync.WaitGroup
	var stored, played atomic.Int32
	begun.Add(crowd)
	g.store = func(board.Move) error {
		begun.Wait() // The disk is slow, so the other callers arrive during the first move.
		stored.Add(1)
		if g.mu.TryLock() {
			t.Error("while a move is being stored, another caller could play")
			g.mu.Unlock()
		}
		return nil
	}
	for range crowd {
		callers.Go(func() {
			begun.Done()
			if g.play("e2e4") == nil {
				played.Add(1)
			}
		})
	}
	callers.Wait()
	const want = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
	if played.Load() != 1 || stored.Load() != 1 || g.position.FEN() != want {
		t.Errorf("%d callers play e2e4: %d succeed, %d are stored, and the game is at %s", crowd, played.Load(), stored.Load(), g.position.FEN())
	}
}
