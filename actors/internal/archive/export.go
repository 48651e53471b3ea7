package archive

import (
	"cmp"
	"context"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A longer game is exported by its actors, since the host accounts for their memory.
const maxExportPlies = 1000

// Export answers an export from the journal, and wakes no actor, unless the game
// is very long or has a clock to see to. It is then put back to sleep.
func (a *Archive) Export(ctx context.Context, request *boarddv1.ExportGameRequest) (*boarddv1.ExportGameResponse, error) {
	if a.host.Find(request.GameId) == nil {
		if response, err := a.exportStored(ctx, request); response != nil || err != nil {
			return response, err
		}
	}
	defer a.host.Visit(request.GameId)()
	return host.Call[*boarddv1.ExportGameResponse](ctx, a.host, request)
}

// exportStored returns nothing at all for a game that the host must answer for.
func (a *Archive) exportStored(ctx context.Context, request *boarddv1.ExportGameRequest) (*boarddv1.ExportGameResponse, error) {
	caller, id := api.CallerOf(ctx), request.GameId
	if err := cmp.Or(ctx.Err(), access.MayReach(caller, request), api.CheckGameID(id)); err != nil {
		return nil, err
	}
	select {
	case <-a.host.Closing():
		return nil, api.ShuttingDown()
	default:
	}
	entries, err := host.Wait(ctx, func(done func([]*journalv1.Entry, error)) { a.host.Journal.Read(id, 1, maxExportPlies, done) })
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), storage.ReadError(id, err))
	}
	if len(entries) == 0 || len(entries) == maxExportPlies {
		return nil, nil
	}
	last := entries[len(entries)-1]
	game := last.GetEvent().GetGame()
	if game == nil || last.FlagNanos != 0 && last.FlagNanos <= int64(a.host.Journal.Uptime()) {
		return nil, nil
	}
	if err := access.MayCall(caller, game, api.KindOf(request)); err != nil {
		return nil, err
	}
	if score, current := imports.StoredScore(entries[0], last); current {
		return &boarddv1.ExportGameResponse{Pgn: score}, nil
	}
	if len(entries) > 1 && len(entries[1].Moves) > maxExportPlies {
		return nil, nil
	}
	var stored *state.Game
	for replay := state.NewReplay(entries); replay != nil; {
		if stored, replay, err = replay.Advance(); err != nil {
			return nil, storage.ReadError(id, err)
		}
	}
	return stored.Export()
}
