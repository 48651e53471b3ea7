package pgn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// branch is a line being played: the main line, or a variation.
type branch struct {
	plies              []Ply
	position, previous board.Position // after and before the last ply
	depth              int

	number   string   // written since the last ply
	attached bool     // a comment now would be about the last ply
	comments []string // waiting for the next ply
	glyphs   []uint8  // likewise
}

func (b *branch) last() *Ply { return &b.plies[len(b.plies)-1] }

// finish gives what still waits for a move to the last one.
func (b *branch) finish() error {
	if len(b.glyphs) > 0 {
		return errors.New("a glyph has no move to belong to")
	}
	if len(b.plies) > 0 {
		b.last().After, b.comments = append(b.last().After, b.comments...), nil
	}
	return nil
}

func (b *branch) comment(text string) {
	switch text = strings.Clone(oneLine(text)); {
	case text == "":
	case b.attached:
		b.last().After = append(b.last().After, text)
	default:
		b.comments = append(b.comments, text)
	}
}

func (b *branch) word(text string) error {
	// Nearly every word is a bare move, and goes straight to the board.
	end := text[len(text)-1]
	if len(text) > 1 && (end == '+' || end == '#') {
		end = text[len(text)-2]
	}
	if isLetter(text[0]) && (end >= '1' && end <= '8' || end == 'O') {
		return b.move(text)
	}
	move, glyphs := cutGlyphs(text)
	if text == "N" && b.number != "" { // no novelty, but a knight whose square has strayed
		move = text
	}
	if err := b.markedMove(move); err != nil {
		return err
	}
	if len(b.plies) == 0 {
		b.glyphs = append(b.glyphs, glyphs...)
		return nil
	}
	if move != "" && strings.HasPrefix(text, move+"+=") && glyphs[0] == whiteEdgeGlyph && b.position.InCheck() {
		glyphs[0] = equalGlyph // the plus was the check's
	}
	b.last().NAGs = append(b.last().NAGs, glyphs...)
	return nil
}

// markedMove plays a move, a null move, or a mark that strayed from its move.
func (b *branch) markedMove(text string) error {
	switch text {
	case "":
		return nil
	case "--", "Z0", "0000", "@@@@":
		if b.position.Turn() == piece.Black && b.number != "" && b.number[countDigits(b.number):] == "." {
			return fmt.Errorf("%s %s stands for White's move, but it is Black's", b.number, text)
		}
		if err := checkPass(b.position, b.depth); err != nil {
			return fmt.Errorf("%s %s: %w", moveNumber(&b.position), text, err)
		}
		b.add(board.Move{})
		return nil
	case "ep", "e.p", "e.p.", "e.p.+", "e.p.#", "(ep)", "(e.p.)":
		if len(b.plies) > 0 && b.last().Move.IsEnPassant() {
			return nil
		}
	case "+", "++", "#":
		if b.position.InCheck() {
			return nil
		}
	}
	return b.move(text)
}

func (b *branch) move(text string) error {
	move, err := b.position.ParseMove(text)
	if err != nil {
		return fmt.Errorf("%s %s: %w", moveNumber(&b.position), oneLine(text), err)
	}
	b.add(move)
	return nil
}

func (b *branch) add(move board.Move) {
	// The room is zeroed already, and most plies need no pointer written.
	if len(b.plies) == cap(b.plies) {
		b.plies = slices.Grow(b.plies, 1)
	}
	b.plies = b.plies[:len(b.plies)+1]
	ply := b.last()
	ply.Move, b.previous, b.attached, b.number = move, b.position, true, ""
	b.position.Make(move)
	if b.glyphs != nil || b.comments != nil {
		ply.NAGs, ply.Before, b.glyphs, b.comments = b.glyphs, b.comments, nil, nil
	}
}
