// Package rescue makes a sound copy of an embedded store, and reports what is
// damaged in the original. A backup is such a copy of a running store, and
// verifying a store is making the copy and throwing it away.
package rescue

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Verify reads every file of a stopped store and replays every game. It changes nothing.
func Verify(ctx context.Context, files vfs.FS, data string) (report *Report, err error) {
	err = journal.WhileStopped(files, data, func(dir string) error {
		report, err = examine(ctx, files, dir, discardRecord)
		return err
	})
	return report, err
}

// Save is Verify that also copies the games that can be read into a new data folder.
func Save(ctx context.Context, files vfs.FS, data, to string) (report *Report, err error) {
	err = journal.WhileStopped(files, data, func(dir string) error {
		copied, err := WriteBackup(ctx, files, to, func(set func(key, value []byte) error) error {
			report, err = examine(ctx, files, dir, set)
			if err != nil || report.Refusal == "" {
				return err
			}
			return rescue(ctx, files, dir, files.PathJoin(to, journal.PartialName, "scratch"), report, set)
		})
		if err == nil && len(copied.Damaged) > 0 {
			err = fmt.Errorf("the game %s was damaged on its way to %s", copied.Damaged[0].ID, to)
		}
		return err
	})
	return report, err
}

func discardRecord(_, _ []byte) error { return nil }

// examine surveys a store, unless a server would refuse it.
func examine(ctx context.Context, files vfs.FS, dir string, set func(key, value []byte) error) (_ *Report, err error) {
	report := &Report{}
	opened, err := journal.OpenReadOnly(files, dir)
	var tables []string
	switch {
	case damage.Is(err):
		report.Refusal = err.Error()
		names, err := files.List(dir)
		if err != nil {
			return nil, err
		}
		tables = damage.Listing(names).Named(".sst")
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", files.PathDir(dir), err)
	default:
		defer func() { err = errors.Join(err, opened.DB.Close()) }()
		if opened.Torn {
			report.Unfinished = files.PathBase(opened.Logs[len(opened.Logs)-1])
		}
		live, err := opened.LiveTables()
		if err != nil {
			return nil, err
		}
		for _, name := range opened.Names.Named(".sst") {
			if _, ok := live[name]; ok { // a crash may leave others, half written
				tables = append(tables, name)
			}
		}
	}
	for _, name := range tables {
		err := damage.CheckTable(files, files.PathJoin(dir, name))
		if pebble.IsCorruptionError(err) {
			report.Files = append(report.Files, name)
		} else if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
	}
	if opened == nil {
		return report, nil
	}
	return report, replayAll(ctx, opened.DB.Reader(), report, set)
}

// replayAll surveys a store, and has the real actors wake each game.
func replayAll(ctx context.Context, r layout.Reader, report *Report, set func(key, value []byte) error) error {
	rest, err := journal.New(&journal.Memory{}, journal.Options{})
	if err != nil {
		return err
	}
	game := &oneGame{Store: rest}
	config := actors.DefaultConfig(game)
	config.MaxLiveGames = 16 // so that a game soon sleeps again once it is checked
	games := actors.New(config)
	err = (&survey{Reader: r, report: report, set: set, replay: func(id string, entries []*journalv1.Entry) error {
		game.entries.Store(&entries)
		_, err := actors.Call[*boarddv1.GetGameResponse](ctx, games, &boarddv1.GetGameRequest{GameId: id})
		switch status.Code(err) {
		case codes.OK:
			return nil
		case codes.DataLoss:
			return damage.Errorf("it does not replay: %v", err)
		default:
			return fmt.Errorf("cannot check the game %s: %w", id, err)
		}
	}}).run()
	return errors.Join(err, games.Close(context.WithoutCancel(ctx)), rest.Close())
}

// oneGame is a journal that has one game's entries, and in which no flag falls.
type oneGame struct {
	*journal.Store
	entries atomic.Pointer[[]*journalv1.Entry]
}

func (j *oneGame) Open(_ string, done func(uint64, []*journalv1.Entry, error)) {
	go done(1, *j.entries.Load(), nil)
}

// Append stores nothing. Even a query has a change to make if it finds a clock to restart or stop.
func (*oneGame) Append(_ uint64, _ *journalv1.Entry, done func(error)) { go done(nil) }

func (*oneGame) Uptime() time.Duration { return 0 }
