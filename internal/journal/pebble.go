package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/descriptors"
)

// Pebble is a [Disk] in a folder. After a failed write it reopens the folder,
// as a restarted server would, and fails every request until that works.
type Pebble struct {
	// OnSync, if set, is told how long each batch of writes took to become durable.
	OnSync func(time.Duration)

	fs     vfs.FS
	dir    string
	logger *slog.Logger
	lock   io.Closer

	open        *Database // nil while the disk is failing
	failure     error
	failedAt    time.Time
	reopenEvery time.Duration
	closing     sync.WaitGroup // of earlier openings
	shortAt     time.Time      // when space was last short
}

// Database is one opening of Pebble's files. After a failed write it is of no more use.
type Database struct {
	*pebble.DB
	latch   *errorLatch
	files   vfs.FS
	readers sync.WaitGroup
	closing chan struct{}

	deleted        bool // something may have been since the last reclaiming began
	reclaiming     atomic.Bool
	snapshots      atomic.Int64 // that are open
	stopReclaiming context.CancelFunc
}

// OpenPebble opens or makes the store in a data folder, and locks the folder.
// A store that it refuses is left as it was.
func OpenPebble(files vfs.FS, data string, logger *slog.Logger) (*Pebble, error) {
	if err := CheckFinished(files, data); err != nil {
		return nil, err
	}
	return OpenStore(files, files.PathJoin(data, StoreName), logger)
}

// OpenStore is [OpenPebble] for the store's own folder, whatever that is called.
func OpenStore(files vfs.FS, dir string, logger *slog.Logger) (_ *Pebble, err error) {
	p := &Pebble{fs: files, dir: dir, logger: logger, reopenEvery: 500 * time.Millisecond}
	if err := makeDurably(files, dir); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	hadLock := exists(files, dir, lockName)
	if p.lock, err = lockStore(files, dir); err != nil {
		return nil, err
	}
	if err = admit(files, dir, logger); err == nil {
		p.open, err = OpenDatabase(files, dir, logger)
	}
	if err == nil {
		return p, nil
	}
	if !hadLock {
		_ = files.Remove(files.PathJoin(dir, lockName)) // it is empty, and harmless if it stays
	}
	return nil, errors.Join(fmt.Errorf("cannot open the journal in %s: %w", dir, err), p.lock.Close())
}

// OpenDatabase opens Pebble in a folder, which it neither locks nor checks for damage.
func OpenDatabase(files vfs.FS, dir string, logger *slog.Logger, adjust ...func(*pebble.Options)) (*Database, error) {
	bad := damage.NewBadBlocks(files, logger)
	closing := make(chan struct{})
	latch := &errorLatch{FS: throttle{damage.CleanLogs{FS: bad}, closing}}
	options := &pebble.Options{
		FS:                 latch,
		FormatMajorVersion: pebble.FormatTableFormatV6,
		MaxOpenFiles:       descriptors.Store(),
		Logger:             pebbleLogger{logger, latch},
		// The default ends the process. The read fails anyway, and other games go on.
		EventListener: &pebble.EventListener{DataCorruption: bad.Note},
		// A damaged table cannot be compacted, and that must not stop all writing.
		L0StopWritesThreshold: 1000,
		// Games write all over the range of keys, so each compaction of new tables rewrites
		// the whole first level. This waits for four flushes, and the default for two.
		L0CompactionThreshold: 8,
	}
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	_, kept := space(files, dir)
	fitReserve(options, kept)
	for _, change := range adjust {
		change(options)
	}
	db, err := pebble.Open(dir, options)
	if failure := cmp.Or(latch.err(), err); failure != nil {
		if close(closing); err == nil {
			_ = db.Close() // it has nothing to say that the latch does not
		}
		return nil, failure
	}
	return &Database{DB: db, latch: latch, files: bad, closing: closing, deleted: true, stopReclaiming: func() {}}, nil
}

func (db *Database) reader(r pebble.Reader) pebbleReader { return pebbleReader{r, db.files} }

// Reader reads the database as it is at each call.
func (db *Database) Reader() Reader { return db.reader(db.DB) }

// Err returns the first error in writing to the disk. Pebble itself is never told of it.
func (db *Database) Err() error { return db.latch.err() }

// working returns the open database, after reopening it if it has failed.
func (p *Pebble) working() (*Database, error) {
	if old := p.open; old != nil && old.latch.err() != nil {
		p.open, p.failure, p.failedAt = nil, old.latch.err(), time.Time{}
		p.logger.Error("the disk has failed", "error", p.failure)
		// It can no longer write, so nobody need wait for its readers.
		p.closing.Go(func() { _ = old.Close() })
	}
	if p.open == nil && time.Since(p.failedAt) >= p.reopenEvery {
		if p.open, p.failure = OpenDatabase(p.fs, p.dir, p.logger); p.failure == nil {
			p.logger.Info("the disk works again")
		}
		p.failedAt = time.Now()
	}
	return p.open, p.failure
}

// Close waits for the readers, and leaves the last changes in the log.
func (db *Database) Close() error {
	db.stopReclaiming()
	close(db.closing)
	db.readers.Wait()
	return cmp.Or(db.DB.Close(), db.latch.err())
}

// Update implements [Disk].
func (p *Pebble) Update(change func(Writer) error) error {
	db, err := p.working()
	if err != nil {
		return err
	}
	return db.update(change, p.OnSync)
}

// Update is [Disk.Update] on this opening alone.
func (db *Database) Update(change func(Writer) error) error { return db.update(change, nil) }

func (db *Database) update(change func(Writer) error, onSync func(time.Duration)) error {
	batch := db.NewIndexedBatch()
	err := change(pebbleWriter{db.reader(batch), batch, db})
	if err == nil && !batch.Empty() {
		began := time.Now()
		err = batch.Commit(pebble.Sync)
		if onSync != nil {
			onSync(time.Since(began))
		}
	}
	return cmp.Or(db.latch.err(), err, batch.Close())
}

// Snapshot implements [Disk].
func (p *Pebble) Snapshot() (Snapshot, error) {
	db, err := p.working()
	if err != nil {
		return nil, err
	}
	return db.Snapshot()
}

// Snapshot is [Disk.Snapshot] on this opening alone.
func (db *Database) Snapshot() (Snapshot, error) {
	db.readers.Add(1)
	db.snapshots.Add(1)
	return pebbleSnapshot{db.reader(db.NewSnapshot()), db}, nil
}

// Close implements [Disk].
func (p *Pebble) Close() (err error) {
	p.closing.Wait()
	if p.open != nil {
		err = p.settle()
	}
	return errors.Join(err, p.lock.Close())
}

// settle closes the store so that no damage to it can pass for a crash. Every
// change moves from the log into a table, and one more opening then names all
// tables in the first record of a new MANIFEST.
func (p *Pebble) settle() error {
	if err := cmp.Or(p.open.Flush(), p.open.Close()); err != nil {
		return err
	}
	db, err := OpenDatabase(p.fs, p.dir, p.logger, func(o *pebble.Options) { o.DisableAutomaticCompactions = true })
	if err != nil {
		return err
	}
	return db.Close()
}

type pebbleLogger struct {
	*slog.Logger
	latch *errorLatch
}

func (l pebbleLogger) Infof(format string, args ...any) {
	l.Debug("pebble", "detail", fmt.Sprintf(format, args...))
}

func (l pebbleLogger) Errorf(format string, args ...any) {
	if l.latch.err() == nil { // after that, its errors are of the latch's making
		l.Error("pebble", "detail", fmt.Sprintf(format, args...))
	}
}

func (pebbleLogger) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
