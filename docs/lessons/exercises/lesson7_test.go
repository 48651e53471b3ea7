//go:build exercise

package exercises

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

	var stored, played atomic.Int32
	g.store = func(board.Move) error {
		if stored.Add(1); g.mu.TryLock() {
			t.Error("while a move is being stored, another caller could play")
			g.mu.Unlock()
		}
		return nil
	}
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			if g.play("e2e4") == nil {
				played.Add(1)
			}
		})
	}
	callers.Wait()
	const want = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
	if played.Load() != 1 || stored.Load() != 1 || g.position.FEN() != want {
		t.Errorf("20 callers play e2e4: %d succeed, %d are stored, and the game is at %s", played.Load(), stored.Load(), g.position.FEN())
	}
}
