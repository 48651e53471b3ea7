// Package archive imports and exports games as PGN, and leaves them asleep.
package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/board/pgn"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxImportTime  = 10 * time.Minute // of one call, as a small compressed file can be a huge one
	maxImports     = 4                // at once
	maxImportGames = 100_000          // in one call
	maxImportPlies = 100_000          // in one game
	importWindow   = 64               // games under way together, which share their syncs
	maxPlayingSize = 16 << 20         // bytes that the games under way in all imports take; a larger one goes alone
)

type imported struct {
	response *boarddv1.ImportGamesResponse
	err      error
}

// Archive is the imports and exports of one host.
type Archive struct {
	host      *host.Host
	importing atomic.Int32
	playing   *semaphore.Weighted
	unpacking *semaphore.Weighted // zstd files go one at a time, as a window can take 128 MiB
}

// New returns the archive of a host.
func New(h *host.Host) *Archive {
	return &Archive{host: h, playing: semaphore.NewWeighted(maxPlayingSize), unpacking: semaphore.NewWeighted(1)}
}

// Import plays each game of a PGN file through the squares, and reports on each in order.
func (a *Archive) Import(ctx context.Context, request *boarddv1.ImportGamesRequest, stream api.Stream[*boarddv1.ImportGamesResponse]) error {
	if err := api.CallerOf(ctx).MayReach(request); err != nil {
		return err
	}
	leave := sync.OnceFunc(func() { a.importing.Add(-1) })
	defer leave()
	if a.importing.Add(1) > maxImports {
		return api.Exhausted("TOO_MANY_IMPORTS", "%d imports are running already", maxImports)
	}
	ctx, cancel := context.WithTimeout(ctx, maxImportTime)
	defer cancel()
	context.AfterFunc(ctx, leave) // even if a Send never returns
	if isZstd := new(zstd.Header).Decode(request.Pgn) == nil; isZstd {
		if err := a.unpacking.Acquire(ctx, 1); err != nil {
			return err
		}
		context.AfterFunc(ctx, func() { a.unpacking.Release(1) })
	}
	reader, copies := pgn.NewReader(&trickle{ctx.Err, request.Pgn}), map[api.Digest]uint32{}
	if err := reader.SetEncoding(request.Encoding); err != nil {
		return api.BadField("encoding", "%v", err)
	}
	warned := false
	var underWay []<-chan imported
	report := func(keep int) error {
		for ; len(underWay) > keep; underWay = underWay[1:] {
			result := <-underWay[0]
			if result.err != nil {
				return result.err
			}
			if !warned && reader.AssumedWindows1252() {
				warned = true
				result.response.Warnings = append(result.response.Warnings,
					"the file is not UTF-8, and is read as Windows-1252; if names come out wrong, name its encoding")
			}
			if err := stream.Send(result.response); err != nil {
				return err
			}
		}
		return nil
	}
	for count := 0; ; count++ {
		game, err := reader.Next()
		result := make(chan imported, 1)
		switch bad := new(pgn.Error); {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, io.EOF) && count > 0:
			return report(0)
		case errors.Is(err, io.EOF):
			return api.BadField("pgn", "holds no game")
		case count == maxImportGames:
			return cmp.Or[error](report(0), api.Exhausted("TOO_MANY_IMPORTS", "one call imports at most %d games", maxImportGames))
		case errors.As(err, &bad):
			result <- imported{response: &boarddv1.ImportGamesResponse{Number: uint32(bad.Number), Line: uint32(bad.Line), Error: bad.Err.Error()}}
		case err != nil:
			return cmp.Or[error](report(0), api.BadField("pgn", "%v", err))
		case len(game.Moves) > maxImportPlies:
			result <- imported{response: &boarddv1.ImportGamesResponse{
				Number: uint32(game.Number), Line: uint32(game.Line), Error: fmt.Sprintf("the game has more than the limit of %d plies", maxImportPlies),
			}}
		default:
			var earlier uint32
			if count < len(request.EarlierCopies) {
				earlier = request.EarlierCopies[count]
			}
			a.importGame(ctx, game, request.Lock, copies, earlier, result)
		}
		underWay = append(underWay, result)
		if err := report(importWindow); err != nil {
			return err
		}
	}
}

// trickle gives a file in small pieces, so that unpacking it stops soon after its caller has left.
type trickle struct {
	stopped func() error
	rest    []byte
}

func (t *trickle) Read(into []byte) (int, error) {
	n := copy(into[:min(len(into), 512)], t.rest)
	if t.rest = t.rest[n:]; len(t.rest) == 0 {
		return n, io.EOF
	}
	return n, t.stopped()
}

// importGame submits the creation before it returns, so that games are listed in the file's order.
func (a *Archive) importGame(ctx context.Context, game *pgn.Game, lock bool, copies map[api.Digest]uint32, earlier uint32, result chan<- imported) {
	response := &boarddv1.ImportGamesResponse{Number: uint32(game.Number), Line: uint32(game.Line)}
	if game.Warning != "" {
		response.Warnings = []string{game.Warning}
	}
	var score strings.Builder
	if err := pgn.Write(&score, game); err != nil {
		response.Error = err.Error()
		result <- imported{response: response}
		return
	}
	size := int64(min(state.Size(len(game.Moves), score.String()), maxPlayingSize))
	if err := a.playing.Acquire(ctx, size); err != nil {
		result <- imported{err: err}
		return
	}
	// Two games of one file are two games, even if they are alike to the letter.
	content := api.DigestOf([]byte(score.String()))
	hash := api.DigestOf(fmt.Append(content[:], earlier+copies[content]))
	copies[content]++

	creation := &boarddv1.CreateGameRequest{
		GameId: api.ImportPrefix + hash.String()[:18], Fen: game.Start.FEN(), Chess960: game.Start.IsChess960(), PlayOn: true,
	}
	for _, tag := range game.Tags {
		creation.Tags = append(creation.Tags, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
	}
	play := &actorv1.PlayScore{GameId: creation.GameId, RequestId: "import", ExpectedVersion: proto.Uint64(1), Result: game.Result, Lock: lock}
	position := game.Start
	for _, p := range game.Moves {
		play.Moves = append(play.Moves, position.UCI(p.Move))
		position.Make(p.Move)
	}
	a.host.Submit(ctx, host.Job{Request: creation, Score: score.String(), Done: func(_ proto.Message, err error) {
		go func() {
			err := a.finishImport(ctx, play, err, response)
			if stored := response.Game; lock && err == nil && response.Existed && (stored.Fen != position.FEN() || stored.Result != game.Outcome().Result) {
				response.Warnings = append(response.Warnings, fmt.Sprintf("%s differs from the file, and is locked as it stands", stored.Id))
			}
			a.playing.Release(size)
			result <- imported{response, err}
		}()
	}})
}

func (a *Archive) finishImport(ctx context.Context, play *actorv1.PlayScore, creation error, response *boarddv1.ImportGamesResponse) (err error) {
	defer a.host.Visit(play.GameId)()
	if status.Code(creation) == codes.AlreadyExists {
		var found *boarddv1.GetGameResponse
		if found, creation = host.Call[*boarddv1.GetGameResponse](ctx, a.host, &boarddv1.GetGameRequest{GameId: play.GameId}); found.GetGame().GetVersion() > 1 {
			if response.Game, response.Existed = found.Game, true; play.Lock && !found.Game.Locked {
				locked, err := host.Call[*boarddv1.LockGameResponse](ctx, a.host, &boarddv1.LockGameRequest{GameId: play.GameId})
				response.Game = locked.GetGame()
				return err
			}
			return nil
		}
	}
	if creation != nil {
		return creation
	}
	response.Game, err = host.Call[*boarddv1.Game](ctx, a.host, play)
	return err
}
