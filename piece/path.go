package piece

// Path is the run of squares that a piece passes over, without the two ends.
// The zero Path is empty.
type Path struct {
	from   Square
	step   int8
	length uint8
}

// between returns the squares between two that share a rank, file or diagonal.
func between(from, to Square) Path {
	files, ranks := offset(from, to)
	distance := max(abs(files), abs(ranks))
	if distance < 2 {
		return Path{}
	}
	return Path{from: from, step: int8((8*ranks + files) / distance), length: uint8(distance - 1)}
}

// Len returns the number of squares passed over.
func (p Path) Len() int { return int(p.length) }

// At returns the i-th square passed over, counted from 0.
func (p Path) At(i int) Square { return Square(int(p.from) + (i+1)*int(p.step)) }

// Squares returns the squares in the order the piece passes them.
func (p Path) Squares() []Square {
	squares := make([]Square, p.length)
	for i := range squares {
		squares[i] = p.At(i)
	}
	return squares
}

func offset(from, to Square) (files, ranks int) {
	return to.File() - from.File(), to.Rank() - from.Rank()
}

func abs(n int) int { return max(n, -n) }
