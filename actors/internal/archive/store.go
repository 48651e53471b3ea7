package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// task is the carrying out of one plan.
type task struct {
	plan
	score *score
	lock  bool

	// These are set once done is closed.
	done     chan struct{}
	response *boarddv1.ImportGamesResponse
	err      error
}

// start submits a creation before it returns, so that games are listed in the file's order.
func (a *Archive) start(ctx context.Context, t *task) error {
	size := int64(min(state.Size(len(t.score.moves), t.score.text), maxPlayingSize))
	if err := a.playing.Acquire(ctx, size); err != nil {
		return err
	}
	t.done, t.response = make(chan struct{}), &boarddv1.ImportGamesResponse{}
	finish := func(creation error) {
		t.err = a.finish(ctx, t, creation)
		if !isOvertaken(t.err) {
			t.score = nil // its report may have to wait, and its memory is no longer counted
		}
		a.playing.Release(size)
		close(t.done)
	}
	if t.action != create {
		go finish(nil)
		return nil
	}
	a.host.Submit(ctx, host.Job{
		Request: t.score.creation(t.id), Score: t.score.text, KnownOfPairing: t.known,
		Done: func(_ proto.Message, err error) { go finish(err) },
	})
	return nil
}

// isOvertaken reports whether a task has failed because somebody else changed, deleted or took over its game.
func isOvertaken(err error) bool {
	refused, ok := errors.AsType[*api.Error](err)
	return ok && (refused.Code == codes.Aborted || refused.Code == codes.NotFound || refused.Reason == api.GameMoved || refused.Reason == "REQUEST_ID_REUSED")
}

func (a *Archive) finish(ctx context.Context, t *task, creation error) (err error) {
	defer a.host.Visit(t.id)()
	response := t.response
	if t.warning != "" {
		response.Warnings = []string{t.warning}
	}
	if t.action == create && status.Code(creation) != codes.AlreadyExists {
		if creation != nil {
			return creation
		}
		response.Game, err = host.Call[*boarddv1.Game](ctx, a.host, t.score.firstPlay(t.id, t.lock))
		return err
	}

	response.Game, err = a.latest(ctx, t.id)
	if err != nil {
		return err
	}
	response.Existed = response.Game.Version > 1
	if !response.Existed {
		// Its import was interrupted, or is under way.
		var played *score
		played, err = a.playFirstScore(ctx, t)
		if err == nil && t.action == update && played.content != t.score.content {
			err = a.update(ctx, t)
		}
	} else if t.action == update {
		err = a.update(ctx, t)
	}
	if err != nil || !t.lock || response.Error != "" {
		return err
	}
	return a.lock(ctx, t)
}

// latest returns a game without waking it, which would be a write.
func (a *Archive) latest(ctx context.Context, id string) (*boarddv1.Game, error) {
	changes, err := host.Wait(ctx, func(done func([]*journalv1.Change, error)) { a.host.Journal.Latest([]string{id}, done) })
	if err == nil && len(changes) == 1 {
		return changes[0].Event.Game, nil
	}
	// The game's actors can say what is wrong with it.
	found, err := host.Call[*boarddv1.GetGameResponse](ctx, a.host, &boarddv1.GetGameRequest{GameId: id})
	return found.GetGame(), err
}

// playFirstScore plays the score that a game was created with, which may be another file's.
func (a *Archive) playFirstScore(ctx context.Context, t *task) (*score, error) {
	entries, err := host.Wait(ctx, func(done func([]*journalv1.Entry, error)) { a.host.Journal.Read(t.id, 1, 1, done) })
	var first *score
	if err == nil {
		first, err = storedScore(entries[0].Score)
	}
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), storage.ReadError(t.id, err))
	}
	t.response.Game, err = host.Call[*boarddv1.Game](ctx, a.host, first.firstPlay(t.id, t.lock))
	return first, err
}

// update lets the file's other games go on if this one is the admin's to change, or is at a limit.
func (a *Archive) update(ctx context.Context, t *task) error {
	game, err := host.Call[*boarddv1.Game](ctx, a.host, t.score.update(t.id))
	refused, _ := errors.AsType[*api.Error](err)
	switch response := t.response; {
	case err == nil:
		response.Game, response.Existed, response.Updated = game, false, true
	case refused != nil && refused.Reason == api.GameLocked:
		response.Warnings = append(response.Warnings, fmt.Sprintf("%s differs from the file, but is locked; only the admin can bring it up to date", t.id))
	case refused != nil && refused.Reason == "ADMIN_ONLY":
		response.Warnings = append(response.Warnings, fmt.Sprintf("%s differs from the file, but has ended; only the admin can bring it up to date", t.id))
	case refused != nil && refused.Reason == api.TooManyChanges:
		response.Game, response.Existed, response.Error = nil, false, refused.Message
	default:
		return err
	}
	return nil
}

func (a *Archive) lock(ctx context.Context, t *task) error {
	response := t.response
	if response.Existed && (response.Game.Fen != t.score.finalFEN() || response.Game.Result != t.score.result) {
		response.Warnings = append(response.Warnings, fmt.Sprintf("%s differs from the file, and is locked as it stands", t.id))
	}
	if response.Game.Locked {
		return nil
	}
	locked, err := host.Call[*boarddv1.LockGameResponse](ctx, a.host, &boarddv1.LockGameRequest{GameId: t.id})
	response.Game = locked.GetGame()
	return err
}
