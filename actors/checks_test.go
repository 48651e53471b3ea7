package actors_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Each sabotage breaks a guarantee behind the coordinator's back.
func TestEachLiveCheckCanFail(t *testing.T) {
	for want, sabotage := range map[string]func(r *rig){
		"": func(r *rig) {
			r.disk.set(func() { r.disk.after = errors.New("broken") })
			r.play("Nf6")
		},
		"Whole or not at all: version 3 is not what the squares did on e5": func(r *rig) {
			remove := r.post().Intercept(func(parcel delivery.Parcel) delivery.Fate {
				m, ok := parcel.Message.(*actorv1.Replace)
				if ok { // the pawn never lands, but the coordinator is told that it has
					r.Smuggle("g", coordinator.Self, &actorv1.Changed{Stamp: m.Stamp, Square: uint32(parcel.To), After: m.Piece, History: m.History})
				}
				return delivery.Fate{Drop: ok}
			})
			r.play("e5")
			remove()
			r.whatAmI("e5") // which mends the square, and not the past
		},
		"Stored before answered: callers saw version 3 while the journal had only 2": func(r *rig) {
			r.disk.set(func() { r.disk.delay = time.Second })
			defer r.post().Observe(func(parcel delivery.Parcel) {
				if m, ok := parcel.Message.(*hosting.Append); ok {
					r.Smuggle("g", coordinator.Self, &coordinator.Appended{Exchange: m.Exchange})
				}
			})()
			r.play("e5")
			time.Sleep(time.Minute)
		},
		"Exactly once: one call made versions 4 and 5": func(r *rig) {
			r.play("e5")
			r.disk.set(func() { r.disk.after = errors.New("broken") })
			r.must(&boarddv1.UndoRequest{GameId: "g", RequestId: "forgotten"})
		},
		"The squares agree with the mirror: they differ on a4": func(r *rig) {
			r.post().Intercept(func(parcel delivery.Parcel) (fate delivery.Fate) {
				if m, ok := parcel.Message.(*actorv1.Replace); ok {
					fate.Instead = &actorv1.Replace{Stamp: m.Stamp, Seat: true, Piece: uint32(piece.Of(piece.White, piece.Queen))}
				}
				return fate
			})
			r.inject(&boarddv1.InjectFaultRequest{Actor: "a4", Fault: boarddv1.Fault_FAULT_CRASH})
		},
	} {
		bubble(t, func(r *rig) {
			r.start("", "e4")
			sabotage(r)
			synctest.Wait()
			var broken []string
			for _, check := range r.attach(10).first.State.Checks {
				if check.Result != boarddv1.CheckResult_CHECK_RESULT_HOLDS {
					broken = append(broken, check.Name+": "+check.Detail)
				}
			}
			if got := strings.Join(broken, "; "); got != want {
				r.Errorf("got %q, want %q", got, want)
			}
		}, func(c *actors.Config) {
			c.Journal = spy{Journal: c.Journal, onOpen: func(entry *journalv1.Entry) {
				entry.RequestId = strings.TrimPrefix(entry.RequestId, "forgotten")
			}}
		})
	}
}
