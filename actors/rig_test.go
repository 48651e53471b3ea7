package actors_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/internal/journal"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// These tests run the real actors on real goroutines, but on synctest's fake
// clock, where time moves only when everything is blocked. So time.Sleep costs
// nothing, and a duration measures the protocol and not the machine.

var (
	system = actors.NewSystem()
	// The default's goroutines must not be shared between bubbles, so each rig keeps its own.
	dispatchers = map[string]func(*actors.Config){
		"queue":     func(*actors.Config) {},
		"goroutine": func(c *actors.Config) { c.Dispatcher = actors.Goroutines },
	}
)

// rig is a set of games with one called "g".
type rig struct {
	*testing.T
	*actors.Games
	config actors.Config
	disk   *disk
	posts  sync.Map

	maxGames int // from the next restart on, in place of 50
}

// disk is a disk in memory that can be slow, full or broken.
type disk struct {
	journal.Memory
	mu            sync.Mutex
	delay         time.Duration
	full          error
	before, after error // what updates fail with, before or after they are stored
	thenBroken    bool  // an error after is followed by errors before
}

func (d *disk) set(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

func (d *disk) Update(change func(journal.Writer) error) (err error) {
	var delay time.Duration
	d.set(func() { delay = d.delay })
	time.Sleep(delay)
	d.set(func() {
		if err = d.before; err == nil {
			err = errors.Join(d.Memory.Update(change), d.after)
			if d.thenBroken && d.after != nil {
				d.before = d.after
			}
			d.after = nil
		}
	})
	return err
}

func (d *disk) Snapshot() (snapshot journal.Snapshot, err error) {
	d.set(func() { snapshot, err = d.Memory.Snapshot() })
	return snapshot, err
}

func (d *disk) Room() (err error) {
	d.set(func() { err = d.full })
	return err
}

// spy is a journal that shows a test the entries that pass it.
type spy struct {
	actors.Journal
	onAppend, onOpen func(*journalv1.Entry)
}

func (s spy) Append(epoch uint64, entry *journalv1.Entry, done func(error)) {
	if s.onAppend != nil {
		s.onAppend(entry)
	}
	s.Journal.Append(epoch, entry, done)
}

func (s spy) Open(id string, done func(uint64, []*journalv1.Entry, error)) {
	s.Journal.Open(id, func(epoch uint64, entries []*journalv1.Entry, err error) {
		for i := 0; s.onOpen != nil && i < len(entries); i++ {
			s.onOpen(entries[i])
		}
		done(epoch, entries, err)
	})
}

func bubble(t *testing.T, test func(r *rig), options ...func(*actors.Config)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, disk: &disk{}}
		r.config = actors.DefaultConfig(r.openStore())
		r.config.System, r.config.Overloaded = system, nil
		r.config.OnWake = func(id string, post *delivery.Post) { r.posts.Store(id, post) }
		for _, option := range options {
			option(&r.config)
		}
		r.Games = actors.New(r.config)
		defer func() {
			r.close()
			time.Sleep(time.Hour)
			if stats := r.Stats(); stats.Abandoned+r.Watchers()+stats.LiveGames != 0 {
				t.Errorf("left behind: %+v", stats)
			}
		}()
		synctest.Wait()
		test(r)
	})
}

func underBothDispatchers(t *testing.T, test func(r *rig)) {
	t.Helper()
	for name, setDispatcher := range dispatchers {
		t.Run(name, func(t *testing.T) { bubble(t, test, setDispatcher) })
	}
}

func (r *rig) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := r.Close(ctx); err != nil {
		r.Errorf("calls were left unanswered: %v", err)
	}
}

func (r *rig) openStore() *journal.Store {
	store, err := journal.New(r.disk, journal.Options{MaxGames: cmp.Or(r.maxGames, 50)})
	if err != nil {
		r.Fatal(err)
	}
	return store
}

// restart replaces the games, and keeps the disk.
func (r *rig) restart() { r.restartAfter(0, true) }

// restartAfter leaves the server down for a while. Unless it is clean, the journal gets no last word.
func (r *rig) restartAfter(downtime time.Duration, clean bool) {
	r.close()
	if synctest.Wait(); clean {
		_ = r.config.Journal.(*journal.Store).Close() // a disk in memory cannot fail to
	}
	time.Sleep(downtime)
	r.config.Journal = r.openStore()
	r.Games = actors.New(r.config)
	synctest.Wait()
}

func (r *rig) post() *delivery.Post {
	post, _ := r.posts.Load("g")
	return post.(*delivery.Post)
}

func (r *rig) try(request proto.Message) (proto.Message, error) {
	ctx, cancel := context.WithTimeout(r.Context(), 10*time.Minute)
	defer cancel()
	return actors.Call[proto.Message](ctx, r.Games, request)
}

func (r *rig) must(request proto.Message) proto.Message {
	r.Helper()
	response, err := r.try(request)
	if err != nil {
		r.Fatalf("%T %v: %v", request, request, err)
	}
	return response
}

// change makes a call that must work, and returns the game in its answer.
func (r *rig) change(request proto.Message) *boarddv1.Game {
	r.Helper()
	return r.must(request).(interface{ GetGame() *boarddv1.Game }).GetGame()
}

func (r *rig) refuses(request proto.Message, code codes.Code, reason string) (sentence string) {
	r.Helper()
	_, err := r.try(request)
	return r.isRefusal(err, code, reason)
}

func (r *rig) isRefusal(err error, code codes.Code, reason string) (sentence string) {
	r.Helper()
	refused := new(actors.Error)
	if !errors.As(err, &refused) || refused.Code != code || refused.Reason != reason {
		r.Errorf("got %v %s: %v; want %v %s", refused.Code, refused.Reason, err, code, reason)
	}
	return refused.Message
}

func (r *rig) start(fen, moves string) *boarddv1.Game {
	r.Helper()
	r.must(&boarddv1.CreateGameRequest{GameId: "g", Fen: fen})
	return r.play(moves)
}

func move(text string) *boarddv1.MakeMoveRequest {
	return &boarddv1.MakeMoveRequest{GameId: "g", Move: text}
}

func (r *rig) play(moves string) *boarddv1.Game {
	r.Helper()
	for text := range strings.FieldsSeq(moves) {
		r.must(move(text))
	}
	return r.game()
}

func (r *rig) game() *boarddv1.Game {
	r.Helper()
	return r.change(&boarddv1.GetGameRequest{GameId: "g"})
}

// whatAmI returns a square's answer, such as "WHITE BISHOP c1-f4".
func (r *rig) whatAmI(square string) string {
	r.Helper()
	answer := r.must(&boarddv1.WhatAmIRequest{GameId: "g", Square: square}).(*boarddv1.WhatAmIResponse)
	if answer.Kind == boarddv1.Kind_KIND_NONE && len(answer.History) == 0 {
		return "blank"
	}
	text := fmt.Sprint(answer.Color, " ", answer.Kind)
	for _, step := range answer.History {
		text += " " + step.FromSquare + "-" + step.ToSquare
		if step.Captured != 0 {
			text += "x" + step.Captured.String()
		}
	}
	return strings.NewReplacer("COLOR_", "", "KIND_", "").Replace(text)
}

func (r *rig) holds(squares map[string]string) {
	r.Helper()
	for square, want := range squares {
		if got := r.whatAmI(square); got != want {
			r.Errorf("%s is %q, want %q", square, got, want)
		}
	}
	r.audit()
}

func (r *rig) audit() {
	r.Helper()
	if audit := r.must(&boarddv1.AuditRequest{GameId: "g"}).(*boarddv1.AuditResponse); !audit.Consistent {
		r.Errorf("audit: %q", audit.Problems)
	}
}

func (r *rig) inject(fault *boarddv1.InjectFaultRequest) {
	r.Helper()
	fault.GameId = "g"
	if err := r.InjectFault(r.Context(), fault); err != nil {
		r.Fatal(err)
	}
}

// stream is a watch whose responses wait in a channel.
type stream[R any] struct {
	responses chan R
	ended     chan error
}

func (*stream[R]) Ready() error { return nil }

func (s *stream[R]) Send(response R) error {
	s.responses <- response
	return nil
}

func (r *rig) watch(after *uint64, room int) *stream[*boarddv1.WatchGameResponse] {
	return r.watchWith(&boarddv1.WatchGameRequest{GameId: "g", AfterVersion: after}, room)
}

func (r *rig) watchWith(request *boarddv1.WatchGameRequest, room int) *stream[*boarddv1.WatchGameResponse] {
	s := &stream[*boarddv1.WatchGameResponse]{make(chan *boarddv1.WatchGameResponse, room), make(chan error, 1)}
	games := r.Games
	go func() {
		s.ended <- games.WatchGame(r.Context(), request, s)
	}()
	synctest.Wait()
	return s
}

// seen returns the events so far, such as "MOVED 2, UNDONE 3".
func seen(s *stream[*boarddv1.WatchGameResponse]) string {
	var events []string
	for synctest.Wait(); len(s.responses) > 0; {
		event := <-s.responses
		events = append(events, fmt.Sprint(strings.TrimPrefix(event.Kind.String(), "EVENT_KIND_"), " ", event.Game.Version))
	}
	return strings.Join(events, ", ")
}
