package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/actors"
)

// reserve is the free space kept for Pebble's own housekeeping, for waking
// games and for deleting them. A small disk keeps an eighth.
const reserve = 128 << 20

// Pebble is a [Disk] in a folder. After a failed write it reopens the folder,
// as a restarted server would, and fails every request until that works.
type Pebble struct {
	fs     vfs.FS
	dir    string
	logger *slog.Logger
	lock   io.Closer

	open        *opening // nil while the disk is failing
	failure     error
	failedAt    time.Time
	reopenEvery time.Duration
	closing     sync.WaitGroup // of earlier openings
}

// opening is one open database.
type opening struct {
	*pebble.DB
	fuse    *fuse
	readers sync.WaitGroup
}

// OpenPebble opens or makes the store in a data folder, and locks the folder.
func OpenPebble(files vfs.FS, data string, logger *slog.Logger) (*Pebble, error) {
	p := &Pebble{fs: files, dir: files.PathJoin(data, "journal"), logger: logger, reopenEvery: 500 * time.Millisecond}
	if err := makeDurably(files, p.dir); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	var err error
	if p.lock, err = files.Lock(files.PathJoin(p.dir, "LOCK")); errors.Is(err, fs.ErrPermission) && errors.As(err, new(*fs.PathError)) {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock the data folder %s: is another boardd using it? (%w)", data, err)
	}
	if p.open, err = p.openDB(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the journal in %s: %w", p.dir, err), p.lock.Close())
	}
	return p, nil
}

// makeDurably makes a folder whose name survives a loss of power.
func makeDurably(files vfs.FS, dir string) error {
	parent := files.PathDir(dir)
	if _, err := files.Stat(dir); err == nil || parent == dir {
		return nil
	}
	if err := makeDurably(files, parent); err != nil {
		return err
	}
	if err := files.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(files, parent)
}

func syncDir(files vfs.FS, dir string) error {
	file, err := files.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (p *Pebble) openDB() (*opening, error) {
	fuse := &fuse{FS: p.fs}
	options := &pebble.Options{
		FS:                 fuse,
		FormatMajorVersion: pebble.FormatTableFormatV6,
		Logger:             pebbleLogger{p.logger, fuse},
		EventListener: &pebble.EventListener{
			// The default ends the process. The read fails anyway, and other games go on.
			DataCorruption: func(info pebble.DataCorruptionInfo) { pebbleLogger{p.logger, fuse}.Errorf("%v", info) },
		},
	}
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	db, err := pebble.Open(p.dir, options)
	if err == nil && fuse.err() != nil {
		_ = db.Close() // it has nothing to say that the fuse does not
	}
	if err := cmp.Or(fuse.err(), err); err != nil {
		return nil, err
	}
	return &opening{DB: db, fuse: fuse}, nil
}

// working returns the open database, after reopening it if it has failed.
func (p *Pebble) working() (*opening, error) {
	if old := p.open; old != nil && old.fuse.err() != nil {
		p.open, p.failure, p.failedAt = nil, old.fuse.err(), time.Time{}
		p.logger.Error("the disk has failed", "error", p.failure)
		// It can no longer write, so nobody need wait for its readers.
		p.closing.Go(func() { _ = old.close() })
	}
	if p.open == nil && time.Since(p.failedAt) >= p.reopenEvery {
		if p.open, p.failure = p.openDB(); p.failure == nil {
			p.logger.Info("the disk works again")
		}
		p.failedAt = time.Now()
	}
	return p.open, p.failure
}

func (o *opening) close() error {
	o.readers.Wait()
	return cmp.Or(o.Close(), o.fuse.err())
}

// Update implements [Disk].
func (p *Pebble) Update(change func(Writer) error) error {
	db, err := p.working()
	if err != nil {
		return err
	}
	batch := db.NewIndexedBatch()
	if err = change(pebbleWriter{pebbleReader{batch}, batch}); err == nil && !batch.Empty() {
		err = batch.Commit(pebble.Sync)
	}
	return cmp.Or(db.fuse.err(), err, batch.Close())
}

// Snapshot implements [Disk].
func (p *Pebble) Snapshot() (Snapshot, error) {
	db, err := p.working()
	if err != nil {
		return nil, err
	}
	db.readers.Add(1)
	return pebbleSnapshot{pebbleReader{db.NewSnapshot()}, db}, nil
}

// Room implements [Disk].
func (p *Pebble) Room() error {
	// A file system that cannot tell is left to fail its writes.
	if usage, err := p.fs.GetDiskUsage(p.dir); err == nil && usage.AvailBytes < min(reserve, usage.TotalBytes/8) {
		return fmt.Errorf("%w: the disk is full, with %d KiB left", actors.ErrFull, usage.AvailBytes>>10)
	}
	return nil
}

// Close implements [Disk].
func (p *Pebble) Close() (err error) {
	if p.open != nil {
		err = p.open.close()
	}
	p.closing.Wait()
	return errors.Join(err, p.lock.Close())
}

type pebbleReader struct{ pebble.Reader }

func (r pebbleReader) Get(key []byte, found func([]byte) error) error {
	value, closer, err := r.Reader.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return cmp.Or(found(value), closer.Close())
}

func (r pebbleReader) Scan(from, to []byte, limit int, visit func(key, value []byte) error) error {
	keys, err := r.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: to})
	if err != nil {
		return err
	}
	for more := keys.First(); more && limit > 0 && err == nil; more, limit = keys.Next(), limit-1 {
		var value []byte
		if value, err = keys.ValueAndErr(); err == nil {
			err = visit(keys.Key(), value)
		}
	}
	return cmp.Or(err, keys.Close())
}

type pebbleWriter struct {
	pebbleReader
	batch *pebble.Batch
}

func (w pebbleWriter) Set(key, value []byte) error { return w.batch.Set(key, value, nil) }
func (w pebbleWriter) Delete(key []byte) error     { return w.batch.Delete(key, nil) }

type pebbleSnapshot struct {
	pebbleReader
	db *opening
}

func (s pebbleSnapshot) Close() error {
	defer s.db.readers.Done()
	return s.Reader.Close()
}

type pebbleLogger struct {
	*slog.Logger
	fuse *fuse
}

func (l pebbleLogger) Infof(format string, args ...any) {
	l.Debug("pebble", "detail", fmt.Sprintf(format, args...))
}

func (l pebbleLogger) Errorf(format string, args ...any) {
	if l.fuse.err() == nil { // after that, its errors are of the fuse's making
		l.Error("pebble", "detail", fmt.Sprintf(format, args...))
	}
}

func (pebbleLogger) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
