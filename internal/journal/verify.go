package journal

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
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Verify reads every file of a stopped store and replays every game. It changes nothing.
func Verify(ctx context.Context, files vfs.FS, data string) (report *Report, err error) {
	err = whileStopped(files, data, func(dir string) error {
		report, err = examine(ctx, files, dir, discardRecord)
		return err
	})
	return report, err
}

// Save is Verify that also copies the games that can be read into a new data folder.
func Save(ctx context.Context, files vfs.FS, data, to string) (report *Report, err error) {
	err = whileStopped(files, data, func(dir string) error {
		copied, err := WriteBackup(ctx, files, to, func(set func(key, value []byte) error) error {
			if report, err = examine(ctx, files, dir, set); err != nil || report.Refusal == "" {
				return err
			}
			return rescue(ctx, files, dir, files.PathJoin(to, partialName, "scratch"), report, set)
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
	t, err := openOnTrial(files, dir)
	var tables []string
	switch {
	case isDamage(err):
		report.Refusal = err.Error()
		names, err := files.List(dir)
		if err != nil {
			return nil, err
		}
		tables = listing(names).named(".sst")
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", files.PathDir(dir), err)
	default:
		defer func() { err = errors.Join(err, t.close()) }()
		if t.torn {
			report.Unfinished = files.PathBase(t.logs[len(t.logs)-1])
		}
		live, err := t.liveTables()
		if err != nil {
			return nil, err
		}
		for _, name := range t.names.named(".sst") {
			if _, ok := live[name]; ok { // a crash may leave others, half written
				tables = append(tables, name)
			}
		}
	}
	for _, name := range tables {
		if err := checkTable(files, files.PathJoin(dir, name)); pebble.IsCorruptionError(err) {
			report.Files = append(report.Files, name)
		} else if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
	}
	if t == nil {
		return report, nil
	}
	return report, replayAll(ctx, t.reader(t.DB), report, set)
}

// replayAll surveys a store, and has the real actors wake each game.
func replayAll(ctx context.Context, r Reader, report *Report, set func(key, value []byte) error) error {
	rest, err := New(&Memory{}, Options{})
	if err != nil {
		return err
	}
	journal := &oneGame{Store: rest}
	config := actors.DefaultConfig(journal)
	config.MaxLiveGames = 16 // so that those checked soon sleep again
	games := actors.New(config)
	err = (&survey{Reader: r, report: report, set: set, replay: func(id string, entries []*journalv1.Entry) error {
		journal.entries.Store(&entries)
		_, err := actors.Call[*boarddv1.GetGameResponse](ctx, games, &boarddv1.GetGameRequest{GameId: id})
		switch status.Code(err) {
		case codes.OK:
			return nil
		case codes.DataLoss:
			return damagef("it does not replay: %v", err)
		default:
			return fmt.Errorf("cannot check the game %s: %w", id, err)
		}
	}}).run()
	return errors.Join(err, games.Close(context.WithoutCancel(ctx)), rest.Close())
}

// oneGame is a journal that has one game's entries, and in which no flag falls.
type oneGame struct {
	*Store
	entries atomic.Pointer[[]*journalv1.Entry]
}

func (j *oneGame) Open(_ string, done func(uint64, []*journalv1.Entry, error)) {
	go done(1, *j.entries.Load(), nil)
}

// Append stores nothing. Even a query has a change to make if it finds a clock to restart or stop.
func (*oneGame) Append(_ uint64, _ *journalv1.Entry, done func(error)) { go done(nil) }

func (*oneGame) Uptime() time.Duration { return 0 }
