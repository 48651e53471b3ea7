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
