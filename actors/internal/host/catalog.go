package host

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Creating, listing and deleting games concerns only the journal, so it works
// whatever state a game's actors are in.

// newGameID derives the id from the request id, so that a repeat meets its own
// game in the journal and needs no index to find it.
func newGameID(request *boarddv1.CreateGameRequest, fingerprint []byte) string {
	if request.GameId != "" {
		return request.GameId
	}
	seed := api.Digest(fingerprint)
	if request.RequestId != "" {
		seed = api.DigestOf([]byte(request.RequestId))
	}
	return seed.String()[:14]
}

func (h *Host) create(c *call, request *boarddv1.CreateGameRequest) error {
	id := newGameID(request, c.Fingerprint)
	if err := api.CheckGameID(id); err != nil {
		return err
	}
	if c.job.Score == "" { // an import's tags are as its file has them
		if err := api.CheckSetup(request); err != nil {
			return err
		}
		if err := tags.Check(request.White, request.Black, request.Tags); err != nil {
			return err
		}
	}
	first, err := state.FirstEntry(id, request, c.Graces, h.Now())
	if err != nil {
		return err
	}
	first.Fingerprint, first.Score, first.KnownOfPairing = c.Fingerprint, c.job.Score, c.job.KnownOfPairing
	h.Journal.Create(first, func(stored *journalv1.Entry, err error) {
		if g := h.Find(id); g != nil {
			g.reload()
		}
		h.timekeeper.expect(time.Duration(first.FlagNanos))
		h.OnCatalog()
		switch exists := errors.Is(err, storage.ErrExists); {
		case errors.Is(err, storage.ErrFenced):
			h.end(c, nil, api.VersionMismatch("another import has just added a game with these tags"))
		case err != nil && !exists:
			h.end(c, nil, storage.WriteError(id, err))
		case exists && (request.RequestId == "" || stored.RequestId != request.RequestId):
			h.end(c, nil, api.Refuse(codes.AlreadyExists, "GAME_EXISTS", "there is already a game %q", id))
		case !bytes.Equal(stored.Fingerprint, c.Fingerprint):
			h.end(c, nil, api.RequestReused(request.RequestId))
		default:
			h.end(c, &boarddv1.CreateGameResponse{Game: withLabels(stored.Event.Game, first)}, nil)
		}
	})
	return nil
}

// withLabels gives a repeated creation its first answer even if the game has
// been deleted. The tombstone has no names or tags, so they come from the repeat.
func withLabels(stored *boarddv1.Game, repeat *journalv1.Entry) *boarddv1.Game {
	game := proto.CloneOf(stored)
	game.White, game.Black = repeat.Event.Game.White, repeat.Event.Game.Black
	tags.SetEventAndDate(game, repeat.Tags)
	return game
}

func (h *Host) list(c *call, request *boarddv1.ListGamesRequest) error {
	query, err := search.NewQuery(c.Caller, request)
	if err != nil {
		return err
	}
	cursor, err := strconv.ParseUint(request.PageToken, 10, 64)
	if err != nil && request.PageToken != "" {
		return api.BadField("page_token", "is not one that ListGames gave")
	}
	h.Journal.List(cursor, api.PageSize(request.PageSize, 100), query, func(games []*boarddv1.Game, next uint64, err error) {
		if err != nil {
			h.end(c, nil, storage.ReadError("", err))
			return
		}
		response := &boarddv1.ListGamesResponse{Games: games}
		if next != 0 {
			response.NextPageToken = strconv.FormatUint(next, 10)
		}
		h.end(c, response, nil)
	})
	return nil
}

func (h *Host) delete(c *call, request *boarddv1.DeleteGameRequest) error {
	id := request.GameId
	if err := api.CheckGameID(id); err != nil {
		return err
	}
	deletion := storage.Deletion{GameID: id, Version: request.ExpectedVersion, RequestID: request.RequestId, Fingerprint: c.Fingerprint}
	h.Journal.Delete(deletion, func(gone bool, err error) {
		h.OnCatalog()
		switch {
		case errors.Is(err, storage.ErrFenced):
			h.end(c, nil, api.VersionMismatch("the game is not at version %d", request.GetExpectedVersion()))
		case errors.Is(err, storage.ErrExists):
			h.end(c, nil, api.RequestReused(request.RequestId))
		case err != nil:
			failure := storage.WriteError(id, err)
			if g := h.Find(id); g != nil && api.IsUnavailable(failure) {
				h.remove(g, nil, failure) // it may be gone, so its actors must not answer from memory
			}
			h.end(c, nil, failure)
		default:
			if gone {
				h.forget(id)
			}
			h.end(c, &boarddv1.DeleteGameResponse{}, nil)
		}
	})
	return nil
}

// forget ends the watches and the actors of a deleted game.
func (h *Host) forget(id string) {
	deleted := api.Refuse(codes.NotFound, "GAME_NOT_FOUND", "the game %q was deleted", id)
	h.OnGone(id, deleted)
	if g := h.Find(id); g != nil {
		h.remove(g, nil, deleted)
	}
}
