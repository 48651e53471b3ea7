package search

import (
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// summary is what a search looks at, in some 80 bytes that it can read without
// allocating. It is stored, so its form never changes:
//
//	STATUS(1) RESULT(1) DATE(4) LENGTH(2) WHITE LENGTH(2) BLACK TAG-HASH(2)...
type summary struct {
	status, result byte
	date           date
	white, black   []byte // These are in the form that foldName gives.
	tagHashes      []byte
}

// results lists the results of a game. A summary stores an index into it, so its order never changes.
var results = []string{"*", "1-0", "0-1", "1/2-1/2", "0-0", "1/2-0", "0-1/2"}

// Summarize returns the summary of a game, given the tags that it was created with.
func Summarize(game *boarddv1.Game, created []*boarddv1.Tag) []byte {
	game = tags.Upgrade(game, created)
	day, _ := parseDate(game.Date)
	text := binary.BigEndian.AppendUint32([]byte{byte(game.Status), byte(slices.Index(results, game.Result))}, uint32(day))
	for _, name := range [][]byte{foldName(game.White), foldName(game.Black)} {
		text = append(binary.BigEndian.AppendUint16(text, uint16(len(name))), name...)
	}
	for _, tag := range tags.Export(game, created) {
		hash, summarized := hashTag(tag.Name, tag.Value)
		if summarized {
			text = binary.BigEndian.AppendUint16(text, hash)
		}
	}
	if game.EndTime != nil {
		text = binary.BigEndian.AppendUint16(text, hashEnded(""))
		text = binary.BigEndian.AppendUint16(text, hashEnded(foldEvent(game.Event)))
	}
	return text
}

// SameSummary reports whether a game's next version is sure to have the same summary.
func SameSummary(game, next *boarddv1.Game) bool {
	return game.Status == next.Status && game.Result == next.Result && game.Termination == next.Termination && !api.AsImported(game) &&
		slices.Equal(game.EditedTags, next.EditedTags)
}

// hashTag returns the hash of a tag, and whether summaries hold it. They leave out
// a tag whose value is unknown, and PlyCount, which every move changes.
func hashTag(name, value string) (hash uint16, summarized bool) {
	name = strings.ToLower(strings.ToUpper(name))
	return uint16(crc32.ChecksumIEEE([]byte(name + "=" + value))), !tags.IsUnknown(value) && name != "plycount"
}

func (s *summary) read(text []byte) (ok bool) {
	if len(text) < 6 {
		return false
	}
	s.status, s.result, s.date = text[0], text[1], date(binary.BigEndian.Uint32(text[2:]))
	s.white, text, ok = cutName(text[6:])
	if ok {
		s.black, s.tagHashes, ok = cutName(text)
	}
	return ok
}

func cutName(text []byte) (name, rest []byte, ok bool) {
	if len(text) < 2 {
		return nil, nil, false
	}
	end := 2 + int(binary.BigEndian.Uint16(text))
	if end > len(text) {
		return nil, nil, false
	}
	return text[2:end], text[end:], true
}

func (s *summary) hasTag(hash uint16) bool {
	for rest := s.tagHashes; len(rest) >= 2; rest = rest[2:] {
		if binary.BigEndian.Uint16(rest) == hash {
			return true
		}
	}
	return false
}

// date is YYYYMMDD, with zeros for what is unknown.
type date uint32

var datePattern = regexp.MustCompile(`^(\d{4})(?:[./-](\d\d?|\?\??)(?:[./-](\d\d?|\?\??))?)?`)

// parseDate reads as much of a date as it can, and reports whether that is all of the text.
func parseDate(text string) (_ date, whole bool) {
	text = strings.TrimSpace(text)
	parts := datePattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	year, _ := strconv.Atoi(parts[1])
	month, _ := strconv.Atoi(parts[2]) // An unknown month or day becomes 0.
	day, _ := strconv.Atoi(parts[3])
	whole = parts[0] == text && year > 0 && month <= 12 && day <= 31
	if month == 0 || month > 12 || day > 31 {
		return date(year * 10000), whole
	}
	return date(year*10000 + month*100 + day), whole
}

// last returns a number that no day of a partly unknown date exceeds.
func (d date) last() date {
	switch {
	case d%10000 == 0:
		return d + 9999
	case d%100 == 0:
		return d + 99
	default:
		return d
	}
}
