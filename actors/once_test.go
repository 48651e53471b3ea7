package actors_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestEveryChangeTakesEffectOnce(t *testing.T) {
	at := proto.Uint64
	requests := []proto.Message{
		&boarddv1.CreateGameRequest{RequestId: "a"},
		&boarddv1.CreateGameRequest{GameId: "g", RequestId: "a", Fen: "6k1/8/8/8/8/8/8/R5K1 w - - 99 90"},
		&boarddv1.MakeMoveRequest{GameId: "g", RequestId: "b", ExpectedVersion: at(1), Move: "Rb1"},
		&boarddv1.MoveToRequest{GameId: "g", RequestId: "c", ExpectedVersion: at(2), FromSquare: "g8", ToSquare: "h8"},
		&boarddv1.ResignRequest{GameId: "g", RequestId: "d", ExpectedVersion: at(3)},
		&boarddv1.UndoRequest{GameId: "g", RequestId: "e", ExpectedVersion: at(4)},
		&boarddv1.RedoRequest{GameId: "g", RequestId: "f", ExpectedVersion: at(5)},
		&boarddv1.UndoRequest{GameId: "g", RequestId: "f2", ExpectedVersion: at(6)},
		&boarddv1.ClaimDrawRequest{GameId: "g", RequestId: "g", ExpectedVersion: at(7)},
		&boarddv1.CreateGameRequest{GameId: "lab", RequestId: "h", Lab: true},
		&boarddv1.ReplaceRequest{GameId: "lab", RequestId: "i", ExpectedVersion: at(1), Square: "a1"},
		&boarddv1.CreateGameRequest{GameId: "gone", RequestId: "j"},
		&boarddv1.DeleteGameRequest{GameId: "gone", RequestId: "k", ExpectedVersion: at(1)},
	}
	// altered gives a request another version, or where it has none another FEN.
	altered := func(request proto.Message, version uint64) (proto.Message, bool) {
		other := proto.Clone(request).ProtoReflect()
		if field := other.Descriptor().Fields().ByName("expected_version"); field != nil {
			other.Set(field, protoreflect.ValueOf(version))
			return other.Interface(), true
		}
		other.Interface().(*boarddv1.CreateGameRequest).Fen = corners
		return other.Interface(), false
	}
	bubble(t, func(r *rig) {
		var answers []proto.Message
		for _, request := range requests {
			for _, version := range []uint64{0, 99} {
				if stale, versioned := altered(request, version); versioned {
					r.refuses(stale, codes.Aborted, "VERSION_MISMATCH")
				}
			}
			answers = append(answers, r.must(request))
		}
		games := r.must(&boarddv1.ListGamesRequest{})
		for range 2 {
			for i, request := range requests {
				if again := r.must(request); !proto.Equal(again, answers[i]) {
					r.Errorf("%v first gave %v, then %v", request, answers[i], again)
				}
				other, _ := altered(request, 99)
				r.refuses(other, codes.InvalidArgument, "REQUEST_ID_REUSED")
			}
			r.refuses(&boarddv1.UndoRequest{GameId: "g", RequestId: "b"}, codes.InvalidArgument, "REQUEST_ID_REUSED")
			r.restart()
		}
		if now := r.must(&boarddv1.ListGamesRequest{}); !proto.Equal(now, games) {
			r.Errorf("the repeats changed the games to %v", now)
		}
	})
}

func TestACallWithoutAnIDIsNotDoubledWhenTheCoordinatorDies(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "e4 e5")
		r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "appended"})
		r.must(&boarddv1.UndoRequest{GameId: "g"})
		if game := r.game(); game.Ply != 1 || r.Stats().Restarts != 1 {
			r.Errorf("got %v after %d restarts", game, r.Stats().Restarts)
		}
	})
}

func TestDiskTrouble(t *testing.T) {
	broken := errors.New("input/output error")
	request := &boarddv1.MakeMoveRequest{GameId: "g", Move: "e4", RequestId: "it"}
	for name, trouble := range map[string]func(r *rig){
		"a slow disk is no hang": func(r *rig) {
			r.disk.set(func() { r.disk.delay = time.Minute })
			ctx, cancel := context.WithTimeout(r.Context(), time.Second)
			defer cancel()
			began := time.Now()
			if _, err := actors.Call[proto.Message](ctx, r.Games, request); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != time.Second {
				r.Errorf("got %v after %v", err, time.Since(began))
			}
		},
		"a full disk refuses, and still reads": func(r *rig) {
			r.disk.set(func() { r.disk.full = actors.ErrFull })
			r.refuses(request, codes.ResourceExhausted, "JOURNAL_FULL")
			r.holds(map[string]string{"e2": "WHITE PAWN", "e4": "blank"})
			r.disk.set(func() { r.disk.full = nil })
		},
		"a broken disk refuses": func(r *rig) {
			r.disk.set(func() { r.disk.before = broken })
			r.refuses(request, codes.Unavailable, "JOURNAL_UNAVAILABLE")
			r.disk.set(func() { r.disk.before = nil })
			r.holds(map[string]string{"e2": "WHITE PAWN", "e4": "blank"})
		},
		"a write that fails but is stored is found by reading back": func(r *rig) {
			r.disk.set(func() { r.disk.after = broken })
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.start("", "")
				watch := r.watch(nil, 10)
				trouble(r)
				game := r.change(request)
				r.holds(map[string]string{"e2": "blank", "e4": "WHITE PAWN e2-e4"})
				if stats := r.Stats(); game.Version != 2 || seen(watch) != "PRESENT 1, MOVED 2" || stats.Restarts+stats.Timeouts != 0 {
					r.Errorf("got %v, with %+v", game, stats)
				}
			})
		})
	}
}

func TestADamagedGameIsReportedAndCanBeDeleted(t *testing.T) {
	for name, damage := range map[string]func(w journal.Writer, key, value []byte) error{
		"lost":    func(w journal.Writer, key, _ []byte) error { return w.Delete(key) },
		"garbled": func(w journal.Writer, key, _ []byte) error { return w.Set(key, []byte{0xff}) },
		"illegal": func(w journal.Writer, key, value []byte) error {
			return w.Set(key, []byte(strings.NewReplacer("e4", "h5", "e6", "h5").Replace(string(value))))
		},
	} {
		for _, version := range []byte{2, 3} {
			t.Run(fmt.Sprint(name, version), func(t *testing.T) {
				bubble(t, func(r *rig) {
					r.start("", "e4 e6")
					r.must(&boarddv1.CreateGameRequest{GameId: "other"})
					r.restart()
					key := append([]byte("eg\x00\x00\x00\x00\x00\x00\x00\x00"), version)
					err := r.disk.Update(func(w journal.Writer) error {
						return w.Get(key, func(value []byte) error { return damage(w, key, value) })
					})
					if err != nil {
						r.Fatal(err)
					}
					r.refuses(move("a3"), codes.DataLoss, "JOURNAL_DAMAGED")
					if games := r.must(&boarddv1.ListGamesRequest{}).(*boarddv1.ListGamesResponse).Games; len(games) != 2 {
						r.Errorf("listed %v", games)
					}
					r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
					r.start("", "d4")
				})
			})
		}
	}
}
