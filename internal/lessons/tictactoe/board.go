package tictactoe

import (
	"fmt"
	"strings"
)

// Mark is a player, or nobody.
type Mark uint8

// The marks. X moves first.
const (
	Nobody Mark = iota
	X
	O
)

func (m Mark) String() string { return [...]string{"nobody", "X", "O"}[m] }

// Square is one of the nine: a1 is 0, b1 is 1 and c3 is 8.
type Square uint8

const squares = 9

var names = []string{"a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"}

func (s Square) String() string { return names[s] }

// ParseSquare reads a name such as "b2".
func ParseSquare(text string) (Square, error) {
	for s, name := range names {
		if strings.EqualFold(text, name) {
			return Square(s), nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a square: they are a1 to c3", text)
}

// Board is the mark on each square.
type Board [squares]Mark

var lines = [...][3]Square{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}

// winner is what no square can know.
func (b Board) winner() Mark {
	for _, line := range lines {
		if mark := b[line[0]]; mark != Nobody && mark == b[line[1]] && mark == b[line[2]] {
			return mark
		}
	}
	return Nobody
}

// String gives the marks from a1 to c3, such as "O...X....".
func (b Board) String() (marks string) {
	for _, mark := range b {
		marks += string(".XO?"[mark])
	}
	return marks
}

// Draw sets out the marks of [Board.String] in three rows. Those that are missing are free.
func Draw(marks string) string {
	marks += Board{}.String()
	var text strings.Builder
	for rank := 2; rank >= 0; rank-- {
		row := marks[3*rank:]
		fmt.Fprintf(&text, "%d %c %c %c\n", rank+1, row[0], row[1], row[2])
	}
	return text.String() + "  a b c"
}
