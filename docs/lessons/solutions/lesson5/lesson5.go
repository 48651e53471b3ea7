//go:build exercise

// Package lesson5 is a solution to the exercise of lesson 5.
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
	coins  int
	stamp  int // the highest seen
	synced bool
}

// step handles one message, and reports whether the purse obeyed it.
func (p *purse) step(m deposit) (obeyed bool) {
	if m.stamp <= p.stamp || (!p.synced && !m.sync) {
		return false
	}
	p.stamp, p.synced = m.stamp, true
	if m.sync {
		p.coins = 0
	}
	p.coins += m.coins
	return true
}
