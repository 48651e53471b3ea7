package feed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/storage"
)

// place is how far a watch of all games has come. As text it is the cursor.
type place struct {
	storage.Bookmark
	listing string // the games that are still to be sent as they stand, if any
	page    uint64 // of their list
	// The wall clock less the uptime as the last listing began, in milliseconds. It grows while clocks stand still.
	idle uint64
}

const (
	inPlay   = "playing"
	results  = "results" // those that have an end time, which follow those in play
	allGames = "all"
	refunded = "refunded" // those in play whose client would charge them for time in which the server was away
)

// maxCursorBytes fits a cursor with every part at its longest.
const maxCursorBytes = 80

func (p place) String() string { return string(p.appendTo(make([]byte, 0, maxCursorBytes))) }

func (p place) appendTo(text []byte) []byte {
	text = strconv.AppendUint(text, p.Position, 10)
	if p.Nonce != 0 {
		text = strconv.AppendUint(append(text, '-'), uint64(p.Nonce), 36)
	}
	if p.listing != "" {
		text = append(append(text, '.'), p.listing...)
		text = strconv.AppendUint(append(text, '.'), p.page, 10)
	}
	if p.idle != 0 {
		text = strconv.AppendUint(append(text, '~'), p.idle, 36)
	}
	return text
}

func parsePlace(cursor string) (p place, err error) {
	if cursor == "" {
		return p, nil
	}
	head, idle, _ := strings.Cut(cursor, "~")
	parts := append(strings.SplitN(head, ".", 3), "", "")
	p.idle, _ = strconv.ParseUint(idle, 36, 63)
	position, nonceText, _ := strings.Cut(parts[0], "-")
	nonce, _ := strconv.ParseUint(nonceText, 36, 32)
	p.Nonce = uint32(nonce)
	p.Position, _ = strconv.ParseUint(position, 10, 63)
	p.page, _ = strconv.ParseUint(parts[2], 10, 64)
	if p.listing = parts[1]; p.String() != cursor || !slices.Contains([]string{"", inPlay, results, allGames, refunded}, p.listing) {
		return p, api.BadField("cursor", "is not one that WatchGames gave")
	}
	return p, nil
}
