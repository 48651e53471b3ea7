package view

import (
	"strings"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/actors/internal/timecontrol"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// PGN writes a game that is no lab board. A last comment is added unless it is empty.
func (g Game) PGN(lastComment string) (string, error) {
	record, err := g.record()
	if err != nil {
		return "", err
	}
	if lastComment != "" {
		addLastComment(record, lastComment)
	}
	var text strings.Builder
	err = pgn.Write(&text, record)
	return text.String(), err
}

// readScore parses the game's score, which is empty unless it was imported. It
// also counts how many of the score's first moves are still the game's.
func (g Game) readScore(plies []*game.Action) (record *pgn.Game, kept int, err error) {
	if g.Score == "" {
		return &pgn.Game{Start: g.Core.Chess().Start()}, 0, nil
	}
	record, err = pgn.NewReader(strings.NewReader(g.Score)).Next()
	if err != nil {
		return nil, 0, err
	}
	for kept < min(len(plies), len(record.Moves)) && record.Moves[kept].Move == plies[kept].Legal {
		kept++
	}
	return record, kept, nil
}

// record keeps an imported game's annotations as far as its moves are still the game's.
func (g Game) record() (*pgn.Game, error) {
	game, plies := g.Latest, g.Core.Plies()
	record, kept, err := g.readScore(plies)
	if err != nil {
		return nil, err
	}
	overruled := game.Status == boarddv1.Status_STATUS_CHECKMATE || game.Status == boarddv1.Status_STATUS_STALEMATE
	if overruled && g.Score != "" && kept == len(plies) && kept == len(record.Moves) && record.Result != "*" && record.Result != game.Result {
		// Format 1 let a mate or a stalemate overrule the file. That result stands, and the file's is not lost.
		record.Comments = append(record.Comments, "The imported score gave the result "+record.Result+".")
	}
	record.Tags, record.Result = tags.Export(game, g.Tags), game.Result
	record.Moves = record.Moves[:kept]
	fractions := timecontrol.HasFractions(g.Clocks.Control())
	readings := g.Clocks.Readings()
	for i := kept; i < len(plies); i++ {
		written := pgn.Ply{Move: plies[i].Legal}
		if readings != nil {
			written.After = []string{timecontrol.FormatClk(readings[i], fractions)}
		}
		record.Moves = append(record.Moves, written)
	}
	return record, nil
}

func addLastComment(record *pgn.Game, text string) {
	comments := &record.Comments
	if len(record.Moves) > 0 {
		comments = &record.Moves[len(record.Moves)-1].After
	}
	*comments = append(*comments, text)
}
