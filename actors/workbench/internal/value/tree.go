package value

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
)

// The limits of one tree.
const (
	maxNodes     = 5000
	maxChildren  = 1000
	maxTreeDepth = 32
	maxTreeText  = 200_000 // bytes of names and values
)

// Node is a named part of a value. It has a Text or Children, and no two of those share a name.
type Node struct {
	Name, Text string
	Children   []*Node
}

// Tree returns the fields of a struct. Any other value is one node, called "state".
// It goes breadth first, so that one large field leaves room for those beside it.
func Tree(state any) []*Node {
	if state == nil {
		return nil
	}
	t, root := tree{nodes: maxNodes, text: maxTreeText}, &Node{Name: "state"}
	t.read(branch{node: root, value: reflect.ValueOf(state)})
	isStruct := len(t.queue) > 0 && t.queue[0].value.Kind() == reflect.Struct
	for len(t.queue) > 0 {
		next := t.queue[0]
		t.queue = t.queue[1:]
		t.expand(next)
	}
	if isStruct {
		return root.Children
	}
	return []*Node{root}
}

// tree is a [Tree] under way, with the room that is left.
type tree struct {
	nodes, text int
	queue       []branch
}

// branch is a node whose children are still to be made.
type branch struct {
	node  *Node
	value reflect.Value
	above *ancestor
	depth int
}

// read makes a node a leaf, or puts it in the queue.
func (t *tree) read(b branch) {
	v, above, isCycle := follow(b.value, b.above)
	text, isLeaf := "(a cycle: this leads back to a part above)", true
	if !isCycle {
		text, isLeaf = leafText(v)
	}
	if isLeaf {
		b.node.Text = shorten(text)
	} else {
		t.queue = append(t.queue, branch{b.node, v, above, b.depth})
	}
	t.nodes--
	t.text -= len(b.node.Name) + len(b.node.Text)
}

func (t *tree) expand(b branch) {
	count, part := partsOf(b.value)
	taken := map[string]bool{}
	for i := range min(count, maxChildren) {
		if t.nodes <= 0 || t.text <= 0 || b.depth == maxTreeDepth {
			break
		}
		name, v := part(i)
		child := &Node{Name: shorten(name)}
		if taken[child.Name] { // Two keys of a map may print alike.
			child.Name += fmt.Sprintf(" (entry %d)", i)
		}
		taken[child.Name] = true
		b.node.Children = append(b.node.Children, child)
		t.read(branch{child, v, b.above, b.depth + 1})
	}
	shown := len(b.node.Children)
	switch {
	case count == 0:
		b.node.Text = "empty"
	case shown == 0:
		b.node.Text = fmt.Sprintf("… %d left out", count)
	case shown < count:
		b.node.Children = append(b.node.Children, &Node{Name: "…", Text: fmt.Sprintf("and %d more", count-shown)})
	}
}

// partsOf counts the parts of a struct, a map, a slice or an array, and returns a way to get each.
func partsOf(v reflect.Value) (count int, part func(i int) (name string, v reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		fields := slices.DeleteFunc(slices.Clone(planOf(v.Type()).fields), func(f field) bool {
			return v.Type().Field(f.index).Name == "_" || holdsNoData(f.of)
		})
		return len(fields), func(i int) (string, reflect.Value) {
			return v.Type().Field(fields[i].index).Name, fieldOf(v, fields[i].index)
		}
	case reflect.Map:
		// To sort a large map is slow, and there may be no room to show any of it.
		entries := sync.OnceValue(func() []entry { return sortedEntries(v) })
		return v.Len(), func(i int) (string, reflect.Value) { return entries()[i].name, entries()[i].value }
	default:
		return v.Len(), func(i int) (string, reflect.Value) { return strconv.Itoa(i), v.Index(i) }
	}
}

// holdsNoData is true of locks, loggers and the actor system.
func holdsNoData(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return planOf(t).treatment == ignored || planOf(t).treatment == asLock
}

type entry struct {
	name       string
	key, value reflect.Value
}

func sortedEntries(m reflect.Value) (entries []entry) {
	for key, v := range m.Seq2() {
		entries = append(entries, entry{show(key, 0), key, v})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		order := cmp.Or(compareNumbers(a.key, b.key), cmp.Compare(a.name, b.name))
		if order != 0 {
			return order
		}
		return cmp.Compare(show(a.value, 0), show(b.value, 0))
	})
	return entries
}

// compareNumbers puts 9 before 10. It returns 0 for values that are no numbers.
func compareNumbers(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	default:
		return 0
	}
}
