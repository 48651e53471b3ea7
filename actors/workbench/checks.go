package workbench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

type check struct {
	name   string
	holds  func() error
	atRest bool
}

// noWaiting is the check that every program has.
const noWaiting = "No actor waits for ever"

func (c check) verdict(atRest bool) Verdict {
	if c.atRest && !atRest {
		return Verdict{Name: c.name, Result: pending}
	}
	if err := c.holds(); err != nil {
		return Verdict{c.name, broken, err.Error()}
	}
	return Verdict{Name: c.name, Result: holds}
}

// verdicts says how all checks stand. A deadlock comes first, as it explains the others.
func (b *Bench) verdicts() (all []Verdict) {
	atRest := b.atRest()
	all = append(all, check{name: noWaiting, holds: b.checkWaits}.verdict(atRest))
	for _, c := range b.checks {
		all = append(all, c.verdict(atRest))
	}
	return all
}

func firstBroken(verdicts []Verdict) *Verdict {
	if i := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Result == broken }); i >= 0 {
		return &verdicts[i]
	}
	return nil
}

// checkWaits finds actors that wait inside Receive while no message can be
// delivered. A cycle is a deadlock even if a timeout would end it.
func (b *Bench) checkWaits() error {
	var hangs []string
	for _, c := range b.cells {
		if c.waiting == nil {
			continue
		}
		if b.oldestDeliverable() >= 0 {
			return nil
		}
		chain, cyclic := b.waitsFrom(c)
		if cyclic {
			return errors.New("deadlock: " + chain)
		}
		hangs = append(hangs, chain)
	}
	if len(hangs) > 0 && len(b.timers) == 0 {
		return fmt.Errorf("hang: %s, and no answer is on its way", strings.Join(hangs, "; "))
	}
	return nil
}

func (b *Bench) waitsFrom(first *cell) (chain string, cyclic bool) {
	var links []string
	for c := first; c != nil && c.waiting != nil && len(links) < len(b.cells); {
		links = append(links, c.name+" waits for "+c.waiting.target)
		if c = b.named[c.waiting.target]; c == first {
			return strings.Join(links, ", and "), true
		}
	}
	return links[0], false
}
