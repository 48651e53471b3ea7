package supervisor

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestManyStuckChildrenAtOnceAreOverload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var load Load
		for range 10 * crowd {
			if time.Sleep(loadWindow / 4); load.Overloaded() {
				t.Fatal("a few stuck children pass for overload")
			}
		}
		for range 2 * crowd {
			load.Overloaded()
		}
		time.Sleep(loadLasts / 2)
		during := load.Overloaded()
		if time.Sleep(loadLasts); !during || load.Overloaded() {
			t.Errorf("overloaded just after the crowd: %v; long after: %v", during, load.Overloaded())
		}
	})
}
