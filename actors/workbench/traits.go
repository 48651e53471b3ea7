package workbench

// traits are the ways in which a program is harder to search than plain actors are.
// A search assumes none at first. When it finds one, it begins again and copes with that.
type traits uint8

const (
	// Some state cannot be copied, so a state is reached by replaying the way to it.
	unrestorable traits = 1 << iota
	// An actor's turn depends on more than itself, so every step is run for real.
	entangled
	// That is because actors write to the same variables.
	sharesMemory
	// Actors sleep or set timers by package time, so the forecast is part of a state.
	ownTimers
	// Actors look at the clock, so a fault may let time pass though no timer is due.
	readsClock
	// They keep times in a form that cannot be recognised, so the clock is part of a state.
	absoluteTime
	// They keep state outside their fields, so all that each has received is part of a state.
	keepsHistory
	// They share such state, so no two runs are taken to reach the same state.
	unmerged
)

// complete adds the traits that follow from others.
func (t traits) complete() traits {
	if t&absoluteTime != 0 {
		t |= readsClock
	}
	if t&(sharesMemory|ownTimers|keepsHistory|unmerged) != 0 {
		t |= entangled
	}
	if t&^(entangled|sharesMemory) != 0 {
		t |= unrestorable
	}
	return t
}

// replaysAll reports whether every step is taken by a replay, so that all hashes are those of real runs.
func (t traits) replaysAll() bool { return t&entangled != 0 && t&unrestorable != 0 }

// next returns the trait to assume when a run has shown that these are not enough, or 0 if none is left.
func (t traits) next() traits {
	for _, trait := range []traits{unrestorable, sharesMemory, absoluteTime, keepsHistory, unmerged} {
		if t&trait == 0 && (trait != absoluteTime || t&(ownTimers|readsClock) != 0) {
			return trait
		}
	}
	return 0
}

func (b *Bench) discover(trait traits) { b.found |= trait }

// markUnrestorable notes that this state could not be put back. That matters only on a bench that restores.
func (b *Bench) markUnrestorable() {
	if b.restoring {
		b.discover(unrestorable)
	}
}

// hasNewTrait reports whether the runs have shown a trait with which they do not cope.
func (r *runner) hasNewTrait() bool { return r.found&^r.assumed != 0 }
