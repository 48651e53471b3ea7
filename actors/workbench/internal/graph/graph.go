// Package graph keeps the edges between the states of a search, and finds the
// states from which a goal is out of reach.
package graph

import "slices"

// Graph has states that are numbered from 0, where every run starts.
// They are given their edges in that order.
type Graph struct {
	ends   []int // of each state's edges
	to     []int32
	faulty []bool
}

// Add gives the next state an edge. Edges are numbered from 0 as they are added.
func (g *Graph) Add(to int32, fault bool) { g.to, g.faulty = append(g.to, to), append(g.faulty, fault) }

// Done says that the next state has all its edges.
func (g *Graph) Done() { g.ends = append(g.ends, len(g.to)) }

func (g *Graph) edges(state int32) (first, end int) {
	if int(state) >= len(g.ends) {
		return 0, 0
	}
	if state > 0 {
		first = g.ends[state-1]
	}
	return first, g.ends[state]
}

// Trapped marks those of n states from which no way without a fault leads to a goal.
// A state that is not done may lead anywhere, so it counts as a goal.
func (g *Graph) Trapped(n int, goal func(state int32) bool) []bool {
	// The edges into each state form a linked list, whose links are edge numbers plus one.
	latest, earlier, from := make([]int32, n), make([]int32, len(g.to)), make([]int32, len(g.to))
	trapped := make([]bool, n)
	var free []int32
	for state := range int32(n) {
		if int(state) >= len(g.ends) || goal(state) {
			free = append(free, state)
			continue
		}
		trapped[state] = true
		for edge, end := g.edges(state); edge < end; edge++ {
			if to := g.to[edge]; !g.faulty[edge] {
				from[edge], earlier[edge], latest[to] = state, latest[to], int32(edge+1)
			}
		}
	}
	for i := 0; i < len(free); i++ {
		for link := latest[free[i]]; link != 0; link = earlier[link-1] {
			if state := from[link-1]; trapped[state] {
				trapped[state], free = false, append(free, state)
			}
		}
	}
	return trapped
}

// Way returns the edges of a shortest way from state 0 to a marked state, which passes no state to avoid.
func (g *Graph) Way(marked []bool, avoid func(state int32) bool) (edges []int, found bool) {
	type arrival struct {
		from int32
		edge int
	}
	came := map[int32]arrival{0: {}}
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		if avoid(state) {
			continue
		}
		if marked[state] {
			for ; state != 0; state = came[state].from {
				edges = append(edges, came[state].edge)
			}
			slices.Reverse(edges)
			return edges, true
		}
		for edge, end := g.edges(state); edge < end; edge++ {
			if _, seen := came[g.to[edge]]; !seen {
				came[g.to[edge]], queue = arrival{state, edge}, append(queue, g.to[edge])
			}
		}
	}
	return nil, false
}
