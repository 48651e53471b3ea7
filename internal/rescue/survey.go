package rescue

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/retention"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Report says what is damaged in a store.
type Report struct {
	// Refusal is why a server would not start on the store.
	Refusal string   `json:"refusal,omitempty"`
	Files   []string `json:"files,omitempty"`
	// Records is what is wrong with the records that belong to no one game.
	Records []string      `json:"records,omitempty"`
	Damaged []DamagedGame `json:"damaged,omitempty"`
	Healthy int           `json:"healthy"`
	// Unfinished names a log that ends in the middle of a write. After a crash that is no damage.
	Unfinished string `json:"unfinished,omitempty"`
}

// DamagedGame is a game that answers DATA_LOSS.
type DamagedGame struct {
	ID    string `json:"id"`
	Cause string `json:"cause"`
	// Mendable means that only the game's head is lost, which a copy makes anew.
	Mendable bool `json:"mendable,omitempty"`
}

// Whole reports whether nothing is damaged.
func (r *Report) Whole() bool {
	return r.Refusal == "" && len(r.Files)+len(r.Records)+len(r.Damaged) == 0
}

// survey goes through a store game by game, and gives the records of a sound
// copy. It makes the heads, the list, the pairings, the flags and the totals anew.
type survey struct {
	layout.Reader
	report *Report
	set    func(key, value []byte) error
	// replay tries a game's entries. Without it, damaged games stay in the copy, and stay damaged.
	replay func(id string, entries []*journalv1.Entry) error

	serials  map[uint64]uint64 // a bit for each game that was met with its head
	headless map[string]bool   // the games that were met without one
	met      uint64
	totals   journalv1.Totals
	uptime   int64
	seated   bool // some game has seats
}

func (s *survey) Set(key, value []byte) error { return s.set(key, value) }

func (s *survey) notef(format string, args ...any) {
	s.report.Records = append(s.report.Records, fmt.Sprintf(format, args...))
}

func (s *survey) run() error {
	s.serials, s.headless = map[uint64]uint64{}, map[string]bool{}
	stored := &journalv1.Totals{}
	counted, err := layout.Get(s, layout.TotalsKey, stored)
	if err != nil && !damage.Is(err) {
		return err
	}
	s.totals.Counter = stored.Counter

	// Three kinds of key name a game, so it is found even if two are lost.
	var listed uint64
	var last string
	for _, pass := range []struct {
		letter byte
		visit  func(key, value []byte) error
	}{
		{'h', func(key, head []byte) error {
			if len(head) == 0 {
				return nil
			}
			return s.meet(string(key[1:]), 0)
		}},
		{'l', func(key, value []byte) error { listed++; return s.meet(layout.ListedID(value), layout.SerialOf(key)) }},
		{'e', func(key, _ []byte) error {
			if id, _, _ := bytes.Cut(key[1:], []byte{0}); string(id) != last {
				last = string(id)
				return s.meet(last, 0)
			}
			return nil
		}},
	} {
		if pass.letter == 'e' && counted && s.met == stored.Games {
			break
		}
		_, err := layout.ScanKind(s, pass.letter, pass.visit)
		if err != nil {
			return err
		}
	}
	if s.met != stored.Games {
		s.notef("the store counts %d games, and %d were found", stored.Games, s.met)
	}
	if s.met != listed {
		s.notef("the list of games has %d of %d", listed, s.met)
	}
	return s.copyRest()
}

// meet looks at a game unless it has been met. The serial is 0 if unknown.
func (s *survey) meet(id string, serial uint64) error {
	head, lost := layout.GetHead(s, id)
	bit := uint64(1) << (head.Serial % 64)
	switch {
	case lost != nil && !layout.IsRefusal(lost):
		return lost
	case s.headless[id] || (lost == nil && s.serials[head.Serial/64]&bit != 0):
		return nil
	case lost == nil:
		s.serials[head.Serial/64] |= bit
	default:
		s.headless[id], head = true, &journalv1.Head{Serial: cmp.Or(serial, s.totals.Counter+1)}
	}
	s.met++
	s.totals.Counter = max(s.totals.Counter, head.Serial, head.Epoch)

	version := head.Version
	entries, err := s.entries(id, head, lost == nil)
	if err != nil && !damage.Is(err) {
		return err
	}
	if lost == nil && head.Version > version || errors.Is(lost, actors.ErrNotFound) {
		lost = damage.Errorf("the game's head is lost")
	}
	if cause := cmp.Or(err, lost); cause != nil {
		s.report.Damaged = append(s.report.Damaged, DamagedGame{id, cause.Error(), err == nil})
	} else {
		s.report.Healthy++
	}
	switch {
	case err == nil:
		return s.copyGame(id, head, entries)
	case s.replay == nil:
		head.Version++ // so that an entry is missing, whichever were copied before
		return s.copyGame(id, head, nil)
	default:
		return nil
	}
}

// entries reads a game to its last entry, and brings the head up to there.
func (s *survey) entries(id string, head *journalv1.Head, trusted bool) ([]*journalv1.Entry, error) {
	for {
		more, err := layout.Get(s, layout.EntryKey(id, head.Version+1), &journalv1.Entry{})
		if err != nil && (!trusted || !damage.Is(err)) {
			return nil, err
		} else if err != nil || !more {
			break
		}
		head.Version++
	}
	if !trusted {
		// The entries must end where they seem to, and not just have a hole.
		err := s.Scan(layout.EntryKey(id, head.Version+1), layout.EntryKey(id, math.MaxUint64), 1, func(_, _ []byte) error {
			return damage.Errorf("the entry of version %d is missing", head.Version+1)
		})
		if err != nil {
			return nil, err
		}
	}
	entries, err := layout.ReadVersions(s, id, 1, max(head.Version, 1))
	if err == nil && s.replay != nil {
		err = s.replay(id, entries)
	}
	return entries, err
}

func (s *survey) copyGame(id string, head *journalv1.Head, entries []*journalv1.Entry) error {
	for i, entry := range entries {
		head.FlagNanos, s.uptime = entry.FlagNanos, max(s.uptime, entry.TurnBeganNanos)
		s.seated = s.seated || entry.GetEvent().GetGame().GetSeated()
		err := layout.Put(s, layout.EntryKey(id, uint64(i+1)), entry)
		if err != nil {
			return err
		}
	}
	if head.FlagNanos != 0 {
		err := s.Set(layout.FlagKey(head.FlagNanos, id), nil)
		if err != nil {
			return err
		}
	}
	var summary []byte
	if len(entries) > 0 {
		summary = actors.Summarize(entries[0], entries[len(entries)-1])
		err := layout.IndexImport(s, entries[0], head.Serial)
		if err != nil {
			return err
		}
	}
	s.totals.Games++
	return cmp.Or(layout.Put(s, layout.HeadKey(id), head), s.Set(layout.ListKey(head.Serial), layout.ListValue(id, summary)))
}

// copyRest copies what belongs to no stored game.
func (s *survey) copyRest() error {
	secret, stored, err := layout.ReadSecret(s)
	if err != nil && !damage.Is(err) {
		return err
	}
	if !stored && s.seated {
		s.notef("the secret is lost, so the tokens of all seats are void")
	}
	uptime, _, err := layout.ReadUptime(s)
	if err != nil && !damage.Is(err) {
		return err
	}
	whole, err := layout.ScanAround(s, []byte{'t'}, layout.LastKey, func(key, value []byte) error {
		if key[0] == 't' {
			value = retention.AnonymousTombstone(value) // the store may be of format 2
		}
		return s.Set(key, value)
	})
	if !whole {
		s.notef("some requests of deleted games are forgotten")
	}
	return cmp.Or(err, s.Set(layout.SecretKey, secret),
		s.Set(layout.UptimeKey, binary.BigEndian.AppendUint64(nil, uint64(max(s.uptime, int64(uptime))))),
		s.Set(layout.FormatKey, []byte(strconv.Itoa(layout.Format))), layout.Put(s, layout.TotalsKey, &s.totals))
}
