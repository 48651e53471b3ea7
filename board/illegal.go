package board

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardd/boardd/piece"
)

// Rule is the rule that an illegal move breaks, as a name for programs.
type Rule string

// The rules that a move can break.
const (
	NoPiece              Rule = "NO_PIECE"
	WrongTurn            Rule = "WRONG_TURN"
	CannotReach          Rule = "CANNOT_REACH"
	Blocked              Rule = "BLOCKED"
	OwnPiece             Rule = "OWN_PIECE"
	NothingToCapture     Rule = "NOTHING_TO_CAPTURE"
	Pinned               Rule = "PINNED"
	KingInCheck          Rule = "KING_IN_CHECK"
	IntoCheck            Rule = "INTO_CHECK"
	NoCastlingRight      Rule = "NO_CASTLING_RIGHT"
	CastlingThroughCheck Rule = "CASTLING_THROUGH_CHECK"
	PromotionRequired    Rule = "PROMOTION_REQUIRED"
	BadPromotion         Rule = "BAD_PROMOTION"
	AmbiguousMove        Rule = "AMBIGUOUS_MOVE"
)

// IllegalMoveError says why a move cannot be played.
type IllegalMoveError struct {
	Rule    Rule
	Squares Bitboard // the squares to blame: the blocker, the pinner, the attacked square
	Choices []Move   // for AmbiguousMove and PromotionRequired, what could be meant
	why     string
}

func (e *IllegalMoveError) Error() string { return e.why }

func illegal(rule Rule, squares Bitboard, format string, args ...any) *IllegalMoveError {
	return &IllegalMoveError{Rule: rule, Squares: squares, why: fmt.Sprintf(format, args...)}
}

// name calls pieces as a player would: "the rook on f8 and the knight on d3".
func (p *Position) name(squares Bitboard) string {
	var names []string
	for s := range squares.Squares() {
		names = append(names, fmt.Sprintf("the %v on %v", p.At(s).Kind(), s))
	}
	return series(names, "and")
}

func series(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// explain finds the first thing a player would notice about an intent that
// matches no legal move.
func (p *Position) explain(intent Intent) error {
	from, to := intent.From, intent.To
	moving, met := p.At(from), p.At(to)
	switch {
	case moving == piece.Blank:
		return illegal(NoPiece, bit(from), "there is no piece on %v", from)
	case moving.Color() != p.turn:
		return illegal(WrongTurn, bit(from), "it is %s's move, and %s is %v", title(p.turn), p.name(bit(from)), moving.Color())
	case intent.Castle:
		return p.explainCastling(intent)
	}
	captures := p.quad.Captures(intent)
	blocker, reaches := p.reach(from, to, captures)
	if !reaches {
		return illegal(CannotReach, bit(from)|bit(to), "a %v cannot go from %v to %v", moving.Kind(), from, to)
	}
	if blocker != 0 {
		return illegal(Blocked, blocker, "%s is blocked by %s", p.name(bit(from)), p.name(blocker))
	}
	m := newMove(from, to, moving, met)
	switch beside := piece.At(to.File(), from.Rank()); {
	case met != piece.Blank && met.Color() == p.turn:
		return illegal(OwnPiece, bit(to), "%s cannot capture its own side's %v on %v", p.name(bit(from)), met.Kind(), to)
	case !captures || met != piece.Blank:
		return p.explainCheck(m)
	case p.At(beside) != piece.Of(p.turn.Other(), piece.Pawn) || from.Rank() != p.turn.HomeRank()+4*p.turn.Forward():
		return illegal(NothingToCapture, bit(to), "%s has nothing to capture on %v", p.name(bit(from)), to)
	default:
		return p.explainEnPassant(newMove(from, to, moving, p.At(beside)).with(enPassantFlag))
	}
}

// reach reports whether a piece could go to a square on an empty board, and which piece is the first in its way, if any.
// It asks the tables that moves are generated from, and not the piece's closures, so that it explains the rules that refused the move.
func (p *Position) reach(from, to piece.Square, captures bool) (blocker Bitboard, reaches bool) {
	moving, occupied := p.At(from), p.quad.Occupied()
	if moving.Kind() == piece.Pawn && !captures {
		steps := (to.Rank() - from.Rank()) * p.turn.Forward()
		atStart := from.Rank() == p.turn.HomeRank()+p.turn.Forward()
		way := between[from][to] | bit(to)
		return rookAttacks(from, occupied) & way & occupied, steps == 1 || steps == 2 && atStart
	}
	attacks := Attacks(moving, from, occupied)
	if attacks.Test(to) {
		return 0, true
	}
	return attacks & between[from][to] & occupied, Attacks(moving, from, 0).Test(to)
}

// explainEnPassant must tell "too late" from "exposes the king" by trying the
// move, since a position forgets an en passant square that no pawn can use.
func (p *Position) explainEnPassant(m Move) error {
	if p.quad.Xor(m.Delta()).Attackers(p.quad.king(p.turn), p.turn.Other()) != 0 {
		return p.explainCheck(m)
	}
	victim := bit(m.CapturedOn())
	return illegal(NothingToCapture, victim, "%s can be taken en passant only straight after a double step", p.name(victim))
}

// explainCheck names the attack on the king that a move leaves or opens.
func (p *Position) explainCheck(m Move) error {
	after := p.quad.Xor(m.Delta())
	king := after.king(p.turn)
	attackers := after.Attackers(king, p.turn.Other())
	switch opened := attackers &^ p.Checkers(); {
	case attackers == 0: // Only a change to one of the two files, and not to the other, leads here.
		return illegal(CannotReach, bit(m.From())|bit(m.To()), "the rules disagree with each other: board/attacks.go lets %s go to %v, but board/generate.go does not list that move",
			p.name(bit(m.From())), m.To())
	case m.Piece().Kind() == piece.King:
		return illegal(IntoCheck, attackers|bit(king), "the king would be in check on %v from %s", king, p.name(attackers))
	case opened == 0:
		return illegal(KingInCheck, attackers|bit(king), "the king on %v would still be in check from %s", king, p.name(attackers))
	case m.IsEnPassant():
		return illegal(Pinned, opened|bit(m.From()), "capturing en passant would expose the king on %v to %s", king, p.name(opened))
	default:
		return illegal(Pinned, opened|bit(m.From()), "%s is pinned by %s", p.name(bit(m.From())), p.name(opened))
	}
}

func (p *Position) explainCastling(intent Intent) error {
	king, to := intent.From, intent.To
	if p.At(king).Kind() != piece.King {
		return illegal(CannotReach, bit(king), "castling is the king's move, not that of %s", p.name(bit(king)))
	}
	if to.Rank() != p.turn.HomeRank() || (to.File() != 2 && to.File() != 6) {
		return illegal(CannotReach, bit(to), "castling takes the king to the c or g file of its home rank, not to %v", to)
	}
	kingside := to.File() == 6
	rooks := p.castling & p.quad.Side(p.turn) & wing(king, kingside)
	if rooks == 0 {
		side := "queenside"
		if kingside {
			side = "kingside"
		}
		return illegal(NoCastlingRight, bit(king), "%s has no right to castle %s", title(p.turn), side)
	}
	if blockers := castlingWays[p.turn][king.File()][rooks.first().File()].empty & p.quad.Occupied(); blockers != 0 {
		return illegal(Blocked, blockers, "castling is blocked by %s", p.name(blockers))
	}
	if checkers := p.Checkers(); checkers != 0 {
		return illegal(KingInCheck, checkers|bit(king), "the king cannot castle out of check from %s", p.name(checkers))
	}
	for s := range between[king][to].Squares() {
		if attackers := p.quad.Attackers(s, p.turn.Other()); attackers != 0 {
			attacker := bit(attackers.first())
			return illegal(CastlingThroughCheck, attacker|bit(s), "castling passes through %v, which %s attacks", s, p.name(attacker))
		}
	}
	return p.explainCheck(p.castlingMove(rooks.first()))
}

// explainPromotion is for a legal move with the wrong promotion or none.
func (p *Position) explainPromotion(m Move, asked piece.Kind) error {
	if m.Promotion() == piece.None {
		return illegal(BadPromotion, bit(m.To()), "only a pawn that reaches the last rank promotes")
	}
	err := illegal(PromotionRequired, bit(m.To()), "the promotion names no piece")
	if asked != piece.None {
		err = illegal(BadPromotion, bit(m.To()), "a pawn cannot become a %v", asked)
	}
	return p.offer(err, p.appendMoves(nil, bit(m.From()), bit(m.To())))
}

func (p *Position) ambiguous(origins Bitboard, n notation) error {
	choices := slices.DeleteFunc(p.appendMoves(nil, origins, bit(n.to)), func(m Move) bool {
		return n.promotion.IsPromotion() && m.Promotion() != piece.None && m.Promotion() != n.promotion
	})
	return p.offer(illegal(AmbiguousMove, origins, "the move is ambiguous, as %s can go to %v", p.name(origins), n.to), choices)
}

func (p *Position) offer(err *IllegalMoveError, choices []Move) error {
	names := make([]string, len(choices))
	for i, m := range choices {
		names[i] = p.SAN(m)
	}
	err.Choices = choices
	err.why += ": write " + series(names, "or")
	return err
}

// noMover is for SAN that no piece comes close to.
func (p *Position) noMover(kind piece.Kind, n notation) error {
	err := illegal(CannotReach, bit(n.to), "it is %s's move, and no %v %v can go to %v", title(p.turn), p.turn, kind, n.to)
	if n.from != anywhere {
		err.why += " from there"
	}
	bishops := p.quad.Kind(piece.Bishop) & p.quad.Side(p.turn)
	if kind == piece.Pawn && n.from == fileA<<1 && p.legalOrigins(bishops, n.to) != 0 {
		err.why += fmt.Sprintf(" (for the bishop, write B%v)", n.to)
	}
	return err
}
