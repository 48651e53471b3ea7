//go:build unix

package tests

import (
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// These tests wait in real time, since the length of an outage is what they are about.

func eachStore(t *testing.T, test func(t *testing.T, s *server)) {
	t.Run("folder", func(t *testing.T) {
		t.Parallel()
		test(t, serve(t))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, serveDatabase(t, testkit.StartPostgres(t).NewDatabase(t), "--lease", "3s"))
	})
}

func TestAStockClientIsBackBeforeItsFlagFalls(t *testing.T) {
	testkit.OnlyLong(t, "stops a server for 31 s")
	t.Parallel()
	eachStore(t, func(t *testing.T, s *server) {
		stock := must(grpc.NewClient(s.steadyAddress(), grpc.WithTransportCredentials(insecure.NewCredentials())))(t)
		defer stock.Close() //nolint:errcheck // the test is over
		games := boarddv1.NewGameServiceClient(stock)
		s.says([2]string{"new g --time-control 3", "version 1"}, [2]string{"move g e4 e5", "version 3"})
		s.stop()
		moved := make(chan string)
		go func() {
			moved <- outcome(insist(t.Context(), games.MakeMove, &boarddv1.MakeMoveRequest{GameId: "g", Move: "Nf3", RequestId: "r", ExpectedVersion: new(uint64(3))}))
		}()
		time.Sleep(31 * time.Second)
		s.start()
		if got := <-moved; got != "OK" {
			t.Errorf("the move gets %s", got)
		}
		// Black never comes back, and loses once its grace is over.
		s.listen("/games/g/events?after_version=4").hears("FLAG_FELL g")
	})
}

func TestAFrozenServerChargesNobody(t *testing.T) {
	testkit.OnlyLong(t, "freezes a server for 8 s")
	t.Parallel()
	eachStore(t, func(t *testing.T, s *server) {
		s.says([2]string{"new g --time-control 6", "version 1"}, [2]string{"move g e4 e5", "version 3"})
		must(0, s.process.Process.Signal(syscall.SIGSTOP))(t)
		time.Sleep(8 * time.Second)
		must(0, s.process.Process.Signal(syscall.SIGCONT))(t)
		if got := outcome(insist(t.Context(), s.MakeMove, &boarddv1.MakeMoveRequest{GameId: "g", Move: "Nf3", RequestId: "r"})); got != "OK" {
			t.Errorf("the move gets %s", got)
		}
	})
}
