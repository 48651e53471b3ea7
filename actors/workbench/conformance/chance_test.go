package conformance_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

const picksFresh = "The fresh replica is picked"

func picking(pick func(actor.Context) string) experiment {
	return func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("picker", on("pick", func(ctx actor.Context) { ctx.Send(pid, pick(ctx)) })), "pick")
		return heard
	}
}

func staleIfZero(number int) string {
	if number == 0 {
		return "stale"
	}
	return "fresh"
}

func replicas() map[string]bool { return map[string]bool{"fresh": true, "stale": true} }

func TestHiddenChanceNeverHolds(t *testing.T) {
	for _, c := range []struct {
		name string
		pick func(actor.Context) string
	}{
		{"a coin", func(actor.Context) string { return staleIfZero(rand.IntN(2)) }},
		{"one in ten", func(actor.Context) string { return staleIfZero(rand.IntN(10)) }},
		{"the order of a map", func(actor.Context) string { return slices.Collect(maps.Keys(replicas()))[0] }},
	} {
		t.Run(c.name, func(t *testing.T) {
			// One search could give the right verdict by luck.
			for range 10 {
				result, err := search(t, picking(c.pick).expecting(picksFresh, "fresh"), defaults)
				refused := err != nil && strings.Contains(err.Error(), "Choose")
				found := err == nil && result.Broken != nil && result.Broken.Name == picksFresh
				if result.Holds || (!refused && !found) {
					t.Fatalf("want a bad run or an error that mentions Choose, but the error is %v, and:\n%v", err, result)
				}
			}
		})
	}
}

func TestChanceThatChangesNothingHolds(t *testing.T) {
	sorted := picking(func(actor.Context) string { return slices.Sorted(maps.Keys(replicas()))[0] })
	wantHolds(t, sorted.expecting(picksFresh, "fresh"), defaults)
}

func TestChooseIsADecision(t *testing.T) {
	t.Run("a rare choice is found", func(t *testing.T) {
		rare := picking(func(ctx actor.Context) string { return staleIfZero(workbench.Choose(ctx, 10) - 7) })
		wantBadRun(t, rare.expecting(picksFresh, "fresh"), defaults, picksFresh)
	})
	t.Run("sound", func(t *testing.T) {
		never := picking(func(ctx actor.Context) string { return staleIfZero(workbench.Choose(ctx, 10) + 1) })
		wantHolds(t, never.expecting(picksFresh, "fresh"), defaults)
	})
	t.Run("twice in one Receive, and as no fault", func(t *testing.T) {
		twice := picking(func(ctx actor.Context) string { return fmt.Sprint(workbench.Choose(ctx, 2), workbench.Choose(ctx, 3)) })
		wantOutcomes(t, twice, noFaults, "0 0", "0 1", "0 2", "1 0", "1 1", "1 2")
	})
	t.Run("among one", func(t *testing.T) {
		wantOutcomes(t, picking(func(ctx actor.Context) string { return fmt.Sprint(workbench.Choose(ctx, 1)) }), defaults, "0")
	})
}
