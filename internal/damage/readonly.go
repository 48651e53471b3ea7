package damage

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Pebble takes damage to a log or to its MANIFEST for the marks of a crash. It
// opens what is left, and deletes the files that it no longer knows. So a store
// is first opened for reading only, and refused if anything is lost.

// ErrNoStore means that a folder has no store in it, damaged or whole.
var ErrNoStore = errors.New("it holds no journal")

// Listing is the names of a store's files.
type Listing []string

// Named gives the names that contain a text, such as ".log", the oldest first.
func (l Listing) Named(text string) []string {
	names := slices.DeleteFunc(slices.Clone(l), func(name string) bool {
		number := strings.Replace(name, text, "", 1)
		return number == name || number == "" || strings.Trim(number, "0123456789") != ""
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(fileNumber(a), fileNumber(b)) })
	return names
}

// fileNumber gives the number in a file's name. Pebble numbers its files in the order in which it makes them.
func fileNumber(name string) uint64 {
	number, _ := strconv.ParseUint(strings.TrimFunc(name, func(r rune) bool { return r < '0' || r > '9' }), 10, 64)
	return number
}

// logSpy is a file system that notes which logs Pebble replays, or hides them all.
type logSpy struct {
	vfs.FS
	hide   bool
	opened []string
}

func (s *logSpy) List(dir string) ([]string, error) {
	names, err := s.FS.List(dir)
	return slices.DeleteFunc(names, func(name string) bool { return s.hide && strings.HasSuffix(name, ".log") }), err
}

func (s *logSpy) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	if strings.HasSuffix(name, ".log") {
		s.opened = append(s.opened, name)
	}
	return s.FS.Open(name, options...)
}

// Database is what the checks need of an open Pebble database.
type Database interface {
	SSTables(...pebble.SSTablesOption) ([][]pebble.SSTableInfo, error)
	NewSnapshot() *pebble.Snapshot
	Metrics() *pebble.Metrics
	Close() error
}

// ReadOnlyOpen is a store that is open for reading only. Its user must close DB.
type ReadOnlyOpen[D Database] struct {
	DB    D
	Names Listing
	Logs  []string // the paths of the logs that were replayed
	Torn  bool     // the last log ends in an unfinished batch

	files vfs.FS
	dir   string
}

// OpenReadOnly opens a store and checks its files, of which it changes none. The function
// open must open dir for reading only, on the file system that it is given.
// The error wraps actors.ErrDamaged if the store has lost a write.
func OpenReadOnly[D Database](files vfs.FS, dir string, open func(vfs.FS) (D, error)) (*ReadOnlyOpen[D], error) {
	names, err := files.List(dir)
	if err != nil {
		return nil, err
	}
	o, spy := &ReadOnlyOpen[D]{files: files, dir: dir, Names: names}, &logSpy{FS: files}
	o.DB, err = open(spy)
	var unreadable *fs.PathError
	switch {
	case errors.Is(err, pebble.ErrDBDoesNotExist) && len(o.Names.Named(".sst"))+len(o.Names.Named(".log")) == 0:
		return nil, ErrNoStore
	case errors.Is(err, pebble.ErrDBDoesNotExist):
		return nil, Errorf("the file marker.manifest.* is missing")
	case errors.Is(err, pebble.ErrDBNotPristine):
		return nil, Errorf("the file marker.format-version.* is missing")
	case errors.As(err, &unreadable) && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err != nil && len(spy.opened) > 0:
		return nil, Errorf("%s: %v", files.PathBase(spy.opened[len(spy.opened)-1]), err)
	case err != nil:
		return nil, Errorf("%v", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	o.Logs = spy.opened
	err = o.checkFiles(open)
	if err != nil {
		return nil, errors.Join(err, o.DB.Close())
	}
	return o, nil
}

// checkFiles requires that the logs go on where the MANIFEST ends, and that no
// table holds a later write than they do.
func (o *ReadOnlyOpen[D]) checkFiles(open func(vfs.FS) (D, error)) error {
	files := o.files
	about, err := pebble.Peek(o.dir, files)
	if err != nil {
		return err
	}
	manifest := files.PathBase(about.ManifestFilename)
	// An opening writes a MANIFEST, a log and its options, in this order.
	if len(o.Logs) == 0 && fileNumber(files.PathBase(about.OptionsFilename)) > fileNumber(manifest) {
		return Errorf("the newest .log file is missing")
	}
	next, err := firstUnknownWrite(files, open)
	if err != nil {
		return err
	}
	for _, path := range o.Logs {
		follows := true
		state, err := ReadLog(files, path, func(w Write) error {
			follows, next = follows && w.Sequence <= next, max(next, w.Sequence+1)
			return nil
		})
		name := files.PathBase(path)
		switch {
		case err != nil:
			return err
		case state == LogHoled:
			return Errorf("%s has lost a change that was acknowledged", name)
		case !follows:
			return Errorf("the changes before %s are lost: %s is damaged, or an earlier log is", name, manifest)
		}
		o.Torn = state == LogTorn
	}
	newest, err := o.LiveTables()
	for _, name := range o.Names.Named(".sst") {
		if _, live := newest[name]; !live && err == nil {
			// A crash may have cut the table off in a caller's text, which must not be read as its index.
			err = ReadTable(files, files.PathJoin(o.dir, name), nil, func(w Write) error {
				newest[name] = max(newest[name], w.Sequence)
				return nil
			})
		}
		if newest[name] >= next {
			return Errorf("%s has lost its record of the changes in %s", manifest, name)
		}
	}
	return err
}

// LiveTables gives the newest write of each table that the MANIFEST knows.
func (o *ReadOnlyOpen[D]) LiveTables() (map[string]uint64, error) {
	levels, err := o.DB.SSTables()
	newest := map[string]uint64{}
	for _, table := range slices.Concat(levels...) {
		newest[table.BackingSSTNum.String()+".sst"] = uint64(table.LargestSeqNum)
	}
	return newest, err
}

// firstUnknownWrite gives the sequence number at which the MANIFEST ends.
func firstUnknownWrite[D Database](files vfs.FS, open func(vfs.FS) (D, error)) (uint64, error) {
	db, err := open(&logSpy{FS: files, hide: true})
	if err != nil {
		return 0, err
	}
	snapshot := db.NewSnapshot()
	next := db.Metrics().Snapshots.EarliestSeqNum
	return uint64(next), errors.Join(snapshot.Close(), db.Close())
}

// firstBatch is more than the size of a new store's log.
const firstBatch = 256

// CheckUnused requires of a store without records that its files never held any.
func (o *ReadOnlyOpen[D]) CheckUnused() error {
	for _, name := range slices.Concat(o.Names.Named(".sst"), o.Names.Named(".log")) {
		info, err := o.files.Stat(o.files.PathJoin(o.dir, name))
		if err != nil {
			return err
		}
		if info.Size() > firstBatch {
			return Errorf("no record can be read, though %s holds some", name)
		}
	}
	return nil
}
