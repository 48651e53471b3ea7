package board

import (
	"slices"

	"github.com/boardd/boardd/piece"
)

// moveSet holds a position's legal moves as sets of target squares, which can
// be counted without being listed.
type moveSet struct {
	count int

	movers  Bitboard     // the squares whose entry in targets is current
	targets [64]Bitboard // for all but pawns

	push, double, west, east Bitboard // where pawns arrive, by the way they come
	enPassant                Bitboard // the pawns that can capture so
	castling                 Bitboard // the rooks that can castle
}

// generate finds the legal moves directly, with no make-and-test: a mask of
// the squares that answer a check, and the lines along which pieces are pinned,
// cut each piece's targets.
func (p *Position) generate(set *moveSet) {
	q := p.quad
	occupied, ours := q.Occupied(), q.Side(p.turn)
	theirs := occupied &^ ours
	king := (q.kings() & ours).first()
	diagonal, straight := q.diagonal(), q.straight()

	checkers := theirs & (pawnAttacks[p.turn&1][king]&q.pawns() | knightAttacks[king]&q.knights())
	checkers, diagonalPins := pins(king, bishopRays[king]&diagonal&theirs, occupied, checkers)
	checkers, straightPins := pins(king, rookRays[king]&straight&theirs, occupied, checkers)

	allowed := ^ours
	if checkers.several() {
		allowed = 0
	} else if checkers != 0 {
		allowed = checkers | between[king][checkers.first()]
	}

	count := p.generateKing(set, king, ours, checkers != 0)
	knights := q.knights() & ours &^ (diagonalPins | straightPins)
	for rest := knights; rest != 0; rest &= rest - 1 {
		from := rest.first()
		targets := knightAttacks[from] & allowed
		set.targets[from] = targets
		count += targets.Count()
	}
	// A pinned slider cannot cross to another pin of its own sort: those
	// lines meet only at the king.
	open := ^ours // a slider with none of these beside it is walled in
	bishops := diagonal & ours &^ straightPins & diagonalNeighbours(open)
	for rest := bishops; rest != 0; rest &= rest - 1 {
		from := rest.first()
		targets := bishopAttacks(from, occupied) & allowed
		if diagonalPins.Test(from) {
			targets &= diagonalPins
		}
		set.targets[from] = targets
		count += targets.Count()
	}
	rooks := straight & ours &^ diagonalPins & straightNeighbours(open)
	for rest := rooks; rest != 0; rest &= rest - 1 {
		from := rest.first()
		targets := rookAttacks(from, occupied) & allowed
		if straightPins.Test(from) {
			targets &= straightPins
		}
		count += targets.Count()
		if bishops.Test(from) {
			targets |= set.targets[from]
		}
		set.targets[from] = targets
	}
	set.movers = bit(king) | knights | bishops | rooks
	set.count = count + p.generatePawns(set, ours, allowed, diagonalPins, straightPins)
}

// These two also let a few squares wrap round the board's edge, which only costs a needless lookup.
func diagonalNeighbours(b Bitboard) Bitboard { return b<<7 | b<<9 | b>>7 | b>>9 }
func straightNeighbours(b Bitboard) Bitboard { return b<<1 | b<<8 | b>>1 | b>>8 }

// pins looks from the king at each enemy slider on its lines. With nothing
// between, the slider gives check; with one piece between, the line is a pin.
// If that piece is the enemy's own, no move of ours starts on the line.
func pins(king piece.Square, sliders, occupied, checkers Bitboard) (allCheckers, lines Bitboard) {
	for ; sliders != 0; sliders &= sliders - 1 {
		line := between[king&63][sliders.first()]
		if blockers := line & occupied; blockers == 0 {
			checkers |= sliders & -sliders
		} else if !blockers.several() {
			lines |= line | sliders&-sliders
		}
	}
	return checkers, lines
}

func (p *Position) generatePawns(set *moveSet, ours, allowed, diagonalPins, straightPins Bitboard) int {
	occupied, pawns := p.quad.Occupied(), p.quad.pawns()&ours
	up := 8 * p.turn.Forward()

	pushers := pawns &^ diagonalPins
	push := ((pushers &^ straightPins).shift(up) | (pushers&straightPins).shift(up)&straightPins) &^ occupied
	double := (push & rankMask(2+3*int(p.turn))).shift(up) &^ occupied & allowed
	push &= allowed

	free, pinned := pawns&^straightPins&^diagonalPins, pawns&diagonalPins
	victims := occupied & allowed
	west := ((free &^ fileA).shift(up-1) | (pinned&^fileA).shift(up-1)&diagonalPins) & victims
	east := ((free &^ fileH).shift(up+1) | (pinned&^fileH).shift(up+1)&diagonalPins) & victims

	set.push, set.double, set.west, set.east, set.enPassant = push, double, west, east, 0
	count := (push | double | west).Count() + east.Count()
	if (push|west|east)&endRanks != 0 {
		count += 3 * (((push | west) & endRanks).Count() + (east & endRanks).Count())
	}
	if p.enPassant != 0 {
		set.enPassant = p.enPassantCapturers(p.enPassant)
		count += set.enPassant.Count()
	}
	return count
}

// enPassantCapturers tries each capture in full. Two pawns leave one rank at
// once, which the pin lines cannot foresee.
func (p *Position) enPassantCapturers(to piece.Square) Bitboard {
	q, them := p.quad, p.turn.Other()
	capturers := pawnAttacks[them&1][to&63] & q.pawns() & q.Side(p.turn)
	for rest := capturers; rest != 0; rest &= rest - 1 {
		from := rest.first()
		after := q.Occupied() ^ bit(from) ^ bit(to) ^ bit(piece.At(to.File(), from.Rank()))
		if q.attackers(q.king(p.turn), them, after) != 0 {
			capturers.Clear(from)
		}
	}
	return capturers
}

func (p *Position) generateKing(set *moveSet, king piece.Square, ours Bitboard, inCheck bool) int {
	steps, wanted := kingAttacks[king&63]&^ours, Bitboard(0)
	var rooks Bitboard
	for rest := p.castling & ours; rest != 0 && !inCheck; rest &= rest - 1 {
		if way := &castlingWays[p.turn&1][king&7][rest.first()&7]; way.empty&p.quad.Occupied() == 0 {
			rooks, wanted = rooks|rest&-rest, wanted|way.safe
		}
	}
	if wanted |= steps; wanted != 0 {
		danger := p.attacked(wanted, p.quad.Occupied()^bit(king))
		steps &^= danger
		for rest := rooks; rest != 0; rest &= rest - 1 {
			if !p.castlesSafely(king, rest.first(), danger) {
				rooks &^= rest & -rest
			}
		}
	}
	set.targets[king&63], set.castling = steps, rooks
	return (steps | rooks).Count()
}

func (p *Position) castlesSafely(king, rook piece.Square, danger Bitboard) bool {
	if castlingWays[p.turn&1][king&7][rook&7].safe&danger != 0 {
		return false
	}
	// In Chess960 the rook may have been the king's shield along the rank.
	kingTo, _ := castledSquares(king, rook)
	raiders := p.quad.straight() & p.quad.Side(p.turn.Other()) & rankMask(king.Rank())
	return raiders == 0 || rookAttacks(kingTo, p.quad.Occupied()^bit(rook))&raiders == 0
}

// attacked returns those of a few squares that the waiting side attacks. It
// looks out from each, and seldom needs a table: most have no slider on their lines.
func (p *Position) attacked(squares, occupied Bitboard) Bitboard {
	q := p.quad
	theirs := q.Side(p.turn.Other())
	pawns, down := q.pawns()&theirs, -8*p.turn.Forward()
	knights, diagonal, straight := q.knights()&theirs, q.diagonal()&theirs, q.straight()&theirs
	danger := (pawns &^ fileA).shift(down-1) | (pawns &^ fileH).shift(down+1) | kingAttacks[(q.kings()&theirs).first()]
	for rest := squares &^ danger; rest != 0; rest &= rest - 1 {
		s := rest.first()
		attackers := knightAttacks[s] & knights
		if bishopRays[s]&diagonal != 0 {
			attackers |= bishopAttacks(s, occupied) & diagonal
		}
		if rookRays[s]&straight != 0 {
			attackers |= rookAttacks(s, occupied) & straight
		}
		if attackers != 0 {
			danger |= rest & -rest
		}
	}
	return danger
}

// list appends the set's moves that start in from and have their target in to.
func (p *Position) list(moves []Move, set *moveSet, from, to Bitboard) []Move {
	q := p.quad
	for rest := set.movers & from; rest != 0; rest &= rest - 1 {
		origin := rest.first()
		moving := q.At(origin)
		for targets := set.targets[origin] & to; targets != 0; targets &= targets - 1 {
			moves = append(moves, newMove(origin, targets.first(), moving, q.At(targets.first())))
		}
	}
	up := 8 * p.turn.Forward()
	moves = p.listPawns(moves, set.push&to, from, up)
	moves = p.listPawns(moves, set.double&to, from, 2*up)
	moves = p.listPawns(moves, set.west&to, from, up-1)
	moves = p.listPawns(moves, set.east&to, from, up+1)
	for rest := set.enPassant & from; rest != 0 && to.Test(p.enPassant); rest &= rest - 1 {
		pawn, victim := piece.Of(p.turn, piece.Pawn), piece.Of(p.turn.Other(), piece.Pawn)
		moves = append(moves, newMove(rest.first(), p.enPassant, pawn, victim).with(enPassantFlag))
	}
	for rest := set.castling & to; rest != 0 && from.Test(q.king(p.turn)); rest &= rest - 1 {
		moves = append(moves, p.castlingMove(rest.first()))
	}
	return moves
}

func (p *Position) castlingMove(rook piece.Square) Move {
	return newMove(p.quad.king(p.turn), rook, piece.Of(p.turn, piece.King), piece.Blank).with(castlingFlag)
}

func (p *Position) listPawns(moves []Move, targets, from Bitboard, step int) []Move {
	pawn := piece.Of(p.turn, piece.Pawn)
	for targets &= from.shift(step); targets != 0; targets &= targets - 1 {
		to := targets.first()
		m := newMove(piece.Square(int(to)-step), to, pawn, p.quad.At(to))
		if endRanks.Test(to) {
			moves = append(moves, m.promoting(piece.Queen), m.promoting(piece.Rook), m.promoting(piece.Bishop))
			m = m.promoting(piece.Knight)
		}
		moves = append(moves, m)
	}
	return moves
}

const anywhere = ^Bitboard(0)

func (p *Position) appendMoves(moves []Move, from, to Bitboard) []Move {
	var set moveSet
	p.generate(&set)
	return p.list(moves, &set, from, to)
}

// AppendMoves appends the legal moves. It allocates only if moves lacks the
// room; no position of a real game has more than 218.
func (p Position) AppendMoves(moves []Move) []Move { return p.appendMoves(moves, anywhere, anywhere) }

// Moves returns the legal moves.
func (p Position) Moves() []Move { return p.AppendMoves(nil) }

// MovesFrom returns the legal moves of the piece on one square.
func (p Position) MovesFrom(s piece.Square) []Move { return p.appendMoves(nil, bit(s), anywhere) }

// CountMoves returns the number of legal moves, without listing them.
func (p Position) CountMoves() int {
	var set moveSet
	p.generate(&set)
	return set.count
}

// IsLegal reports whether m is one of the position's legal moves.
func (p Position) IsLegal(m Move) bool {
	var room [4]Move
	return slices.Contains(p.appendMoves(room[:0], bit(m.From()), bit(m.target())), m)
}
