package actors_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestALabBoard(t *testing.T) {
	order := func(from, to string) *boarddv1.MoveToRequest {
		return &boarddv1.MoveToRequest{GameId: "g", FromSquare: from, ToSquare: to}
	}
	underBothDispatchers(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Lab: true})
		for square, kind := range map[string]boarddv1.Kind{"c1": boarddv1.Kind_KIND_BISHOP, "e5": boarddv1.Kind_KIND_PAWN, "e1": boarddv1.Kind_KIND_KING} {
			r.must(&boarddv1.ReplaceRequest{GameId: "g", Square: square, Kind: kind, Color: boarddv1.Color_COLOR_WHITE})
		}
		for request, want := range map[*boarddv1.TestMoveRequest]string{
			{FromSquare: "c1", ToSquare: "f4", Xtra: "x"}:    "true [d2 e3] x",
			{FromSquare: "e1", ToSquare: "g1"}:               "false [] ",
			{FromSquare: "e1", ToSquare: "g1", Castle: true}: "true [f1] ",
			{FromSquare: "a1", ToSquare: "a2"}:               "false [] ",
		} {
			request.GameId = "g"
			if v := r.must(request).(*boarddv1.TestMoveResponse); fmt.Sprintf("%v %v %s", v.Yes, v.Traversed, v.Xtra) != want || v.Objection != nil {
				r.Errorf("%v: got %v", request, v)
			}
		}
		moved := r.change(order("c1", "f4"))
		for range 10 { // more than the restart budget, which these do not spend
			r.refuses(order("f4", "f5"), codes.FailedPrecondition, "CANNOT_MOVETO")
			r.refuses(order("f4", "e5"), codes.FailedPrecondition, "CAPTURING_SAME_TEAM")
			r.refuses(&boarddv1.SendUnknownRequest{GameId: "g", Square: "f4", Name: "dance"}, codes.InvalidArgument, "UNKNOWN_MESSAGE")
			r.must(&boarddv1.DoneRequest{GameId: "g", Square: "f4"})
		}
		r.holds(map[string]string{"c1": "blank", "f4": "WHITE BISHOP c1-f4", "f5": "blank", "e5": "WHITE PAWN"})
		if stats := r.Stats(); stats.Restarts != 40 || stats.Rebuilds+stats.Timeouts != 0 || !proto.Equal(r.game(), moved) {
			r.Errorf("%+v", stats)
		}

		r.refuses(move("f4f5"), codes.FailedPrecondition, "CANNOT_REACH") // MakeMove asks first
		r.refuses(move("Bg5"), codes.InvalidArgument, "UNREADABLE_MOVE")
		r.refuses(&boarddv1.ResignRequest{GameId: "g"}, codes.FailedPrecondition, "NO_REFEREE")
		r.play("f4-d6") // through the pawn, which no square can know
		r.must(&boarddv1.ReplaceRequest{GameId: "g", Square: "d6", Kind: boarddv1.Kind_KIND_NONE})
		r.must(&boarddv1.UndoRequest{GameId: "g", Plies: 2})
		r.restart()
		r.holds(map[string]string{"f4": "WHITE BISHOP c1-f4", "d6": "blank"})
		r.must(&boarddv1.RedoRequest{GameId: "g", Plies: 2})
		r.must(&boarddv1.UndoRequest{GameId: "g"})
		r.holds(map[string]string{"f4": "blank", "d6": "WHITE BISHOP f4-d6 c1-f4"})
		if legal := r.must(&boarddv1.ListLegalMovesRequest{GameId: "g", Square: proto.String("d6")}).(*boarddv1.ListLegalMovesResponse); len(legal.Moves) != 10 {
			r.Errorf("the bishop has %v", legal.Moves)
		}
	})
}

func TestRawMessagesInARefereedGame(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start(corners, "")
		v := r.must(&boarddv1.TestCaptureRequest{GameId: "g", FromSquare: "a8", ToSquare: "a1"}).(*boarddv1.TestCaptureResponse)
		if !v.Yes || len(v.Traversed) != 6 || v.Objection.GetReason() != "WRONG_TURN" {
			r.Errorf("got %v", v)
		}
		r.refuses(&boarddv1.ReplaceRequest{GameId: "g", Square: "e1"}, codes.FailedPrecondition, "LAB_ONLY")
		r.refuses(&boarddv1.DoneRequest{GameId: "g", Square: "e1"}, codes.FailedPrecondition, "LAB_ONLY")
		r.refuses(&boarddv1.MoveToRequest{GameId: "g", FromSquare: "e1", ToSquare: "g1"}, codes.FailedPrecondition, "CANNOT_REACH")
		why := r.refuses(&boarddv1.MoveToRequest{GameId: "g", FromSquare: "e1", ToSquare: "a1", Castle: true}, codes.FailedPrecondition, "CANNOT_REACH")
		if why != "castling takes the king to the c or g file of its home rank, not to a1" {
			r.Error(why)
		}
		r.refuses(&boarddv1.MoveToRequest{GameId: "g", FromSquare: "b7", ToSquare: "b8"}, codes.InvalidArgument, "PROMOTION_REQUIRED")
		game := r.change(&boarddv1.MoveToRequest{GameId: "g", FromSquare: "e1", ToSquare: "g1", Castle: true})
		if game.LastMove.San != "O-O" || r.Stats().Restarts != 0 {
			r.Errorf("got %v", game)
		}
	})
}

func TestARefusalSaysWhoAndWhy(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "d4 e6 Nc3 Bb4")
		for text, want := range map[string]string{
			"Ne4":  "the knight on c3 is pinned by the bishop on b4 map[refused_by:coordinator squares:c3,b4] [testmove yes]",
			"g1g3": "a knight cannot go from g1 to g3 map[refused_by:g1 squares:g1,g3] [testmove no]",
		} {
			_, err := r.try(&boarddv1.MakeMoveRequest{GameId: "g", Move: text, Trace: true})
			refused := new(actors.Error)
			errors.As(err, &refused)
			var names []string
			for _, m := range refused.Trace {
				names = append(names, m.Name)
			}
			if got := fmt.Sprint(refused.Message, " ", refused.Metadata, " ", names); got != want {
				r.Errorf("%s: got %s", text, got)
			}
		}
	})
}

func TestEndingsSurviveARestartAndCanBeUndone(t *testing.T) {
	for want, end := range map[string]proto.Message{
		"STATUS_RESIGNATION COLOR_BLACK":                &boarddv1.ResignRequest{GameId: "g"},
		"STATUS_RESIGNATION COLOR_WHITE":                &boarddv1.ResignRequest{GameId: "g", Color: boarddv1.Color_COLOR_BLACK},
		"STATUS_THREEFOLD_REPETITION COLOR_UNSPECIFIED": &boarddv1.ClaimDrawRequest{GameId: "g"},
		"STATUS_FIFTY_MOVES COLOR_UNSPECIFIED":          &boarddv1.ClaimDrawRequest{GameId: "g", Claim: boarddv1.Claim_CLAIM_FIFTY_MOVES},
	} {
		bubble(t, func(r *rig) {
			r.start("6k1/7p/8/8/8/8/8/R5K1 w - - 95 90", "Rb1 Kh8 Ra1 Kg8")
			r.refuses(&boarddv1.ClaimDrawRequest{GameId: "g"}, codes.FailedPrecondition, "NO_CLAIM")
			r.play("Rb1 Kh8 Ra1 Kg8")
			if game := r.change(end); fmt.Sprint(game.Status, game.Winner) != want || len(game.Claimable) != 0 {
				r.Errorf("got %v, want %s", game, want)
			}
			r.restart()
			r.refuses(move("Rb1"), codes.FailedPrecondition, "GAME_OVER")
			r.refuses(end, codes.FailedPrecondition, "GAME_OVER")
			if game := r.change(&boarddv1.UndoRequest{GameId: "g"}); game.Status != boarddv1.Status_STATUS_ONGOING || game.Ply != 7 || game.Redoable != 1 {
				r.Errorf("undone to %v", game)
			}
			r.audit()
		})
	}
}

func TestPaging(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start(corners, "O-O Kd7 e6+ Kxe6 bxa8=Q")
		var pages []string
		request := &boarddv1.ListMovesRequest{GameId: "g", PageSize: 2}
		for range 3 {
			page := r.must(request).(*boarddv1.ListMovesResponse)
			for _, m := range page.Moves {
				pages = append(pages, m.San)
			}
			pages, request.PageToken = append(pages, "|"), page.NextPageToken
			if page.StartFen != corners+" 0 1" {
				r.Error(page.StartFen)
			}
		}
		if got := strings.Join(pages, " "); got != "O-O Kd7 | e6+ Kxe6 | bxa8=Q |" || request.PageToken != "" {
			r.Error(got)
		}
		request.PageToken = r.must(request).(*boarddv1.ListMovesResponse).NextPageToken
		r.must(&boarddv1.UndoRequest{GameId: "g"})
		r.refuses(request, codes.Aborted, "VERSION_MISMATCH")

		r.must(&boarddv1.CreateGameRequest{GameId: "h"})
		first := r.must(&boarddv1.ListGamesRequest{PageSize: 1}).(*boarddv1.ListGamesResponse)
		second := r.must(&boarddv1.ListGamesRequest{PageSize: 1, PageToken: first.NextPageToken}).(*boarddv1.ListGamesResponse)
		if first.Games[0].Id != "h" || !proto.Equal(second.Games[0], r.game()) || second.NextPageToken != "" {
			r.Errorf("got %v and %v", first, second)
		}
	})
}

func TestBadRequests(t *testing.T) {
	long := strings.Repeat("x", 129)
	bubble(t, func(r *rig) {
		before := r.start("", "e4")
		for _, request := range []proto.Message{
			&boarddv1.GetGameRequest{},
			&boarddv1.GetGameRequest{GameId: "a/b"},
			&boarddv1.CreateGameRequest{GameId: long},
			&boarddv1.CreateGameRequest{Chess960Position: proto.Uint32(960)},
			&boarddv1.CreateGameRequest{Chess960Position: proto.Uint32(1), Fen: corners},
			&boarddv1.MakeMoveRequest{GameId: "g", Move: "e5", RequestId: long},
			&boarddv1.WhatAmIRequest{GameId: "g", Square: "e9"},
			&boarddv1.WhatAmIRequest{GameId: "g", Square: "e4", Xtra: long},
			&boarddv1.TestMoveRequest{GameId: "g", FromSquare: "e4"},
			&boarddv1.MoveToRequest{GameId: "g", FromSquare: "e7", ToSquare: "e5", Promotion: 99},
			&boarddv1.ResignRequest{GameId: "g", Color: 7},
			&boarddv1.ListLegalMovesRequest{GameId: "g", Square: proto.String("z1")},
			&boarddv1.ListMovesRequest{GameId: "g", PageToken: "2-99"},
			&boarddv1.ListGamesRequest{PageToken: "x"},
		} {
			r.refuses(request, codes.InvalidArgument, "INVALID_FIELD")
		}
		r.refuses(&boarddv1.GetGameRequest{GameId: "nope"}, codes.NotFound, "GAME_NOT_FOUND")
		r.refuses(&boarddv1.CreateGameRequest{GameId: "g"}, codes.AlreadyExists, "GAME_EXISTS")
		r.refuses(&boarddv1.CreateGameRequest{Fen: "8/8"}, codes.InvalidArgument, "INVALID_FEN")
		r.refuses(&boarddv1.UndoRequest{GameId: "g", Plies: 1 << 31}, codes.FailedPrecondition, "NOTHING_TO_UNDO")
		r.refuses(&boarddv1.RedoRequest{GameId: "g"}, codes.FailedPrecondition, "NOTHING_TO_REDO")
		r.refuses(move(""), codes.InvalidArgument, "UNREADABLE_MOVE")
		if !proto.Equal(r.game(), before) || r.Stats().LiveGames != 1 {
			r.Errorf("the game is now %v, with %+v", r.game(), r.Stats())
		}
	})
}

// No move goes round the squares: with the moveto withheld, nothing is committed.
func TestNoMoveIsCommittedWithoutTheSquares(t *testing.T) {
	bubble(t, func(r *rig) {
		before := r.start("", "")
		r.inject(&boarddv1.InjectFaultRequest{Actor: "e2", Fault: boarddv1.Fault_FAULT_DROP, OnMessage: "moveto", Count: 1000})
		refused := r.refuses(move("e4"), codes.Unavailable, "ATTEMPTS_EXHAUSTED")
		if !strings.Contains(refused, "no answer from e2, e4") || !proto.Equal(r.game(), before) {
			r.Errorf("%v leaves %v", refused, r.game())
		}
		r.play("d4")
	})
}

func TestASquareThatHoldsTheWrongThingIsFoundAndMended(t *testing.T) {
	for problem, corrupt := range map[string]func(*actorv1.Replace){
		"e4 is white pawn according to the mirror, but black queen according to its actor": func(m *actorv1.Replace) { m.Piece = uint32(piece.Of(piece.Black, piece.Queen)) },
		"e4 has one history according to the mirror, and another according to its actor":   func(m *actorv1.Replace) { m.History = nil },
	} {
		bubble(t, func(r *rig) {
			r.start("", "e4 d5")
			remove := r.post().Intercept(func(parcel delivery.Parcel) (fate delivery.Fate) {
				if m, ok := parcel.Message.(*actorv1.Replace); ok {
					m = proto.CloneOf(m)
					corrupt(m)
					fate = delivery.Fate{Instead: m, Note: "corrupted"}
				}
				return fate
			})
			r.inject(&boarddv1.InjectFaultRequest{Actor: "e4", Fault: boarddv1.Fault_FAULT_CRASH})
			synctest.Wait()
			audit := r.must(&boarddv1.AuditRequest{GameId: "g"}).(*boarddv1.AuditResponse)
			if remove(); audit.Consistent || fmt.Sprint(audit.Problems) != "["+problem+"]" {
				r.Errorf("got %v", audit)
			}
			if strings.Contains(problem, "queen") {
				r.play("exd5")
				r.holds(map[string]string{"d5": "WHITE PAWN e4-d5xPAWN e2-e4"})
			}
		})
	}
}
