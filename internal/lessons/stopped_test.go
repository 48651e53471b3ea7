package lessons

import (
	"context"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
)

// A server stops a search at one of its reports of progress, which may fall in any phase.
func TestASearchThatIsStoppedNeverHolds(t *testing.T) {
	scene, err := Find("scene=handover")
	if err != nil {
		t.Fatal(err)
	}
	for stopAt := 1; ; stopAt++ {
		ctx, stop := context.WithCancel(t.Context())
		reports := 0
		result, err := workbench.Search(ctx, scene.Program, workbench.Options{Progress: func(int, int) {
			reports++
			if reports == stopAt {
				stop()
			}
		}})
		stop()
		if err != nil || result.Broken != nil {
			t.Fatalf("stopped at report %d: %v, %v", stopAt, result, err)
		}
		if reports < stopAt {
			return
		}
		if result.Holds || result.Complete {
			t.Errorf("stopped at report %d: %v", stopAt, result)
		}
	}
}
