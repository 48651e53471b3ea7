package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// internal/damage tries more kinds of text, at every offset.
func TestRequestIDsThatImitateTheEndOfALog(t *testing.T) {
	testkit.OnlyLong(t, "writes until a log file is used again")
	t.Parallel()
	s, games := serve(t), 0
	create := func(count int) {
		var all errgroup.Group
		for range count {
			games++
			request := &boarddv1.CreateGameRequest{GameId: fmt.Sprint("g", games)}
			for n := range 11 {
				request.RequestId += fmt.Sprintf("\x00\x00\x00\x00\x00\x00\x05%c\x00\x00\x00", (11*games+n)%44)
			}
			all.Go(func() error { _, err := s.CreateGame(t.Context(), request); return err })
		}
		must(0, all.Wait())(t)
	}
	// Pebble does not shorten a file that it uses again, so the newest log is then longer than what has been written to it.
	newest := func() string { return slices.Max(must(filepath.Glob(filepath.Join(s.data, "journal", "*.log")))(t)) }
	for log, reused := newest(), false; !reused; {
		create(20)
		reused = newest() != log && must(os.Stat(newest()))(t).Size() > 128<<10
		log = newest()
	}
	create(1)
	s.kill()
	s.start()
	for n := games; n > 0; n -= 100 {
		must(insist(t.Context(), s.GetGame, &boarddv1.GetGameRequest{GameId: fmt.Sprint("g", n)}))(t)
	}
}
