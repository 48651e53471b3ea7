package actors

import (
	"bytes"
	"encoding/base32"
	"errors"
	"strconv"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/board"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Creating, listing and deleting games concerns only the journal, so it works
// whatever state a game's actors are in.

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// newGameID derives the id from the request id, so that a repeat meets its own
// game in the journal and needs no index to find it.
func newGameID(request *boarddv1.CreateGameRequest, fingerprint []byte) string {
	if request.GameId != "" {
		return request.GameId
	}
	seed := digest(fingerprint)
	if request.RequestId != "" {
		seed = digestOf([]byte(request.RequestId))
	}
	return idEncoding.EncodeToString(seed[:])[:14]
}

func startingFEN(request *boarddv1.CreateGameRequest) (string, error) {
	switch {
	case request.Chess960Position != nil && request.Fen != "":
		return "", badField("chess960_position", "cannot be given together with a FEN")
	case request.Chess960Position != nil:
		position, err := board.Chess960Position(int(request.GetChess960Position()))
		if err != nil {
			return "", badField("chess960_position", "%v", err)
		}
		return position.FEN(), nil
	case request.Fen != "":
		return request.Fen, nil
	case request.Lab:
		return labFEN(board.Quad{}), nil
	default:
		return board.StartPosition().FEN(), nil
	}
}

func (gs *Games) create(c *call, request *boarddv1.CreateGameRequest) error {
	id := newGameID(request, c.fingerprint)
	if err := CheckGameID(id); err != nil {
		return err
	}
	if err := checkSetup(c, request); err != nil {
		return err
	}
	fen, err := startingFEN(request)
	if err != nil {
		return err
	}
	start := &boarddv1.Game{
		Id: id, Fen: fen, Lab: request.Lab, PlayOn: request.PlayOn,
		Seated: request.Seated, White: playerName(request.White, request.Tags, "White"), Black: playerName(request.Black, request.Tags, "Black"),
		Clocks:   &boarddv1.Clocks{Control: copyControl(request.TimeControl)},
		Chess960: request.Chess960 || request.Chess960Position != nil, CreateTime: timestamppb.New(gs.config.Clock.Now()),
	}
	l, err := begin(start)
	if err != nil {
		return refusal(codes.InvalidArgument, "INVALID_FEN", "%v", err)
	}
	first := &journalv1.Entry{
		Event:     &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_CREATED, Game: l.view(start), Time: start.CreateTime},
		RequestId: request.RequestId, Fingerprint: c.fingerprint, Tags: copyTags(request.Tags), Score: c.score,
	}
	first.Event.Game.Clocks = l.viewClocks(gs.now())
	gs.config.Journal.Create(first, func(stored *journalv1.Entry, err error) {
		if g := gs.find(id); g != nil {
			g.reload()
		}
		switch exists := errors.Is(err, ErrExists); {
		case err != nil && !exists:
			c.end(nil, journalError(id, err))
		case exists && (request.RequestId == "" || stored.RequestId != request.RequestId):
			c.end(nil, refusal(codes.AlreadyExists, "GAME_EXISTS", "there is already a game %q", id))
		case !bytes.Equal(stored.Fingerprint, c.fingerprint):
			c.end(nil, requestReused(request.RequestId))
		default:
			c.end(&boarddv1.CreateGameResponse{Game: stored.Event.Game}, nil)
		}
	})
	return nil
}

func (gs *Games) list(c *call, request *boarddv1.ListGamesRequest) error {
	if len(request.Tags) > maxTags || len(request.Status) > maxTags {
		return badField("tags", "and statuses are at most %d each", maxTags)
	}
	cursor, err := strconv.ParseUint(request.PageToken, 10, 64)
	if err != nil && request.PageToken != "" {
		return badField("page_token", "is not one that ListGames gave")
	}
	gs.config.Journal.List(cursor, pageSize(request.PageSize, 100), listFilter(c.caller, request), func(games []*boarddv1.Game, next uint64, err error) {
		if err != nil {
			c.end(nil, readError("", err))
			return
		}
		response := &boarddv1.ListGamesResponse{Games: games}
		if next != 0 {
			response.NextPageToken = strconv.FormatUint(next, 10)
		}
		c.end(response, nil)
	})
	return nil
}

func (gs *Games) delete(c *call, request *boarddv1.DeleteGameRequest) error {
	id := request.GameId
	if err := CheckGameID(id); err != nil {
		return err
	}
	deletion := Deletion{GameID: id, Version: request.ExpectedVersion, RequestID: request.RequestId, Fingerprint: c.fingerprint}
	gs.config.Journal.Delete(deletion, func(gone bool, err error) {
		switch {
		case errors.Is(err, ErrFenced):
			c.end(nil, refusal(codes.Aborted, "VERSION_MISMATCH", "the game is not at version %d", request.GetExpectedVersion()))
		case errors.Is(err, ErrExists):
			c.end(nil, requestReused(request.RequestId))
		case err != nil:
			failure := journalError(id, err)
			if g := gs.find(id); g != nil && failure.Code == codes.Unavailable {
				gs.remove(g, nil, failure) // it may be gone, so its actors must not answer from memory
			}
			c.end(nil, failure)
		default:
			if gone {
				gs.forget(id)
			}
			c.end(&boarddv1.DeleteGameResponse{}, nil)
		}
	})
	return nil
}

// forget ends the watches and the actors of a deleted game.
func (gs *Games) forget(id string) {
	deleted := refusal(codes.NotFound, "GAME_NOT_FOUND", "the game %q was deleted", id)
	gs.feeds.end(id, deleted)
	gs.arbiter.settle(id)
	if g := gs.find(id); g != nil {
		gs.remove(g, nil, deleted)
	}
}
