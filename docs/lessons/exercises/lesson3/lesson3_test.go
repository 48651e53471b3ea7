//go:build exercise

package lesson3

import (
	"fmt"
	"slices"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// The rook looks at the knight, and twice at the pawn, while the knight looks at the rook.
func threeScouts(b *workbench.Bench) {
	var reports []string
	for _, name := range []string{"rook", "knight", "pawn"} {
		b.Spawn(name, func() actor.Actor {
			return &scout{name: name, report: func(label, seen string) { reports = append(reports, label+" is "+seen) }}
		})
	}
	b.Send(b.PID("rook"), look{at: b.PID("knight"), label: "right"})
	b.Send(b.PID("rook"), look{at: b.PID("pawn"), label: "ahead"})
	b.Send(b.PID("rook"), look{at: b.PID("pawn"), label: "ahead again"})
	b.Send(b.PID("knight"), look{at: b.PID("rook"), label: "left"})
	b.Admit(workbench.Repeat | workbench.Reorder)
	b.AtRest("Each look is reported once, and rightly", func() error {
		got, want := slices.Sorted(slices.Values(reports)), []string{"ahead again is pawn", "ahead is pawn", "left is rook", "right is knight"}
		if !slices.Equal(got, want) {
			return fmt.Errorf("the reports are %q, and should be %q", got, want)
		}
		return nil
	})
}

func TestLesson3(t *testing.T) { workbench.Check(t, threeScouts, workbench.Options{Faults: 1}) }
