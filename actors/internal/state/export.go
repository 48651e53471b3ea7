package state

import (
	"strings"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/actors/internal/timecontrol"
	"github.com/boardd/boardd/board/pgn"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// StoredScore returns an imported game's PGN as it was stored, if that is still
// its export, given its first and last entries. It needs no replay.
func StoredScore(first, last *journalv1.Entry) (_ string, current bool) {
	game := last.GetEvent().GetGame()
	return first.Score, last.GetEvent().GetKind() == boarddv1.EventKind_EVENT_KIND_IMPORTED &&
		last.Revision == nil && hasResult(first.Score, game.GetResult()) &&
		(game.GetTermination() == "" || tags.Short(first.Tags, "Termination") != "")
}

// Export writes the game as PGN.
func (g *Game) Export() (*boarddv1.ExportGameResponse, error) {
	if g.IsLab() {
		return nil, api.NotNow("NO_REFEREE", "a lab board's moves are not chess, so PGN cannot hold them")
	}
	if score, current := StoredScore(g.first, g.last); current {
		return &boarddv1.ExportGameResponse{Pgn: score}, nil
	}
	if g.isAsRevised() {
		return &boarddv1.ExportGameResponse{Pgn: g.score()}, nil
	}
	record, err := g.record()
	var text strings.Builder
	if err == nil {
		err = pgn.Write(&text, record)
	}
	if err != nil {
		return nil, api.NotNow("CANNOT_EXPORT", "the game cannot be written as PGN: %v", err)
	}
	return &boarddv1.ExportGameResponse{Pgn: text.String()}, nil
}

// readScore parses the game's score, which is empty unless it was imported. It
// also counts how many of the score's first moves are still the game's.
func (g *Game) readScore(plies []*game.Action) (record *pgn.Game, kept int, err error) {
	if g.score() == "" {
		return &pgn.Game{Start: g.Chess().Start()}, 0, nil
	}
	record, err = pgn.NewReader(strings.NewReader(g.score())).Next()
	if err != nil {
		return nil, 0, err
	}
	for kept < min(len(plies), len(record.Moves)) && record.Moves[kept].Move == plies[kept].Legal {
		kept++
	}
	return record, kept, nil
}

// record keeps an imported game's annotations as far as its moves are still the game's.
func (g *Game) record() (*pgn.Game, error) {
	game, plies := g.View(), g.plies()
	record, kept, err := g.readScore(plies)
	if err != nil {
		return nil, err
	}
	overruled := game.Status == boarddv1.Status_STATUS_CHECKMATE || game.Status == boarddv1.Status_STATUS_STALEMATE
	if overruled && g.score() != "" && kept == len(plies) && kept == len(record.Moves) && record.Result != "*" && record.Result != game.Result {
		// Format 1 let a mate or a stalemate overrule the file. That result stands, and the file's is not lost.
		record.Comments = append(record.Comments, "The imported score gave the result "+record.Result+".")
	}
	record.Tags, record.Result = tags.Export(game, g.first.Tags), game.Result
	record.Moves = record.Moves[:kept]
	fractions := timecontrol.HasFractions(g.clocks.control)
	readings := g.clocks.readings()
	for i := kept; i < len(plies); i++ {
		written := pgn.Ply{Move: plies[i].Legal}
		if readings != nil {
			written.After = []string{timecontrol.FormatClk(readings[i], fractions)}
		}
		record.Moves = append(record.Moves, written)
	}
	if game.CannotMate != api.Nobody {
		// No tag of PGN can say why a flag or a resignation is a draw.
		addLastComment(record, "A "+storedEnding(game).String()+".")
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
