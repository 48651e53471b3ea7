package server

import (
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	healthv1 "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
)

type moodyDisk struct {
	journal.Memory
	mood atomic.Value
}

func (d *moodyDisk) Room() error {
	if d.mood.Load() == "full" {
		return actors.ErrFull
	}
	return nil
}

func (d *moodyDisk) Update(change func(journal.Writer) error) error {
	for d.mood.Load() == "stalled" {
		time.Sleep(time.Second) // on the fake clock
	}
	if d.mood.Load() == "broken" {
		return errors.New("broken")
	}
	return d.Memory.Update(change)
}

func TestHealthFollowsTheJournal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &moodyDisk{}
		store, err := journal.New(disk, journal.Options{})
		if err != nil {
			t.Fatal(err)
		}
		h := watchHealth(store, nil, slog.New(slog.DiscardHandler))
		defer h.stop()
		for _, mood := range []string{"well", "full", "well", "broken", "well", "stalled", "well"} {
			disk.mood.Store(mood)
			time.Sleep(2 * probeTimeout)
			checked, _ := h.grpc.Check(t.Context(), &healthv1.HealthCheckRequest{})
			if serving := checked.GetStatus() == healthv1.HealthCheckResponse_SERVING; serving != (mood == "well") || h.ok() != serving {
				t.Errorf("with a disk that is %s: %v", mood, checked)
			}
		}
	})
}
