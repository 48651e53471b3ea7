package state

import (
	"fmt"
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// StoredScore returns an imported game's PGN as it was stored, if that is still
// its export, given its first and last entries. It needs no replay.
func StoredScore(first, last *journalv1.Entry) (_ string, current bool) {
	game := last.GetEvent().GetGame()
	// The writer made the score, so the tag has this form, and no other line does.
	return first.Score, last.GetEvent().GetKind() == boarddv1.EventKind_EVENT_KIND_IMPORTED &&
		strings.Contains(first.Score, "\n[Result \""+game.GetResult()+"\"]\n") &&
		(game.GetTermination() == "" || api.ShortTag(first.Tags, "Termination") != "")
}

// Export writes the game as PGN.
func (g *Game) Export() (*boarddv1.ExportGameResponse, error) {
	if g.IsLab() {
		return nil, api.NotNow("NO_REFEREE", "a lab board's moves are not chess, so PGN cannot hold them")
	}
	if score, current := StoredScore(g.first, g.last); current {
		return &boarddv1.ExportGameResponse{Pgn: score}, nil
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

// record keeps an imported game's annotations as far as its moves are still the game's.
func (g *Game) record() (record *pgn.Game, err error) {
	if record = (&pgn.Game{Start: g.referee.Start()}); g.first.Score != "" {
		if record, err = pgn.NewReader(strings.NewReader(g.first.Score)).Next(); err != nil {
			return nil, err
		}
	}
	game := g.View()
	plies, kept := g.plies(), 0
	for kept < min(len(plies), len(record.Moves)) && record.Moves[kept].Move == plies[kept].legal {
		kept++
	}
	overruled := game.Status == boarddv1.Status_STATUS_CHECKMATE || game.Status == boarddv1.Status_STATUS_STALEMATE
	if overruled && g.first.Score != "" && kept == len(plies) && kept == len(record.Moves) && record.Result != "*" && record.Result != game.Result {
		// Format 1 let a mate or a stalemate overrule the file. That result stands, and the file's is not lost.
		record.Comments = append(record.Comments, "The imported score gave the result "+record.Result+".")
	}
	record.Tags, record.Result = api.ExportTags(game, g.first.Tags), game.Result
	record.Moves = record.Moves[:kept]
	for _, p := range plies[kept:] {
		written := pgn.Ply{Move: p.legal}
		if p.timing != nil {
			left := int(p.timing.shown.Seconds())
			written.After = []string{fmt.Sprintf("[%%clk %d:%02d:%02d]", left/3600, left/60%60, left%60)}
		}
		record.Moves = append(record.Moves, written)
	}
	return record, nil
}
