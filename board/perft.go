package board

// Perft counts the sequences of legal moves of the given length, the usual
// test of a move generator. Draws by repetition, counters or material do not
// end a sequence. It does not allocate.
func (p Position) Perft(depth int) uint64 {
	if depth <= 0 {
		return 1
	}
	var set moveSet
	return p.perft(depth, &set)
}

func (p Position) perft(depth int, set *moveSet) uint64 {
	p.generate(set)
	if depth == 1 {
		return uint64(set.count)
	}
	var room [256]Move
	var nodes uint64
	for _, m := range p.list(room[:0], set, anywhere, anywhere) {
		next := p
		next.apply(m)
		if depth == 2 {
			// Spares the leaves, which are nearly all nodes, a call with a large frame.
			next.generate(set)
			nodes += uint64(set.count)
		} else {
			nodes += next.perft(depth-1, set)
		}
	}
	return nodes
}
