package state

import (
	"cmp"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/actors/internal/timecontrol"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/board"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// FirstEntry returns the journal entry that creates a game.
func FirstEntry(id string, request *boarddv1.CreateGameRequest, graces []api.Grace, now clocks.Instant) (*journalv1.Entry, error) {
	fen, err := startingFEN(request)
	if err != nil {
		return nil, err
	}
	control, err := timecontrol.Read(request.TimeControl)
	if err != nil {
		return nil, err
	}
	start := &boarddv1.Game{
		Id: id, Fen: fen, Lab: request.Lab, PlayOn: request.PlayOn, Seated: request.Seated,
		White: cmp.Or(request.White, tags.Short(request.Tags, "White")), Black: cmp.Or(request.Black, tags.Short(request.Tags, "Black")),
		Clocks: &boarddv1.Clocks{Control: control}, ForfeitNoShow: request.ForfeitNoShow,
		Chess960: request.Chess960 || request.Chess960Position != nil, CreateTime: timestamppb.New(now.Wall),
	}
	if request.FirstMoveTimeout != nil {
		start.FirstMoveTimeout = durationpb.New(request.FirstMoveTimeout.AsDuration())
	}
	tags.SetEventAndDate(start, request.Tags)
	g, err := begin(start)
	if err != nil {
		return nil, api.Invalid("INVALID_FEN", "%v", err)
	}
	created := g.nextView(start, &viewRoom{})
	g.clocks.Start(now.Uptime, graces)
	g.last = &journalv1.Entry{
		Event:     &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_CREATED, Game: created, Time: start.CreateTime},
		RequestId: request.RequestId, Tags: tags.Copy(request.Tags),
	}
	g.storeTime(g.last, now)
	g.last.Summary = search.Summarize(created, request.Tags)
	return g.last, nil
}

func startingFEN(request *boarddv1.CreateGameRequest) (string, error) {
	switch {
	case request.Chess960Position != nil && request.Fen != "":
		return "", api.BadField("chess960_position", "cannot be given together with a FEN")
	case request.Chess960Position != nil:
		position, err := board.Chess960Position(int(request.GetChess960Position()))
		if err != nil {
			return "", api.BadField("chess960_position", "%v", err)
		}
		return position.FEN(), nil
	case request.Fen != "":
		return request.Fen, nil
	case request.Lab:
		return view.LabFEN(board.Quad{}), nil
	default:
		return board.StartPosition().FEN(), nil
	}
}

// begin returns a game that starts as described.
func begin(start *boarddv1.Game) (g Game, err error) {
	if g.playOn = start.GetPlayOn(); start.GetLab() {
		pieces, err := board.ParsePlacement(start.GetFen())
		g.Core = game.NewLab(pieces)
		return g, err
	}
	parse := board.ParseFEN
	if start.GetChess960() {
		parse = board.ParseChess960FEN
	}
	position, err := parse(start.GetFen())
	if err != nil {
		return g, err
	}
	g.Core = game.New(position, board.Rules{PlayOn: g.playOn})
	g.clocks = clocks.New(start.GetClocks().GetControl())
	return g, nil
}
