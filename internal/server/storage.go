package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cockroachdb/pebble/v2/vfs"
	"google.golang.org/grpc"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/cluster"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/postgres"
	"github.com/boardd/boardd/internal/rescue"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// storage is where the games are: a folder of this server's own, or a database that it may share.
type storage interface {
	actors.Journal
	shim.Store
	fmt.Stringer
	checker
	IsNew() bool
	// Size gives the bytes that it takes on its disk.
	Size(ctx context.Context) (int64, error)
	// Leave is called as the server begins to refuse calls, so that no clock runs for that time.
	Leave(ctx context.Context)
	Close() error
}

type folder struct {
	*journal.Store
	path string
}

func (f folder) String() string        { return f.path }
func (f folder) Leave(context.Context) { f.StopClocks() }

// Dump is what the Backup call looks for in a store.
func (f folder) Dump(visit func(key, value []byte) error) error { return rescue.Dump(f.Store, visit) }

// Free gives the bytes on the folder's disk that the server may still use.
func (f folder) Free(context.Context) (int64, error) {
	usage, err := vfs.Default.GetDiskUsage(f.path)
	return int64(usage.AvailBytes), err
}

// Size passes over the files that a compaction removes meanwhile.
func (f folder) Size(context.Context) (bytes int64, _ error) {
	err := fs.WalkDir(os.DirFS(f.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil && name == "." {
			return err
		} else if err != nil {
			return nil //nolint:nilerr // such as lost+found, which is no part of the store
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes, err
}

type database struct {
	*postgres.DB
	*cluster.Node
}

func (s *Server) openStorage(ctx context.Context) error {
	if s.config.Postgres != "" {
		return s.openDatabase(ctx)
	}
	disk, err := journal.OpenPebble(vfs.Default, s.config.Data, s.log)
	if err != nil {
		return err
	}
	disk.OnSync = s.metrics.observeSync
	store, err := journal.New(disk, journal.Options{MaxGames: s.config.MaxGames})
	if err != nil {
		return fmt.Errorf("cannot use the data folder %s: %w", s.config.Data, err)
	}
	s.storage = folder{store, s.config.Data}
	return nil
}

func (s *Server) openDatabase(ctx context.Context) error {
	db, err := postgres.Open(ctx, s.config.Postgres, postgres.Options{MaxGames: s.config.MaxGames, Logger: s.log, OnSync: s.metrics.observeSync})
	if err != nil {
		return err
	}
	s.config.Cluster.Logger, s.config.Cluster.Tracer = s.log, s.tracer
	if s.node, err = cluster.New(db, s.config.Cluster); err != nil {
		return errors.Join(err, db.Close())
	}
	s.storage, s.config.Games.Sharing = database{db, s.node}, &actors.Sharing{Head: db.Head}
	if !s.node.Alone() {
		s.config.Games.Sharing.Poke = s.node.Poke
	}
	return nil
}

func (s *Server) register(server grpc.ServiceRegistrar) {
	shim.Register(server, s.Games, s.storage, s.play.Serve)
	boarddv1.RegisterClusterServiceServer(server, cluster.Service{Node: s.node})
}

// join gives a server on a database its lease.
func (s *Server) join(ctx context.Context) error {
	if s.node == nil {
		return nil
	}
	if !s.node.Alone() {
		s.register(s.node)
	}
	return s.node.Start(ctx, s.Games, s.GRPCAddress())
}
