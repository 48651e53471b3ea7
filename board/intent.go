package board

import (
	"github.com/boardd/boardd/piece"
)

// Intent is a move that somebody wants, whether or not it is legal.
// [Position.Judge] turns it into a [Move], or says why not.
type Intent struct {
	From, To  piece.Square
	Castle    bool // To is then the king's destination, on the c or g file
	Promotion piece.Kind
}

// Intent returns the request that gives this move.
func (m Move) Intent() Intent {
	return Intent{From: m.From(), To: m.To(), Castle: m.IsCastling(), Promotion: m.Promotion()}
}

// Chooser picks the piece for a promotion whose text names none. Returning
// None declines, and the move is refused.
type Chooser func(from, to piece.Square) piece.Kind

// ParseMove reads a move in SAN or UCI and checks that it is legal.
//
// It takes moves as people type them: "0-0", "e8Q", "exd6 e.p.", "e2-e4",
// "e1h1", "nf3", figurines, a needless file or rank, and a missing or surplus
// "x" or "+". It never guesses: an ambiguous move is refused with the choices
// named, and so is a letter that may be another language's piece ("Cc3",
// or "Pf3" where a knight could go there). The error is a [*NotationError] or an [*IllegalMoveError].
func (p Position) ParseMove(text string) (Move, error) {
	return p.parseMove(text, nil)
}

// ParseMoveWith is [Position.ParseMove], but asks choose when a legal
// promotion names no piece.
func (p Position) ParseMoveWith(text string, choose Chooser) (Move, error) {
	return p.parseMove(text, choose)
}

func (p *Position) parseMove(text string, choose Chooser) (Move, error) {
	if m, ok := p.plainMove(text); ok {
		return m, nil
	}
	intent, err := p.readIntent(text)
	if err != nil {
		return Move{}, err
	}
	if choose != nil && intent.Promotion == piece.None {
		if m, ok := p.find(intent); ok && m.Promotion() != piece.None {
			intent.Promotion = choose(intent.From, intent.To)
		}
	}
	return p.Judge(intent)
}

// ReadIntent works out which piece a text means to move where. Where no piece
// can legally make the move it picks the one that comes closest, so that
// [Position.Judge] can say what stops it.
func (p Position) ReadIntent(text string) (Intent, error) {
	if m, ok := p.plainMove(text); ok {
		return m.Intent(), nil
	}
	return p.readIntent(text)
}

func (p *Position) readIntent(text string) (Intent, error) {
	n, ok := parseNotation(text)
	switch {
	case !ok || n.isInDoubt(p):
		return Intent{}, &NotationError{text}
	case n.castle != 0:
		to := piece.At(6, p.turn.HomeRank())
		if n.castle == 3 {
			to = piece.At(2, p.turn.HomeRank())
		}
		return Intent{From: p.quad.king(p.turn), To: to, Castle: true}, nil
	case n.exact():
		return p.readCoordinates(n)
	default:
		from, err := p.findMover(n)
		return Intent{From: from, To: n.to, Promotion: n.promotion}, err
	}
}

func (p *Position) readCoordinates(n notation) (Intent, error) {
	intent := Intent{From: n.from.first(), To: n.to, Promotion: n.promotion}
	moving := p.At(intent.From)
	if n.kind != piece.None && moving != piece.Blank && moving.Kind() != n.kind {
		return Intent{}, illegal(NoPiece, n.from, "%v holds a %v, not a %v", intent.From, moving.Kind(), n.kind)
	}
	home := rankMask(moving.Color().HomeRank())
	if moving.Kind() != piece.King || !home.Test(intent.From) || !home.Test(n.to) {
		return intent, nil
	}
	// Castling has two spellings: the king onto its rook, and the king to a
	// destination that no ordinary step reaches.
	if p.At(n.to) == piece.Of(moving.Color(), piece.Rook) && (p.castling.Test(n.to) || (fileA | fileH).Test(n.to)) {
		intent.To, _ = castledSquares(intent.From, n.to)
		intent.Castle = true
		if p.castling&wing(intent.From, n.to > intent.From)&^bit(n.to) != 0 {
			return Intent{}, illegal(NoCastlingRight, bit(n.to), "the rook on %v has no right to castle", n.to)
		}
	} else if n.to.File() == 2 || n.to.File() == 6 {
		intent.Castle = !kingAttacks[intent.From].Test(n.to)
	}
	return intent, nil
}

// findMover finds the piece that a move in SAN means.
func (p *Position) findMover(n notation) (piece.Square, error) {
	kind := max(n.kind, piece.Pawn)
	named := p.quad.Kind(kind) & p.quad.Side(p.turn) & n.from
	candidates := named
	if file := fileA << n.to.File(); kind == piece.Pawn && n.capture {
		candidates &^= file
	} else if kind == piece.Pawn && n.from&file != 0 {
		candidates &= file // "d5" is never a capture
	}
	switch legal := p.legalOrigins(candidates, n.to); {
	case legal.several():
		return 0, p.ambiguous(legal, n)
	case legal != 0:
		return legal.first(), nil
	}

	closest, fewest := piece.Square(0), 64
	for from := range named.Squares() {
		closures := p.At(from).Closures()
		passed, moves := closures.Move(from, n.to, piece.Ordinary)
		_, captures := closures.Capture(from, n.to, piece.Ordinary)
		// A pawn of another file is meant only if its closure has been changed to allow just what is written.
		asWritten := moves && !n.capture || captures && n.capture
		if asWritten || candidates.Test(from) && (moves || captures) {
			if blockers := p.occupiedOn(passed).Count(); blockers < fewest {
				closest, fewest = from, blockers
			}
		}
	}
	switch {
	case fewest < 64:
		return closest, nil
	case candidates.Count() == 1 && kind != piece.Pawn:
		return candidates.first(), nil
	default:
		return 0, p.noMover(kind, n)
	}
}

func (p *Position) occupiedOn(path piece.Path) Bitboard {
	return BitboardOf(path.Squares()...) & p.quad.Occupied()
}

// Judge returns the legal move that an intent asks for, or an
// [*IllegalMoveError] that says in chess terms what forbids it.
func (p Position) Judge(intent Intent) (Move, error) {
	if intent.From > piece.H8 || intent.To > piece.H8 {
		return Move{}, illegal(CannotReach, 0, "the move leaves the board")
	}
	m, ok := p.find(intent)
	switch {
	case !ok:
		return Move{}, p.explain(intent)
	case m.Promotion() != intent.Promotion:
		return Move{}, p.explainPromotion(m, intent.Promotion)
	default:
		return m, nil
	}
}

// find returns a legal move between the intent's squares, with the promotion
// asked for if that exists.
func (p *Position) find(intent Intent) (found Move, ok bool) {
	targets := bit(intent.To)
	if intent.Castle {
		targets = p.castling
	}
	var room [4]Move
	for _, m := range p.appendMoves(room[:0], bit(intent.From), targets) {
		if m.To() == intent.To && m.IsCastling() == intent.Castle && (!ok || m.Promotion() == intent.Promotion) {
			found, ok = m, true
		}
	}
	return found, ok
}

// Captures reports whether an intent aims at a capture: its target holds a
// piece, or it takes a pawn off its file. That decides which of the piece's two
// closures it needs.
func (q Quad) Captures(intent Intent) bool {
	if intent.Castle {
		return false
	}
	if q.At(intent.From).Kind() == piece.Pawn {
		return intent.From.File() != intent.To.File()
	}
	return q.At(intent.To) != piece.Blank
}
