package piece

// Context tells a closure what sort of move is meant.
type Context uint8

// The contexts. Only the king's move closure tells them apart.
const (
	Ordinary Context = iota
	Castling
)

// Closure answers whether a piece could go from one square to another on an
// otherwise empty board, and which squares it would pass over.
type Closure func(from, to Square, context Context) (passed Path, yes bool)

// Closures is the behaviour of one piece.
type Closures struct {
	Move    Closure // onto an empty square
	Capture Closure // onto an enemy piece
}

// Closures returns the piece's behaviour. Blank says no to everything.
//
// A function cannot travel in a message, so a message names the piece and the
// receiver looks its closures up here.
func (p Piece) Closures() Closures { return table[p&15] }

var table = func() (table [16]Closures) {
	for p := range table {
		table[p] = Closures{never, never}
	}
	for _, c := range []Color{White, Black} {
		table[Of(c, Pawn)] = Closures{pawnMove(c), pawnCapture(c)}
		table[Of(c, Knight)] = Closures{leap, leap}
		table[Of(c, Bishop)] = Closures{slide(diagonal), slide(diagonal)}
		table[Of(c, Rook)] = Closures{slide(straight), slide(straight)}
		table[Of(c, Queen)] = Closures{slide(anyLine), slide(anyLine)}
		table[Of(c, King)] = Closures{kingMove(c), step}
	}
	return table
}()

func never(_, _ Square, _ Context) (Path, bool) { return Path{}, false }

func diagonal(files, ranks int) bool { return abs(files) == abs(ranks) }
func straight(files, ranks int) bool { return files == 0 || ranks == 0 }
func anyLine(files, ranks int) bool  { return diagonal(files, ranks) || straight(files, ranks) }

func slide(along func(files, ranks int) bool) Closure {
	return func(from, to Square, _ Context) (Path, bool) {
		if from == to || !along(offset(from, to)) {
			return Path{}, false
		}
		return between(from, to), true
	}
}

func leap(from, to Square, _ Context) (Path, bool) {
	files, ranks := offset(from, to)
	return Path{}, abs(files*ranks) == 2
}

func step(from, to Square, _ Context) (Path, bool) {
	files, ranks := offset(from, to)
	return Path{}, max(abs(files), abs(ranks)) == 1
}

// kingMove castles to the c or g file from anywhere on the home rank, as
// Chess960 needs. There the king may already stand on its destination.
func kingMove(c Color) Closure {
	queenside, kingside := At(2, c.HomeRank()), At(6, c.HomeRank())
	return func(from, to Square, context Context) (Path, bool) {
		if context != Castling {
			return step(from, to, context)
		}
		if from.Rank() != c.HomeRank() || (to != queenside && to != kingside) {
			return Path{}, false
		}
		return between(from, to), true
	}
}

func pawnMove(c Color) Closure {
	forward, start := c.Forward(), c.HomeRank()+c.Forward()
	return func(from, to Square, _ Context) (Path, bool) {
		files, ranks := offset(from, to)
		if files == 0 && ranks == 2*forward && from.Rank() == start {
			return between(from, to), true
		}
		return Path{}, files == 0 && ranks == forward
	}
}

func pawnCapture(c Color) Closure {
	forward := c.Forward()
	return func(from, to Square, _ Context) (Path, bool) {
		files, ranks := offset(from, to)
		return Path{}, abs(files) == 1 && ranks == forward
	}
}
