package feed

import (
	"slices"

	"github.com/boardd/boardd/actors/internal/search"
)

// index finds the readers that a change may concern, without a look at the others.
// Each reader has an entry for each of its terms and game ids. The zero index is empty.
type index struct {
	root    node   // finds the readers whose filter a game passes
	byField groups // finds those whose filter a game may have left, by the names in their terms
	bySeat  groups // finds those whose token may have been replaced, by the game of their seat
	all     group  // is asked about deletions, whose hashes can only be tested against one filter at a time
}

// node is part of a tree in which each filter is a path, with one step for each term.
// A search follows only the terms that a game meets, so a filter costs nothing beyond its first unmet term.
type node struct {
	present map[search.Term]*node // by terms with a value, which can be looked up
	absent  map[search.Term]*node // by terms without one, which must each be tested
	byGame  groups                // the readers whose path ends here, by their game ids or by anyGame
}

// anyGame is no game's id.
const anyGame = ""

// group is the readers that share an entry of the index.
type group struct {
	members []*subscription
	// awakeAt is the last of the hub's pages at which all members were found awake.
	awakeAt uint64
}

func (g *group) remove(s *subscription) {
	i := slices.Index(g.members, s)
	g.members = slices.Delete(g.members, i, i+1)
}

// groups holds no empty group.
type groups map[string]*group

func (gs *groups) add(key string, s *subscription) {
	if *gs == nil {
		*gs = groups{}
	}
	if (*gs)[key] == nil {
		(*gs)[key] = &group{}
	}
	g := (*gs)[key]
	g.members = append(g.members, s)
}

func (gs groups) remove(key string, s *subscription) {
	gs[key].remove(s)
	if len(gs[key].members) == 0 {
		delete(gs, key)
	}
}

func (gs groups) visit(key string, visit func(*group)) {
	if g := gs[key]; g != nil {
		visit(g)
	}
}

// gameKeys returns the keys of a filter in [node.byGame].
func (f *filter) gameKeys() []string {
	if len(f.gameIDs) == 0 {
		return []string{anyGame}
	}
	return f.gameIDs
}

func (x *index) add(s *subscription) {
	at := &x.root
	for _, term := range s.query.Terms() {
		x.byField.add(term.Name, s)
		at = at.child(term)
	}
	for _, key := range s.gameKeys() {
		at.byGame.add(key, s)
	}
	x.bySeat.add(s.caller.Seat.GameID, s)
	x.all.members = append(x.all.members, s)
}

func (x *index) remove(s *subscription) {
	for _, term := range s.query.Terms() {
		x.byField.remove(term.Name, s)
	}
	x.root.remove(s, s.query.Terms())
	x.bySeat.remove(s.caller.Seat.GameID, s)
	x.all.remove(s)
}

// find visits groups that together hold every reader whose verdict on a change is not to skip it.
func (x *index) find(c *change, visit func(*group)) {
	if c.IsDeletion() {
		visit(&x.all)
		return
	}
	x.root.find(c, visit)
	for _, name := range c.Altered {
		x.byField.visit(name, visit)
	}
	x.bySeat.visit(c.Event.Game.Id, visit)
}

func (n *node) childrenLike(term search.Term) *map[search.Term]*node {
	if term.Value == "" {
		return &n.absent
	}
	return &n.present
}

// child makes the node for a term if there is none yet.
func (n *node) child(term search.Term) *node {
	children := n.childrenLike(term)
	if *children == nil {
		*children = map[search.Term]*node{}
	}
	if (*children)[term] == nil {
		(*children)[term] = &node{}
	}
	return (*children)[term]
}

// remove takes a reader from the end of a path, and drops the nodes that then lead to nobody.
func (n *node) remove(s *subscription, path []search.Term) {
	if len(path) == 0 {
		for _, key := range s.gameKeys() {
			n.byGame.remove(key, s)
		}
		return
	}
	children := *n.childrenLike(path[0])
	child := children[path[0]]
	child.remove(s, path[1:])
	if len(child.present)+len(child.absent)+len(child.byGame) == 0 {
		delete(children, path[0])
	}
}

func (n *node) find(c *change, visit func(*group)) {
	n.byGame.visit(anyGame, visit)
	n.byGame.visit(c.Event.Game.Id, visit)
	for term, child := range n.absent {
		if c.Has(term) {
			child.find(c, visit)
		}
	}
	if len(n.present) == 0 {
		return
	}
	for name, value := range c.Fields() {
		if child := n.present[search.Term{Name: name, Value: value}]; child != nil {
			child.find(c, visit)
		}
	}
}
