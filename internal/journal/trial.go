package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Pebble takes damage to a log or to its MANIFEST for the marks of a crash. It
// opens what is left, and deletes the files that it no longer knows. So a store
// is first opened on trial, for reading only, and refused if anything is lost.

var errNoStore = errors.New("it holds no journal")

// listing is the names of a store's files.
type listing []string

// named gives the names that contain a text, such as ".log", the oldest first.
func (l listing) named(text string) []string {
	names := slices.DeleteFunc(slices.Clone(l), func(name string) bool {
		number := strings.Replace(name, text, "", 1)
		return number == name || number == "" || strings.Trim(number, "0123456789") != ""
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(fileNumber(a), fileNumber(b)) })
	return names
}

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

// trial is a store that is open for reading only.
type trial struct {
	*opening
	dir   string
	names listing
	logs  []string // those that were replayed
	torn  bool     // the last one ends in an unfinished batch
}

// openOnTrial changes no file. Its error wraps actors.ErrDamaged if the store has lost a write.
func openOnTrial(files vfs.FS, dir string) (*trial, error) {
	names, err := files.List(dir)
	if err != nil {
		return nil, err
	}
	t, spy := &trial{dir: dir, names: names}, &logSpy{FS: files}
	t.opening, err = openDB(spy, dir, slog.New(slog.DiscardHandler), readOnly)
	var unreadable *fs.PathError
	switch {
	case errors.Is(err, pebble.ErrDBDoesNotExist) && len(t.names.named(".sst"))+len(t.names.named(".log")) == 0:
		return nil, errNoStore
	case errors.Is(err, pebble.ErrDBDoesNotExist):
		return nil, damagef("the file marker.manifest.* is missing")
	case errors.Is(err, pebble.ErrDBNotPristine):
		return nil, damagef("the file marker.format-version.* is missing")
	case errors.As(err, &unreadable) && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err != nil && len(spy.opened) > 0:
		return nil, damagef("%s: %v", files.PathBase(spy.opened[len(spy.opened)-1]), err)
	case err != nil:
		return nil, damagef("%v", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	t.logs = spy.opened
	if err = t.checkFiles(files); err == nil {
		err = t.checkRecords()
	}
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	return t, nil
}

func readOnly(options *pebble.Options) { options.ReadOnly = true }

// checkFiles requires that the logs go on where the MANIFEST ends, and that no
// table holds a later write than they do.
func (t *trial) checkFiles(files vfs.FS) error {
	about, err := pebble.Peek(t.dir, files)
	if err != nil {
		return err
	}
	manifest := files.PathBase(about.ManifestFilename)
	// An opening writes a MANIFEST, a log and its options, in this order.
	if len(t.logs) == 0 && fileNumber(files.PathBase(about.OptionsFilename)) > fileNumber(manifest) {
		return damagef("the newest .log file is missing")
	}
	next, err := firstUnknownWrite(files, t.dir)
	if err != nil {
		return err
	}
	for _, path := range t.logs {
		follows := true
		state, err := readLog(files, path, func(w write) error {
			follows, next = follows && w.sequence <= next, max(next, w.sequence+1)
			return nil
		})
		switch name := files.PathBase(path); {
		case err != nil:
			return err
		case state == logHoled:
			return damagef("%s has lost a change that was acknowledged", name)
		case !follows:
			return damagef("the changes before %s are lost: %s is damaged, or an earlier log is", name, manifest)
		}
		t.torn = state == logTorn
	}
	newest, err := t.liveTables()
	for _, name := range t.names.named(".sst") {
		if _, live := newest[name]; !live && err == nil {
			// A crash may have cut the table off in a caller's text, which must not be read as its index.
			err = readTable(files, files.PathJoin(t.dir, name), nil, func(w write) error {
				newest[name] = max(newest[name], w.sequence)
				return nil
			})
		}
		if newest[name] >= next {
			return damagef("%s has lost its record of the changes in %s", manifest, name)
		}
	}
	return err
}

// liveTables gives the newest write of each table that the MANIFEST knows.
func (t *trial) liveTables() (map[string]uint64, error) {
	levels, err := t.SSTables()
	newest := map[string]uint64{}
	for _, table := range slices.Concat(levels...) {
		newest[table.BackingSSTNum.String()+".sst"] = uint64(table.LargestSeqNum)
	}
	return newest, err
}

// firstUnknownWrite gives the sequence number at which the MANIFEST ends.
func firstUnknownWrite(files vfs.FS, dir string) (uint64, error) {
	db, err := openDB(&logSpy{FS: files, hide: true}, dir, slog.New(slog.DiscardHandler), readOnly)
	if err != nil {
		return 0, err
	}
	snapshot := db.NewSnapshot()
	next := db.Metrics().Snapshots.EarliestSeqNum
	return uint64(next), errors.Join(snapshot.Close(), db.close())
}

// firstBatch is more than the size of a new store's log.
const firstBatch = 256

// checkRecords reads what every game depends on.
func (t *trial) checkRecords() error {
	r, totals := t.reader(t.DB), &journalv1.Totals{}
	empty, err := checkFormat(r)
	if errors.Is(err, errNoFormat) {
		return damagef("%v, or has lost the file with its first records", err)
	} else if err != nil {
		return err
	}
	if empty {
		return t.checkUnused()
	}
	_, err = get(r, totalsKey, totals)
	for _, key := range [][]byte{secretKey, uptimeKey} {
		err = cmp.Or(err, r.Get(key, func([]byte) error { return nil }))
	}
	if err != nil || !t.torn {
		return err
	}
	// A crash leaves every game in the list. A backup whose log was cut short does not.
	listed := uint64(0)
	whole, err := scanKind(r, 'l', func(_, _ []byte) error { listed++; return nil })
	if err == nil && whole && listed != totals.Games {
		err = damagef("%s is cut short, and only %d of %d games are left", t.files.PathBase(t.logs[len(t.logs)-1]), listed, totals.Games)
	}
	return err
}

// checkUnused requires of a store without records that its files never held any.
func (t *trial) checkUnused() error {
	for _, name := range slices.Concat(t.names.named(".sst"), t.names.named(".log")) {
		info, err := t.files.Stat(t.files.PathJoin(t.dir, name))
		if err != nil {
			return err
		}
		if info.Size() > firstBatch {
			return damagef("no record can be read, though %s holds some", name)
		}
	}
	return nil
}

// admit refuses a store that a server should not write to.
func admit(files vfs.FS, dir string, logger *slog.Logger) error {
	t, err := openOnTrial(files, dir)
	switch {
	case errors.Is(err, errNoStore):
		return nil
	case isDamage(err):
		return fmt.Errorf("%w; nothing was changed, and \"boardd verify %s --save NEW-FOLDER\" saves what can be read", err, files.PathDir(dir))
	case err != nil:
		return err
	case t.torn:
		logger.Warn("the log ends in an unfinished write, as after a crash, and that is dropped", "file", t.logs[len(t.logs)-1])
	}
	return t.close()
}
