package shim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const backupChunkBytes = 512 << 10

type adminService struct {
	boarddv1.UnsafeAdminServiceServer
	games     *actors.Games
	store     Store
	backingUp sync.Mutex
}

func (s *adminService) AbortGame(ctx context.Context, r *boarddv1.AbortGameRequest) (*boarddv1.AbortGameResponse, error) {
	return actors.Call[*boarddv1.AbortGameResponse](ctx, s.games, r)
}

func (s *adminService) AdjudicateGame(ctx context.Context, r *boarddv1.AdjudicateGameRequest) (*boarddv1.AdjudicateGameResponse, error) {
	return actors.Call[*boarddv1.AdjudicateGameResponse](ctx, s.games, r)
}

func (s *adminService) CorrectResult(ctx context.Context, r *boarddv1.CorrectResultRequest) (*boarddv1.CorrectResultResponse, error) {
	return actors.Call[*boarddv1.CorrectResultResponse](ctx, s.games, r)
}

func (s *adminService) AdjustClock(ctx context.Context, r *boarddv1.AdjustClockRequest) (*boarddv1.AdjustClockResponse, error) {
	return actors.Call[*boarddv1.AdjustClockResponse](ctx, s.games, r)
}

func (s *adminService) StopClocks(ctx context.Context, r *boarddv1.StopClocksRequest) (*boarddv1.StopClocksResponse, error) {
	return actors.Call[*boarddv1.StopClocksResponse](ctx, s.games, r)
}

func (s *adminService) RestartClocks(ctx context.Context, r *boarddv1.RestartClocksRequest) (*boarddv1.RestartClocksResponse, error) {
	return actors.Call[*boarddv1.RestartClocksResponse](ctx, s.games, r)
}

func (s *adminService) EditGame(ctx context.Context, r *boarddv1.EditGameRequest) (*boarddv1.EditGameResponse, error) {
	return actors.Call[*boarddv1.EditGameResponse](ctx, s.games, r)
}

func (s *adminService) LockGame(ctx context.Context, r *boarddv1.LockGameRequest) (*boarddv1.LockGameResponse, error) {
	return actors.Call[*boarddv1.LockGameResponse](ctx, s.games, r)
}

func (s *adminService) UnlockGame(ctx context.Context, r *boarddv1.UnlockGameRequest) (*boarddv1.UnlockGameResponse, error) {
	return actors.Call[*boarddv1.UnlockGameResponse](ctx, s.games, r)
}

func (s *adminService) ReissueSeat(ctx context.Context, r *boarddv1.ReissueSeatRequest) (*boarddv1.ReissueSeatResponse, error) {
	response, err := actors.Call[*boarddv1.ReissueSeatResponse](ctx, s.games, r)
	if err == nil {
		response.Token = seats{s.store.Secret()}.token(response.Game, r.Color)
	}
	return response, err
}

func (s *adminService) Backup(_ *boarddv1.BackupRequest, out boarddv1.AdminService_BackupServer) error {
	embedded, ok := s.store.(interface {
		Dump(visit func(key, value []byte) error) error
	})
	if !ok {
		return &actors.Error{Code: codes.FailedPrecondition, Reason: "NOT_EMBEDDED", Message: "this server keeps its games in PostgreSQL: back that up, with pg_dump for instance"}
	}
	// Each backup keeps old data from being compacted away.
	if !s.backingUp.TryLock() {
		return &actors.Error{Code: codes.ResourceExhausted, Reason: "BACKUP_RUNNING", Message: "another backup is running"}
	}
	defer s.backingUp.Unlock()
	chunk, size := &boarddv1.BackupResponse{}, 0
	err := embedded.Dump(func(key, value []byte) error {
		chunk.Records = append(chunk.Records, &boarddv1.BackupResponse_Record{Key: slices.Clone(key), Value: slices.Clone(value)})
		if size += len(key) + len(value); size < backupChunkBytes {
			return nil
		}
		if err := out.Context().Err(); err != nil { // Send does not notice that the token has been revoked
			return err
		}
		full := chunk
		chunk, size = &boarddv1.BackupResponse{}, 0
		return out.Send(full)
	})
	if errors.Is(err, actors.ErrDamaged) {
		// What was sent is a sound copy of all else, which the client may keep.
		return cmp.Or[error](out.Send(chunk), &actors.Error{Code: codes.DataLoss, Reason: "JOURNAL_DAMAGED", Message: "the server's store has " + err.Error()})
	}
	if err != nil {
		return &actors.Error{Code: codes.Unavailable, Reason: "JOURNAL_UNAVAILABLE", Message: "the backup failed: " + err.Error()}
	}
	return out.Send(chunk)
}
