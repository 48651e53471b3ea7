package actors

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/feed"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/board/pgn"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// The server cannot import the packages under actors/internal, so it uses their types by these names.
type (
	// Caller is who a call comes from.
	Caller = api.Caller
	// Seat is one side of one game.
	Seat = api.Seat
	// Share names the calls that count against one limit while they wait for a game.
	Share = api.Share
	// Error is a refusal, with a sentence for people and a reason for programs.
	Error = api.Error
	// Stream takes the responses of a streaming call.
	Stream[R any] = api.Stream[R]
	// FeedResponse is a response of [Games.WatchGames], whose encoding many readers share.
	FeedResponse = feed.Response

	// Journal keeps each game's changes. [storage.Journal] has its contract.
	Journal = storage.Journal
	// Filter chooses games from a journal's list.
	Filter = storage.Filter
	// Deletion asks a journal to remove a game.
	Deletion = storage.Deletion
	// Pairing is what the imports of one game have in common while its file grows.
	Pairing = search.Pairing
	// Bookmark is a place in a journal's changes.
	Bookmark = storage.Bookmark
	// Grace is the uptime after an outage in which a player may still be waiting to reconnect.
	Grace = api.Grace

	// Sharing is what a [Games] needs if other processes use its journal too.
	Sharing = host.Sharing
	// Watermark is where a game stood, as nodes tell each other. [api.Watermark] says what it is for.
	Watermark = api.Watermark
	// Stats are the figures of all games together.
	Stats = host.Stats
)

// The errors after which a [Journal] has certainly changed nothing.
var (
	ErrNotFound = storage.ErrNotFound
	ErrExists   = storage.ErrExists
	ErrFenced   = storage.ErrFenced
	ErrFull     = storage.ErrFull
	ErrDamaged  = storage.ErrDamaged
)

// GameMoved is the reason of an [Error] whose call should be sent again, to the game's new owner.
const GameMoved = api.GameMoved

// ReasonOf returns the reason of an [Error], also once it has crossed the wire. Any other error has "".
func ReasonOf(err error) string { return api.ReasonOf(err) }

// WithCaller marks a context with who is calling.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return api.WithCaller(ctx, caller)
}

// CallerOf returns who a context says is calling.
func CallerOf(ctx context.Context) Caller { return api.CallerOf(ctx) }

// ShareOf returns the share of a game's queue that a caller's request takes.
func ShareOf(caller Caller, gameID string, request proto.Message) Share {
	return api.ShareOf(caller, gameID, request)
}

// CheckGameID returns the refusal for an id that no game can have, or nil.
func CheckGameID(id string) error { return api.CheckGameID(id) }

// PairingOf returns the pairing of a file's game, if its tags are known.
func PairingOf(game *pgn.Game) (_ Pairing, known bool) { return search.PairingOf(game) }

// StoredPairing returns the pairing of the game that an entry creates, if that is an import whose tags are known.
func StoredPairing(first *journalv1.Entry) (_ Pairing, known bool) {
	return search.StoredPairing(first)
}
