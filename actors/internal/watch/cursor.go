package watch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
)

// place is how far a watch of all games has come. As text it is the cursor.
type place struct {
	position uint64 // in the journal's changes
	listing  string // the games that are still to be sent as they stand, if any
	page     uint64 // of their list
	// The wall clock less the uptime as the last listing began, in milliseconds. It grows while clocks stand still.
	idle uint64
}

const (
	inPlay   = "playing"
	allGames = "all"
	refunded = "refunded" // those in play whose client would charge them for time in which the server was away
)

func (p place) String() string {
	text := strconv.AppendUint(make([]byte, 0, 64), p.position, 10)
	if p.listing != "" {
		text = fmt.Append(text, ".", p.listing, ".", p.page)
	}
	if p.idle != 0 {
		text = strconv.AppendUint(append(text, '~'), p.idle, 36)
	}
	return string(text)
}

func parsePlace(cursor string) (p place, err error) {
	if cursor == "" {
		return p, nil
	}
	head, idle, _ := strings.Cut(cursor, "~")
	parts := append(strings.SplitN(head, ".", 3), "", "")
	p.idle, _ = strconv.ParseUint(idle, 36, 63)
	p.position, _ = strconv.ParseUint(parts[0], 10, 63)
	p.page, _ = strconv.ParseUint(parts[2], 10, 64)
	if p.listing = parts[1]; p.String() != cursor || !slices.Contains([]string{"", inPlay, allGames, refunded}, p.listing) {
		return p, api.BadField("cursor", "is not one that WatchGames gave")
	}
	return p, nil
}
