// Package layout says how the embedded store lays out its records in an ordered
// map of bytes, and reads them back. The store and the rescue of a damaged
// store both go through it.
package layout

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
)

// Format is the version of the layout below and of the records in it. Format 1
// had no summaries or changes, and less in its entries. Format 2 had no graces,
// nonces or pairings, and kept the names and tags of deleted games.
const Format = 3

// The keys, with numbers as 8 bytes, big-endian:
//
//	#format                      the format, in decimal
//	#totals                      Totals
//	#secret                      32 random bytes, from which seat tokens are derived
//	#uptime                      nanoseconds, and since format 3 the Unix nanoseconds at which it last ran
//	#graces                      FROM and UNTIL of each, in nanoseconds of uptime
//	#migrating                   the l key from which a migration from format 1 goes on
//	#anonymizing                 the c or t key from which a migration from format 2 goes on
//	#pairing                     the l key from which the imports of format 2 are still to get their p keys
//	#position                    that of the latest change
//	c SLOT                       Changes: up to 16, in a ring
//	f FLAG-NANOS ID              nothing: the games whose clock runs, the first to fall first
//	h ID                         Head; empty for a game that was deleted from a damaged block
//	e ID 0 VERSION               Entry
//	l ^SERIAL                    ID, and 0 SUMMARY if it has one: the list of games, newest first
//	p PAIRING SERIAL             ID: the imports whose tags are known, by 16 bytes of actors.Pairing
//	t ID 0 REQUEST-ID            Entry: the creation or deletion of a deleted game
//	x UNIX-NANOS t-KEY           nothing: when that t key was written
var (
	FormatKey      = []byte("#format")
	TotalsKey      = []byte("#totals")
	SecretKey      = []byte("#secret")
	UptimeKey      = []byte("#uptime")
	GracesKey      = []byte("#graces")
	MigratingKey   = []byte("#migrating")
	AnonymizingKey = []byte("#anonymizing")
	PairingKey     = []byte("#pairing")
	PositionKey    = []byte("#position")
	LastKey        = []byte{0xff}
)

func ChangeKey(slot uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{'c'}, slot)
}

func HeadKey(id string) []byte { return append([]byte{'h'}, id...) }

func EntryKey(id string, version uint64) []byte {
	key := append(append(make([]byte, 0, len(id)+10), 'e'), id...)
	return binary.BigEndian.AppendUint64(append(key, 0), version)
}

func ListKey(serial uint64) []byte { return binary.BigEndian.AppendUint64([]byte{'l'}, ^serial) }

func ListValue(id string, summary []byte) []byte {
	if len(summary) == 0 {
		return []byte(id)
	}
	return slices.Concat([]byte(id), []byte{0}, summary)
}

func CutListValue(value []byte) (id, summary []byte) {
	id, summary, _ = bytes.Cut(value, []byte{0})
	return id, summary
}

func ListedID(value []byte) string {
	id, _ := CutListValue(value)
	return string(id)
}

func SerialOf(key []byte) uint64 { return ^binary.BigEndian.Uint64(key[1:]) }

func ImportKey(pairing actors.Pairing, serial uint64) []byte {
	return binary.BigEndian.AppendUint64(append([]byte{'p'}, pairing[:]...), serial)
}

func FlagKey(nanos int64, id string) []byte {
	return append(binary.BigEndian.AppendUint64([]byte{'f'}, uint64(nanos)), id...)
}

func TombstoneKey(id, requestID string) []byte { return []byte("t" + id + "\x00" + requestID) }

const ExpiryPrefix = 9

func ExpiryKey(unixNanos int64, tombstoneKey []byte) []byte {
	return append(binary.BigEndian.AppendUint64([]byte{'x'}, uint64(max(unixNanos, 0))), tombstoneKey...)
}

var ErrNoFormat = errors.New("the data is not a boardd journal")

// CheckFormat refuses a store that has records, and not in a known format.
func CheckFormat(r Reader) (empty bool, err error) {
	stored := ""
	err = r.Get(FormatKey, func(value []byte) error { stored = string(value); return nil })
	format, _ := strconv.Atoi(stored)
	switch {
	case err != nil:
		return false, err
	case format > Format:
		return false, fmt.Errorf("the data has format %d, and this boardd reads only up to %d: use a newer boardd", format, Format)
	case format < 1:
		err = r.Scan(nil, LastKey, 1, func(_, _ []byte) error { return ErrNoFormat })
		return err == nil, err
	default:
		return false, nil
	}
}

func Get(r Reader, key []byte, record proto.Message) (found bool, err error) {
	err = r.Get(key, func(value []byte) error {
		found = true
		return Decode(key, value, record)
	})
	return found, err
}

func Decode(key, value []byte, record proto.Message) error {
	err := proto.Unmarshal(value, record)
	if err != nil {
		return fmt.Errorf("%w: the record %q: %w", actors.ErrDamaged, key, err)
	}
	return nil
}

func Put(w interface{ Set(key, value []byte) error }, key []byte, record proto.Message) error {
	value, err := proto.Marshal(record)
	if err != nil {
		return err
	}
	return w.Set(key, value)
}
