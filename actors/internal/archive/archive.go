// Package archive imports and exports games as PGN, and leaves them asleep.
//
// An import reads its file in batches (file.go), decides for each game whether
// it is new, is there already or has grown (plan.go and match.go), and then has
// the host carry that out (store.go).
package archive

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/board/pgn"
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
	if err := access.MayReach(api.CallerOf(ctx), request); err != nil {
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
	reader := pgn.NewReader(&trickle{ctx.Err, request.Pgn})
	if err := reader.SetEncoding(request.Encoding); err != nil {
		return api.BadField("encoding", "%v", err)
	}
	file := &fileImport{
		Archive: a, request: request, stream: stream, reader: reader,
		planner: newPlanner(a.host.Journal, request.EarlierIds), copies: map[api.Digest]uint32{},
	}
	return file.run(ctx)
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
