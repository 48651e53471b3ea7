//go:build exercise

// Package lesson6 is a solution to the exercise of lesson 6.
package lesson6

// world is what a coordinator acts on. Only sync never fails, as the real
// coordinator sends it until it is confirmed. A failed commit has stored nothing.
type world interface {
	// replace has a square hold a piece, or with "" nothing.
	replace(square, piece string) error
	// sync has a square hold what the journal says.
	sync(square string)
	// commit stores the castling under a request's id.
	commit(requestID string) error
	committed(requestID string) bool
}

var castling = []struct{ square, piece string }{{"e1", ""}, {"h1", ""}, {"g1", "king"}, {"f1", "rook"}}

// castle either castles and returns nil, or changes nothing and returns an
// error. A caller who is unsure which may send the same request again.
func castle(w world, requestID string) (err error) {
	if w.committed(requestID) {
		return nil
	}
	defer func() {
		if err != nil {
			for _, leg := range castling { // a replace that failed may have taken effect
				w.sync(leg.square)
			}
		}
	}()
	for _, leg := range castling {
		if err := w.replace(leg.square, leg.piece); err != nil {
			return err
		}
	}
	return w.commit(requestID)
}
