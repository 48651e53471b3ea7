//go:build exercise

package exercises

import "testing"

func TestLesson5(t *testing.T) {
	seat := func(stamp, coins int) deposit { return deposit{stamp: stamp, coins: coins, seat: true} }
	add := func(stamp, coins int) deposit { return deposit{stamp: stamp, coins: coins} }
	for _, c := range []struct {
		story    string
		messages []deposit
		coins    int
		heeded   bool // the last message
	}{
		{"nothing goes wrong", []deposit{seat(1, 10), add(2, 5), add(3, 1)}, 16, true},
		{"a deposit comes twice", []deposit{seat(1, 10), add(2, 5), add(2, 5)}, 15, false},
		{"a deposit is rolled back", []deposit{seat(1, 10), add(2, 5), seat(3, 10)}, 10, true},
		{"a deposit comes after its retry", []deposit{seat(1, 10), seat(3, 10), add(4, 5), add(2, 5)}, 15, false},
		{"an old seat comes late", []deposit{seat(3, 10), add(4, 5), seat(1, 10)}, 15, false},
		{"a deposit finds a new purse", []deposit{add(2, 5)}, 0, false},
		{"and then the seat comes", []deposit{add(2, 5), seat(3, 10), add(4, 5)}, 15, true},
	} {
		var p purse
		var heeded bool
		for _, m := range c.messages {
			heeded = p.step(m)
		}
		if p.coins != c.coins || heeded != c.heeded {
			t.Errorf("%s: got %d coins and heeded %v, want %d and %v", c.story, p.coins, heeded, c.coins, c.heeded)
		}
	}
}
