//go:build exercise

// Package lesson5 is the exercise of lesson 5.
package lesson5

// deposit adds coins to a purse. A sync is the committed balance, from the
// coordinator, and replaces whatever the purse held.
type deposit struct {
	stamp int // rises with each attempt and each sync, from 1
	coins int
	sync  bool
}

// purse is the state of an actor that its supervisor has just started.
type purse struct {
	coins int
}

// step handles one message, and reports whether the purse obeyed it.
func (p *purse) step(m deposit) (obeyed bool) {
	// TODO: keep the square's three rules. Ignore a lower stamp, change at most
	// once under one stamp, and ignore all but a sync until the first sync.
	if m.sync {
		p.coins = 0
	}
	p.coins += m.coins
	return true
}
