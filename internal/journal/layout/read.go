package layout

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
)

// Reader reads keys. The bytes it gives are valid only inside the callback.
type Reader interface {
	// Get calls found if the key exists.
	Get(key []byte, found func(value []byte) error) error
	// Scan visits up to limit keys in order, from one key to just before another.
	Scan(from, to []byte, limit int, visit func(key, value []byte) error) error
}

// NoLimit is the limit of a scan that visits every key in its range.
const NoLimit = math.MaxInt

// ErrEnough is what a visitor returns to end a scan early.
var ErrEnough = errors.New("enough")

// UnlessEnough returns a scan's error, or nil if its visitor ended it with [ErrEnough].
func UnlessEnough(err error) error {
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

// Successor gives the first key after another.
func Successor(key []byte) []byte { return append(slices.Clip(key), 0) }

// ScanAround is a scan that steps over damage, and reports whether there was none.
func ScanAround(r Reader, from, to []byte, visit func(key, value []byte) error) (whole bool, err error) {
	for whole = true; bytes.Compare(from, to) < 0; whole = false {
		reached := slices.Clone(from)
		failure := r.Scan(from, to, NoLimit, func(key, value []byte) error {
			reached = append(append(reached[:0], key...), 0)
			err = visit(key, value)
			return err
		})
		var g *damage.Gap
		if err != nil || !errors.As(failure, &g) {
			return whole, failure
		}
		from = g.After(reached)
	}
	return whole, nil
}

// ScanKind is ScanAround for the keys that begin with a letter.
func ScanKind(r Reader, letter byte, visit func(key, value []byte) error) (whole bool, err error) {
	return ScanAround(r, []byte{letter}, []byte{letter + 1}, visit)
}

// IsRefusal reports whether an error is about a game, and not about the disk.
func IsRefusal(err error) bool {
	return errors.Is(err, actors.ErrNotFound) || errors.Is(err, actors.ErrExists) ||
		errors.Is(err, actors.ErrFenced) || errors.Is(err, actors.ErrFull) || errors.Is(err, actors.ErrDamaged)
}
