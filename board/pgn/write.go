package pgn

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

const maxColumns = 79

// Write writes a game and a blank line, in UTF-8, with one call of w.Write. The
// layout is the standard's, but tags beyond the roster keep their order.
//
// Text stays in its place whatever it holds: line ends become spaces, braces
// in a comment become round brackets, and what a tag's name may not hold becomes
// "_". A game that a [Reader] would refuse, for an illegal move or for its
// size, is an error, and nothing is written.
func Write(w io.Writer, game *Game) error {
	result := cmp.Or(game.Result, unfinished)
	if known, err := ParseResult(result); known != result {
		return cmp.Or(err, fmt.Errorf("the result %q is written %s", result, known))
	}
	var p page
	p.tags(exportTags(game, result))
	p.comments(game.Comments)
	p.moves(game.start(), game.Moves, 0)
	p.word(result)
	p.flush()
	if p.text = append(p.text, "\n\n"...); len(p.text) > maxGameBytes {
		p.fail(errLongGame)
	}
	if p.err != nil {
		return p.err
	}
	_, err := w.Write(p.text)
	return err
}

// exportTags returns the roster, then the tags that set the game up, then the rest.
func exportTags(game *Game, result string) Tags {
	const rosterSize = 7
	tags := slices.Clone(keyTags[:rosterSize])
	for i, tag := range tags {
		tags[i].Value = cmp.Or(game.Tags.Get(tag.Name), tag.Value)
	}
	tags.Set("Result", result)
	start := game.start()
	if name := game.Tags.Get("Variant"); start.IsChess960() {
		tags.Set("Variant", "Chess960")
	} else if rules := variantNamed(name); name != "" && (rules == standard || rules == unnamed) {
		tags.Set("Variant", name)
	}
	if start != standardStart {
		tags = append(tags, Tag{"SetUp", "1"}, Tag{"FEN", start.FEN()})
	}
	for _, tag := range game.Tags {
		if sameName(tag.Name, "PlyCount") {
			tag.Value = strconv.Itoa(len(game.Moves))
		}
		if !isKeyTag(tag.Name) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// page is a game's text as it is being laid out.
type page struct {
	text    []byte
	column  int
	pending []byte // the last word, which is placed once no bracket can join it
	joined  bool   // the next word joins the pending one
	err     error  // the first thing wrong
}

func (p *page) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *page) tags(tags Tags) {
	if len(tags) > maxTags {
		p.fail(errManyTags)
	}
	for _, tag := range tags {
		line := "[" + safeTagName(tag.Name) + ` "` + safeTagValue(tag.Value) + `"]`
		if len(line) > maxTagBytes {
			p.fail(errLongTag)
		}
		p.text = append(append(p.text, line...), '\n')
	}
	p.text = append(p.text, '\n')
}

func (p *page) moves(position board.Position, plies []Ply, depth int) {
	if depth > maxDepth {
		p.fail(errDeep)
	}
	// Black's move has a number only where it does not directly follow White's.
	interrupted := true
	for i := 0; i < len(plies) && p.err == nil; i++ {
		ply := &plies[i]
		if p.comments(ply.Before) || interrupted || position.Turn() == piece.White {
			p.word(moveNumber(&position))
		}
		next := p.move(position, ply.Move, depth)
		for _, glyph := range ply.NAGs {
			p.word("$" + strconv.Itoa(int(glyph)))
		}
		interrupted = p.comments(ply.After)
		for _, variation := range ply.Variations {
			if len(variation) > 0 {
				p.word("(")
				p.joined = true
				p.moves(position, variation, depth+1)
				p.closeVariation()
				interrupted = true
			}
		}
		position = next
	}
}

// move writes a move, and returns the position after it.
func (p *page) move(position board.Position, move board.Move, depth int) board.Position {
	switch {
	case move == board.Move{}:
		p.fail(checkPass(position, depth))
	case !position.IsLegal(move):
		p.fail(fmt.Errorf("%s %v is not legal in %s", moveNumber(&position), move, position.FEN()))
	}
	if p.err != nil {
		return position
	}
	p.word(position.SAN(move))
	return position.After(move)
}

func (p *page) closeVariation() {
	p.joined = len(p.pending) < maxColumns
	p.word(")")
}

// comments reports whether it wrote any.
func (p *page) comments(comments []string) (wrote bool) {
	for _, comment := range comments {
		start := p.size()
		switch comment = safeComment(comment); {
		case comment == "":
			continue
		case len(comment) < maxColumns/2:
			// Kept whole, for programs that look for [%clk ...] line by line.
			p.word("{" + comment + "}")
		default:
			for word := range strings.SplitSeq("{"+comment+"}", " ") {
				p.word(word)
			}
		}
		if p.size()-start > maxCommentBytes+len(" {}") {
			p.fail(errLongComment)
		}
		wrote = true
	}
	return wrote
}

func (p *page) size() int { return len(p.text) + len(p.pending) }

func (p *page) word(word string) {
	if !p.joined {
		p.flush()
	}
	p.pending, p.joined = append(p.pending, word...), false
}

// flush places the pending word, on a new line if this one has no room.
func (p *page) flush() {
	if len(p.pending) == 0 {
		return
	}
	if p.column > 0 && p.column+1+len(p.pending) > maxColumns {
		p.text, p.column = append(p.text, '\n'), 0
	}
	// In the first column, other programs take these for an escape and a tag
	// even inside a comment.
	if p.column > 0 || p.pending[0] == '%' || p.pending[0] == '[' {
		p.text = append(p.text, ' ')
		p.column++
	}
	p.text = append(p.text, p.pending...)
	p.column += len(p.pending)
	p.pending = p.pending[:0]
}
