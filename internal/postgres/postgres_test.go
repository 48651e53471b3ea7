//go:build unix

package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/testkit"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var quiet = Options{Logger: slog.New(slog.DiscardHandler)}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func open(t *testing.T, url string) *DB {
	db := must(Open(t.Context(), url, quiet))(t)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func number(t *testing.T, db *DB, query string) (n int64) {
	t.Helper()
	must(0, db.requests.QueryRow(t.Context(), query).Scan(&n))(t)
	return n
}

// host is a process that plays games on the database.
type host struct{ *actors.Games }

func newHost(t *testing.T, db *DB) host {
	config := actors.DefaultConfig(db)
	config.Sharing = &actors.Sharing{Head: db.Head}
	h := host{actors.New(config)}
	t.Cleanup(func() { _ = h.Close(context.WithoutCancel(t.Context())) })
	return h
}

func outcome[R interface{ GetGame() *boarddv1.Game }](response R, err error) string {
	if refused := new(actors.Error); errors.As(err, &refused) {
		return refused.Reason
	}
	return fmt.Sprint(response.GetGame().GetVersion())
}

func (h host) create(t *testing.T) string {
	return outcome(actors.Call[*boarddv1.CreateGameResponse](t.Context(), h.Games, &boarddv1.CreateGameRequest{GameId: "g"}))
}

func (h host) move(t *testing.T, move string) string {
	return outcome(actors.Call[*boarddv1.MakeMoveResponse](t.Context(), h.Games, &boarddv1.MakeMoveRequest{GameId: "g", Move: move}))
}

func (h host) get(t *testing.T) string {
	return outcome(actors.Call[*boarddv1.GetGameResponse](t.Context(), h.Games, &boarddv1.GetGameRequest{GameId: "g"}))
}

type versions chan uint64

func (v versions) Ready() error { v <- 0; return nil }
func (v versions) Send(event *boarddv1.WatchGameResponse) error {
	v <- event.Game.Version
	return nil
}

func TestPostgres(t *testing.T) {
	server := testkit.StartPostgres(t)
	for name, test := range map[string]func(*testing.T, string){
		"servers that start together migrate once": startTogether,
		"a newer schema is refused":                newerSchema,
		"an older node's writes are found":         olderNode,
		"running nodes of schema 1 stop the start": runningSchema1Nodes,
		"one of them among newer nodes does too":   halfUpgradedCluster,
		"a migration gives way to a dump":          migrationDuringDump,
		"a slow commit is not passed over":         slowCommit,
		"a bookmark may be at an unused position":  unusedPositions,
		"games share a commit":                     sharedCommit,
		"a stale owner answers nothing":            staleOwner,
		"a watch hears of another owner's moves":   strayMoves,
		"a change that comes late is turned away":  lateChange,
		"a lost commit is read back":               func(t *testing.T, url string) { lostCommit(t, url, server.Address) },
		"a lease that has run out stays so":        leases,
		"the clock stops while a node is silent":   clock,
		"a publication does not hinder the start":  published,
		"libpq's options are taken or named":       libpqOptions,
		"a slow request is left to finish":         slowRequest,
		"one silent connection is replaced":        func(t *testing.T, url string) { silentConnection(t, url, server.Address) },
		"a game outlasts silent connections":       func(t *testing.T, url string) { silentGame(t, url, server.Address) },
		"a silent host is passed over":             func(t *testing.T, url string) { silentHost(t, url, server.Address) },
		"a read-only session is given up":          readOnlySession,
		"a damaged game hides no other":            damage,
	} {
		url := server.NewDatabase(t)
		t.Run(name, func(t *testing.T) { test(t, url) })
	}
}

func startTogether(t *testing.T, url string) {
	secrets := make([][]byte, 6)
	var all sync.WaitGroup
	for i := range secrets {
		all.Go(func() {
			db, err := Open(t.Context(), url, quiet)
			if err != nil {
				t.Error(err)
				return
			}
			secrets[i] = db.Secret()
			_ = db.Close()
		})
	}
	all.Wait()
	for _, secret := range secrets {
		if len(secret) != 32 || !bytes.Equal(secret, secrets[0]) {
			t.Fatalf("the secrets are %x", secrets)
		}
	}
}

func newerSchema(t *testing.T, url string) {
	open(t, url)
	testkit.SQL(t, url, "update boardd.schema set version = version + 1")
	if _, err := Open(t.Context(), url, quiet); err == nil || !strings.Contains(err.Error(), "use a newer boardd") {
		t.Error(err)
	}
}

func sharedCommit(t *testing.T, url string) {
	db := open(t, url)
	testkit.SQL(t, url, "insert into boardd.games select n, n, 1, 7 from generate_series(1, 500) n")
	// The first batch waits for this lock, as for a slow disk, while the others queue up.
	tx := must(db.requests.Begin(t.Context()))(t)
	must(tx.Exec(t.Context(), "lock table boardd.entries"))(t)
	outcomes := make(chan error, 500)
	for n := range cap(outcomes) {
		db.Append(7, &journalv1.Entry{Event: &boarddv1.GameEvent{Game: &boarddv1.Game{Id: fmt.Sprint(n + 1), Version: 2}}}, func(err error) { outcomes <- err })
	}
	must(0, tx.Rollback(t.Context()))(t)
	for range cap(outcomes) {
		must(0, <-outcomes)(t)
	}
	if commits := number(t, db, "select count(distinct xmin::text) from boardd.entries"); commits > 2 {
		t.Errorf("%d commits", commits)
	}
}

func staleOwner(t *testing.T, url string) {
	a, b := newHost(t, open(t, url)), newHost(t, open(t, url))
	got := []string{
		a.get(t), b.create(t), a.move(t, "e4"),
		b.move(t, "e5"), a.get(t), a.get(t), // a read
		b.move(t, "Nf3"), b.move(t, "Nf3"), // an append
		a.move(t, "Nc6"), a.move(t, "Nc6"), // a refusal: as far as a knows, it is White's move
	}
	must(actors.Call[*boarddv1.DeleteGameResponse](t.Context(), b.Games, &boarddv1.DeleteGameRequest{GameId: "g"}))(t)
	const want = "[GAME_NOT_FOUND 1 2 3 GAME_MOVED 3 GAME_MOVED 4 GAME_MOVED 5 GAME_NOT_FOUND]"
	if got := fmt.Sprint(append(got, a.get(t))); got != want || a.Awake("g") {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func lateChange(t *testing.T, url string) {
	a, b := newHost(t, open(t, url)), newHost(t, open(t, url))
	send := func(h host, mark actors.Watermark, move string) string {
		return outcome(actors.Call[*boarddv1.MakeMoveResponse](actors.WithWatermark(t.Context(), mark), h.Games, &boarddv1.MakeMoveRequest{GameId: "g", Move: move, RequestId: move}))
	}
	a.create(t)
	a.get(t)
	old := a.Watermark("g")
	got := []string{
		send(a, old, "e5"), send(a, old, "e4"),
		send(a, old, "e5"), // the first attempt, which the refused one had overtaken
		send(a, a.Watermark("g"), "e5"),
	}
	old = a.Watermark("g")
	got = append(got,
		send(a, old, "h6"), send(a, old, "Nf3"), send(a, old, "Nc6"), // only another request was refused since
		b.move(t, "a6"), b.move(t, "a3"), a.get(t),
		send(a, old, "a6"), // another owner has refused it
	)
	const want = "[WRONG_TURN 2 GAME_MOVED 3 WRONG_TURN 4 5 WRONG_TURN 6 GAME_MOVED GAME_MOVED]"
	if strings.ReplaceAll(fmt.Sprint(got), "CANNOT_REACH", "WRONG_TURN") != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	// A refusal counts even when a crowd of others has pushed it out of memory.
	old = a.Watermark("g")
	send(a, old, "h3")
	for i := range 300 {
		send(a, old, fmt.Sprint("nonsense", i))
	}
	if got := send(a, old, "h6") + " " + send(a, old, "h3"); got != "7 GAME_MOVED" {
		t.Error(got)
	}
}

func strayMoves(t *testing.T, url string) {
	a, b := newHost(t, open(t, url)), newHost(t, open(t, url))
	a.create(t)
	heard, ended := make(versions), make(chan error)
	go func() { ended <- a.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: "g"}, heard) }()
	got := fmt.Sprint(<-heard, <-heard, " "+b.move(t, "e4")+b.move(t, "e5")+" ", <-heard, <-heard)
	must(actors.Call[*boarddv1.DeleteGameResponse](t.Context(), b.Games, &boarddv1.DeleteGameRequest{GameId: "g"}))(t)
	if err := <-ended; got != "0 1 23 2 3" || status.Code(err) != codes.NotFound {
		t.Error(got, err)
	}
}

// deafJournal loses the answer to the first append, or the append itself.
type deafJournal struct {
	*DB
	once sync.Once
	lose func()
}

func (d *deafJournal) Append(epoch uint64, entry *journalv1.Entry, done func(error)) {
	d.once.Do(d.lose)
	d.DB.Append(epoch, entry, done)
}

func lostCommit(t *testing.T, url, address string) {
	relay, direct := testkit.StartRelay(t, address), open(t, url)
	db := open(t, strings.Replace(url, address, relay.Address, 1)+"&default_query_exec_mode=exec")
	lost := make(chan struct{})
	journal := &deafJournal{DB: db, lose: func() {
		must(db.Nodes(t.Context()))(t) // so that the append has a connection, which need not be pinged
		relay.LoseReplies.Store(true)
		close(lost)
	}}
	h := host{actors.New(actors.DefaultConfig(journal))}
	defer h.Close(t.Context()) //nolint:errcheck // nothing is under way by then
	h.create(t)
	answer := make(chan string)
	go func() { answer <- h.move(t, "Nf3") }()
	<-lost
	for number(t, direct, "select version from boardd.games") == 1 {
		continue // until the commit has happened, unheard
	}
	// Its other connections are not to fail as well.
	db.requests.Reset()
	relay.Mend()
	if got := <-answer; got != "2" || number(t, direct, "select count(*) from boardd.entries") != 2 {
		t.Error(got)
	}
}

// silent makes it so that a node last renewed its lease some time ago, and the clock was last read then.
func silent(t *testing.T, url, id, ago string) {
	testkit.SQL(t, url, fmt.Sprintf(`update boardd.nodes set renewed_at = now() - interval '%[2]s', sound_at = now() - interval '%[2]s' where id = '%[1]s';
		update boardd.clock set read_at = (select renewed_at from boardd.nodes where id = '%[1]s')`, id, ago))
}

func leases(t *testing.T, url string) {
	db, ctx := open(t, url), t.Context()
	a := must(db.Join(ctx, Node{ID: "a", Address: "a:1", GRPC: "a:2"}, time.Hour))(t)
	b := must(db.Join(ctx, Node{ID: "b", Address: "b:1"}, time.Hour))(t)
	if _, err := db.Join(ctx, Node{ID: "alone"}, time.Hour); err == nil || !strings.Contains(err.Error(), "a:2 uses it already") {
		t.Errorf("a server that would be alone joins with %v", err)
	}
	silent(t, url, "b", "61 min")
	if _, err := b.Renew(ctx, Report{}); !errors.Is(err, ErrExpired) || b.Held() {
		t.Errorf("a late renewal gives %v", err)
	}
	if nodes := must(a.Renew(ctx, Report{Moves: 5, Unreachable: []string{"b"}}))(t); len(nodes) != 1 || fmt.Sprint(nodes[0].Report) != "{0 5 [b] false}" {
		t.Error(nodes)
	}
	must(0, a.Leave(ctx))(t)
	must(db.Join(ctx, Node{ID: "alone"}, time.Hour))(t)
	if _, err := db.Join(ctx, Node{ID: "c", Address: "c:1"}, time.Hour); err == nil {
		t.Error("a node joins a server that is alone")
	}
}

func clock(t *testing.T, url string) {
	db, ctx := open(t, url), t.Context()
	a := must(db.Join(ctx, Node{ID: "a", Address: "a:1"}, time.Hour))(t)
	must(db.Join(ctx, Node{ID: "b", Address: "b:1"}, time.Hour))(t)
	stored := func() time.Duration { return time.Duration(number(t, db, "select uptime_nanos from boardd.clock")) }
	before := stored()
	silent(t, url, "b", "30 min")
	must(a.Renew(ctx, Report{}))(t)
	must(a.Renew(ctx, Report{}))(t)
	if ran := stored() - before; ran.Round(time.Millisecond) != silence || db.Uptime() != stored() {
		t.Errorf("in half an hour of one node's silence the clock ran %v, and reads %v here", ran, db.Uptime())
	}
	if want := []actors.Grace{{From: stored(), Until: stored() + 2*time.Minute}}; !slices.Equal(db.Graces(), want) {
		t.Errorf("the graces are %v, want %v", db.Graces(), want)
	}

	// The clock still stands when the other node goes too. That is another outage, from which nobody has come back.
	testkit.SQL(t, url, "update boardd.clock set read_at = read_at - interval '1 min'")
	must(a.Renew(ctx, Report{}))(t)
	if graces := db.Graces(); len(graces) != 2 || graces[1].From <= graces[0].From || graces[1].Until < graces[1].From+time.Minute {
		t.Errorf("the graces are %v", graces)
	}

	testkit.SQL(t, url, "update boardd.clock set uptime_nanos = uptime_nanos + 3600e9")
	must(a.Renew(ctx, Report{}))(t)
	later := db.Uptime()
	testkit.SQL(t, url, "update boardd.clock set uptime_nanos = uptime_nanos - 3600e9") // as a restore would
	must(a.Renew(ctx, Report{}))(t)
	if (later - db.Uptime()).Round(time.Millisecond) != time.Hour {
		t.Errorf("the clock reads %v here, and %v in the restored database", db.Uptime(), stored())
	}
}

func damage(t *testing.T, url string) {
	h := newHost(t, open(t, url))
	h.create(t)
	must(actors.Call[*boarddv1.CreateGameResponse](t.Context(), h.Games, &boarddv1.CreateGameRequest{GameId: "whole"}))(t)
	testkit.SQL(t, url, `update boardd.entries set entry = '\xff' where serial = (select serial from boardd.games where id = 'g')`)
	list := must(actors.Call[*boarddv1.ListGamesResponse](t.Context(), h.Games, &boarddv1.ListGamesRequest{}))(t)
	if got := h.get(t); got != "JOURNAL_DAMAGED" || len(list.Games) != 2 {
		t.Error(got, list)
	}
	must(actors.Call[*boarddv1.DeleteGameResponse](t.Context(), h.Games, &boarddv1.DeleteGameRequest{GameId: "g"}))(t)
}
