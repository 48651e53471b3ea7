package actors

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// ExportGame is [Call] for an export, which leaves a sleeping game asleep.
func (gs *Games) ExportGame(ctx context.Context, request *boarddv1.ExportGameRequest) (*boarddv1.ExportGameResponse, error) {
	defer gs.visit(request.GameId)()
	return Call[*boarddv1.ExportGameResponse](ctx, gs, request)
}

func (l *ledger) export() (*boarddv1.ExportGameResponse, error) {
	if l.isLab() {
		return nil, refusal(codes.FailedPrecondition, "NO_REFEREE", "a lab board's moves are not chess, so PGN cannot hold them")
	}
	if l.last.Event.Kind == boarddv1.EventKind_EVENT_KIND_IMPORTED {
		return &boarddv1.ExportGameResponse{Pgn: l.first.Score}, nil
	}
	record, err := l.heading()
	var text strings.Builder
	if err == nil {
		l.writeMoves(record)
		err = pgn.Write(&text, record)
	}
	if err != nil {
		return nil, refusal(codes.FailedPrecondition, "CANNOT_EXPORT", "the game cannot be written as PGN: %v", err)
	}
	return &boarddv1.ExportGameResponse{Pgn: text.String()}, nil
}

// heading returns the record to fill: an imported game's own, or a new one.
func (l *ledger) heading() (*pgn.Game, error) {
	if l.first.Score != "" {
		return pgn.NewReader(strings.NewReader(l.first.Score)).Next()
	}
	game := l.committed()
	record := &pgn.Game{Start: l.game.Start(), Tags: pgn.Tags{{Name: "Date", Value: game.CreateTime.AsTime().Format("2006.01.02")}}}
	for _, tag := range l.first.Tags {
		record.Tags.Set(tag.Name, tag.Value)
	}
	record.Tags.Set("White", cmp.Or(game.White, "?"))
	record.Tags.Set("Black", cmp.Or(game.Black, "?"))
	if control := l.clocks.control; control != nil {
		seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }
		record.Tags.Set("TimeControl", seconds(control.Base.AsDuration())+"+"+seconds(control.GetIncrement().AsDuration()))
	}
	return record, nil
}

// writeMoves keeps a record's annotations as far as its moves are still the game's.
func (l *ledger) writeMoves(record *pgn.Game) {
	plies, kept := l.plies(), 0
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

	game, termination := l.committed(), "normal"
	record.Result = [...]string{nobody: "1/2-1/2", boarddv1.Color_COLOR_WHITE: "1-0", boarddv1.Color_COLOR_BLACK: "0-1"}[game.Winner]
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
