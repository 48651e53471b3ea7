package state

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func (g *Game) export() (*boarddv1.ExportGameResponse, error) {
	if g.IsLab() {
		return nil, api.NotNow("NO_REFEREE", "a lab board's moves are not chess, so PGN cannot hold them")
	}
	if g.last.Event.Kind == boarddv1.EventKind_EVENT_KIND_IMPORTED {
		return &boarddv1.ExportGameResponse{Pgn: g.first.Score}, nil
	}
	record, err := g.heading()
	var text strings.Builder
	if err == nil {
		g.writeMoves(record)
		err = pgn.Write(&text, record)
	}
	if err != nil {
		return nil, api.NotNow("CANNOT_EXPORT", "the game cannot be written as PGN: %v", err)
	}
	return &boarddv1.ExportGameResponse{Pgn: text.String()}, nil
}

// heading returns the record to fill: an imported game's own, or a new one.
func (g *Game) heading() (*pgn.Game, error) {
	if g.first.Score != "" {
		return pgn.NewReader(strings.NewReader(g.first.Score)).Next()
	}
	game := g.View()
	record := &pgn.Game{Start: g.referee.Start(), Tags: pgn.Tags{{Name: "Date", Value: game.CreateTime.AsTime().Format("2006.01.02")}}}
	for _, tag := range g.first.Tags {
		record.Tags.Set(tag.Name, tag.Value)
	}
	record.Tags.Set("White", cmp.Or(game.White, "?"))
	record.Tags.Set("Black", cmp.Or(game.Black, "?"))
	if control := g.clocks.control; control != nil {
		seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }
		record.Tags.Set("TimeControl", seconds(control.Base.AsDuration())+"+"+seconds(control.GetIncrement().AsDuration()))
	}
	return record, nil
}

// writeMoves keeps a record's annotations as far as its moves are still the game's.
func (g *Game) writeMoves(record *pgn.Game) {
	plies, kept := g.plies(), 0
	for kept < min(len(plies), len(record.Moves)) && record.Moves[kept].Move == plies[kept].legal {
		kept++
	}
	record.Moves = record.Moves[:kept]
	for _, p := range plies[kept:] {
		written := pgn.Ply{Move: p.legal}
		if p.timing != nil {
			left := int(p.timing.after[p.moving.Color()].Seconds())
			written.After = []string{fmt.Sprintf("[%%clk %d:%02d:%02d]", left/3600, left/60%60, left%60)}
		}
		record.Moves = append(record.Moves, written)
	}

	game, termination := g.View(), "normal"
	record.Result = [...]string{api.Nobody: "1/2-1/2", boarddv1.Color_COLOR_WHITE: "1-0", boarddv1.Color_COLOR_BLACK: "0-1"}[game.Winner]
	switch game.Status {
	case boarddv1.Status_STATUS_ONGOING:
		record.Result, termination = "*", "unterminated"
	case boarddv1.Status_STATUS_ABORTED:
		record.Result, termination = "*", "abandoned"
	case boarddv1.Status_STATUS_TIMEOUT:
		termination = "time forfeit"
	case boarddv1.Status_STATUS_ADJUDICATION:
		termination = "adjudication"
	default:
	}
	record.Tags.Set("Termination", termination)
}
