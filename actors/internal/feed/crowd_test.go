package feed

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// costlyLog takes time for each change that it reads, and for each game that a list passes over.
type costlyLog struct {
	*changeLog
	archived atomic.Int64
}

func (l *costlyLog) Changes(after storage.Bookmark, limit int, done func(*journalv1.Changes, error)) {
	l.changeLog.Changes(after, limit, func(found *journalv1.Changes, err error) {
		time.Sleep(time.Duration(len(found.Changes)) * 5 * time.Microsecond)
		done(found, err)
	})
}

func (l *costlyLog) List(_ uint64, _ int, filter storage.Filter, done func([]*boarddv1.Game, uint64, error)) {
	games := time.Duration(l.archived.Load())
	filter.(*meteredFilter).maxCost += games * maxSummaryCost
	time.Sleep(games * maxSummaryCost / 10)
	done(nil, 0, nil)
}

func (r *feedRig) makeReadsCostly() *costlyLog {
	log := &costlyLog{changeLog: r.log}
	r.host = host.New(host.Config{Journal: log, Clock: supervisor.SystemClock{}}, host.Hooks{})
	return log
}

// join starts a reader, and does not wait for it.
func (r *feedRig) join(request *boarddv1.WatchGamesRequest) *client {
	c := &client{ctx: r.ctx}
	r.readers.Go(func() { _ = r.Watch(r.ctx, r.host, request, c) }) // It ends with the test.
	return c
}

// playRounds makes a move in each of the games "0" to "39", 100 times a second. The moves are as large as real ones.
func (r *feedRig) playRounds(rounds int) {
	fen := strings.Repeat("x", 400)
	for range rounds {
		for game := range 40 {
			move := moveIn(strconv.Itoa(game))
			move.Event.Game.Fen = fen
			r.store(move)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestACrowdThatIsFarBehindKeepsNoReaderOfOneGameFromCatchingUp(t *testing.T) {
	withHub(t, func(r *feedRig) {
		r.makeReadsCostly()
		r.playRounds(1000)
		for i := range uint32(100) {
			behind := storage.Bookmark{Position: uint64(1 + 400*i), Nonce: 1 + 400*i}
			r.join(&boarddv1.WatchGamesRequest{Cursor: place{Bookmark: behind}.String()})
		}
		r.playRounds(300)
		modest := r.join(&boarddv1.WatchGamesRequest{GameIds: []string{"0"}})
		r.playRounds(50)
		if got := len(modest.take()); got < 40 {
			r.Fatalf("half a second after it joined, the reader of one game has %d responses", got)
		}
		resume := modest.stall()
		r.playRounds(300) // which is more than the hub keeps
		resume()
		r.playRounds(300)
		if got := len(modest.take()); got < 590 {
			r.Errorf("the reader of one game has %d of 600 moves", got)
		}
	})
}

func TestSearchesOfALargeArchiveHoldUpNoReaderThatKeepsUp(t *testing.T) {
	withHub(t, func(r *feedRig) {
		log := r.makeReadsCostly()
		var live []*client
		for range 20 {
			live = append(live, r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"0"}}))
		}
		log.archived.Store(1_000_000)
		for range 50 {
			r.join(&boarddv1.WatchGamesRequest{Event: "No such event"})
		}
		r.playRounds(200)
		for _, c := range live {
			if got := len(c.take()); got < 190 {
				r.Fatalf("a reader has %d of 200 moves", got)
			}
		}
	})
}

func TestAReaderThatReconnectsDoesNotWaitForEverySearch(t *testing.T) {
	withHub(t, func(r *feedRig) {
		log := r.makeReadsCostly()
		before := r.watch(&boarddv1.WatchGamesRequest{GameIds: []string{"0"}})
		r.playRounds(5)
		cursor := before.take()[0].place.String()
		log.archived.Store(1_000_000)
		for range 50 {
			r.join(&boarddv1.WatchGamesRequest{Event: "No such event"})
		}
		r.playRounds(20)
		again := r.join(&boarddv1.WatchGamesRequest{GameIds: []string{"0"}, Cursor: cursor})
		r.playRounds(100)
		if got := len(again.take()); got < 100 {
			r.Errorf("a second after it reconnected, the reader has %d responses", got)
		}
	})
}
