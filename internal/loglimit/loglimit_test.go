package loglimit

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheNextLineCountsThoseLeftOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit, got := New(2, time.Minute), ""
		for _, wait := range []time.Duration{0, 0, 0, 59 * time.Second, time.Second, 0, 0} {
			time.Sleep(wait)
			skipped, allowed := limit.Allow()
			got += fmt.Sprint(skipped, allowed, ", ")
		}
		if got != "0 true, 0 true, 0 false, 0 false, 2 true, 0 true, 0 false, " {
			t.Error(got)
		}
	})
}
