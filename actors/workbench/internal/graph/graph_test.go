package graph

import (
	"slices"
	"testing"
)

// State 2 is the goal. From 3 and 4 only a fault leads there, and 5 has not been searched.
func example() *Graph {
	g := &Graph{}
	for _, edges := range [][]int32{{2, 1}, {5, 3}, {3}, {4}, {3, -2}} {
		for _, to := range edges {
			g.Add(max(to, -to), to < 0)
		}
		g.Done()
	}
	return g
}

func isGoal(state int32) bool { return state == 2 }

func TestAFaultIsNoWayOut(t *testing.T) {
	got := example().Trapped(6, isGoal)
	if want := []bool{false, false, false, true, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheWayToATrapAvoidsTheGoal(t *testing.T) {
	g := example()
	edges, found := g.Way(g.Trapped(6, isGoal), isGoal)
	if !found || !slices.Equal(edges, []int{1, 3}) {
		t.Errorf("got the edges %v, %v", edges, found)
	}
	_, found = g.Way(g.Trapped(6, isGoal), func(state int32) bool { return state == 1 || state == 2 })
	if found {
		t.Error("it passes a state to avoid")
	}
}
