package tests

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Each is what White, whose move it is, might send. Black has offered a draw and asked for a takeback.
var changes = map[string]proto.Message{
	"GameService/MakeMove":        &boarddv1.MakeMoveRequest{Move: "d4"},
	"GameService/Undo":            &boarddv1.UndoRequest{},
	"GameService/Redo":            &boarddv1.RedoRequest{},
	"GameService/Resign":          &boarddv1.ResignRequest{Color: boarddv1.Color_COLOR_WHITE},
	"GameService/ClaimDraw":       &boarddv1.ClaimDrawRequest{},
	"GameService/OfferDraw":       &boarddv1.OfferDrawRequest{Color: boarddv1.Color_COLOR_WHITE},
	"GameService/AnswerDraw":      &boarddv1.AnswerDrawRequest{Accept: true},
	"GameService/OfferTakeback":   &boarddv1.OfferTakebackRequest{Color: boarddv1.Color_COLOR_WHITE},
	"GameService/AnswerTakeback":  &boarddv1.AnswerTakebackRequest{Accept: true},
	"GameService/DeleteGame":      &boarddv1.DeleteGameRequest{},
	"SquareService/MoveTo":        &boarddv1.MoveToRequest{FromSquare: "d2", ToSquare: "d4"},
	"SquareService/Replace":       &boarddv1.ReplaceRequest{Square: "d8"},
	"AdminService/AbortGame":      &boarddv1.AbortGameRequest{},
	"AdminService/AdjudicateGame": &boarddv1.AdjudicateGameRequest{},
	"AdminService/CorrectResult":  &boarddv1.CorrectResultRequest{Result: "1-0"},
	"AdminService/AdjustClock":    &boarddv1.AdjustClockRequest{Color: boarddv1.Color_COLOR_WHITE},
	"AdminService/StopClocks":     &boarddv1.StopClocksRequest{},
	"AdminService/RestartClocks":  &boarddv1.RestartClocksRequest{},
	"AdminService/EditGame":       &boarddv1.EditGameRequest{White: new("Ada")},
	"AdminService/LockGame":       &boarddv1.LockGameRequest{},
	"AdminService/UnlockGame":     &boarddv1.UnlockGameRequest{},
	"AdminService/ReissueSeat":    &boarddv1.ReissueSeatRequest{Color: boarddv1.Color_COLOR_WHITE},
}

func TestTheTableHasEveryChangingMethod(t *testing.T) {
	protoregistry.GlobalFiles.RangeFilesByPackage("boardd.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				method := service.Methods().Get(j)
				if name := string(service.Name() + "/" + method.Name()); method.Input().Fields().ByName("expected_version") != nil && changes[name] == nil {
					t.Errorf("%s is missing", name)
				}
			}
		}
		return true
	})
}

func TestNobodyGetsAroundASeat(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"with tokens":        {"--token", "player", "--admin-token", "admin"},
		"open to any player": {"--admin-token", "admin"},
	} {
		t.Run(name, func(t *testing.T) {
			s, asAdmin := serve(t, flags...), bearing(t.Context(), "admin")
			seat := func(id string) *boarddv1.CreateGameResponse {
				return must(s.CreateGame(asAdmin, &boarddv1.CreateGameRequest{GameId: id, Seated: true}))(t)
			}
			another := seat("another")
			for method, request := range changes {
				earlier := seat("g")
				must(s.DeleteGame(asAdmin, &boarddv1.DeleteGameRequest{GameId: "g"}))(t)
				game := seat("g")
				asWhite, asBlack := bearing(t.Context(), game.WhiteToken), bearing(t.Context(), game.BlackToken)
				for i, san := range strings.Fields("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8") {
					must(s.MakeMove([]context.Context{asWhite, asBlack}[i%2], &boarddv1.MakeMoveRequest{GameId: "g", Move: san}))(t)
				}
				must(s.OfferDraw(asBlack, &boarddv1.OfferDrawRequest{GameId: "g"}))(t)
				before := must(s.OfferTakeback(asBlack, &boarddv1.OfferTakebackRequest{GameId: "g"}))(t).Game

				request = proto.Clone(request)
				request.ProtoReflect().Set(request.ProtoReflect().Descriptor().Fields().ByName("game_id"), protoreflect.ValueOf("g"))
				isAdmins := strings.HasPrefix(method, "Admin") || strings.HasSuffix(method, "DeleteGame")
				for who, token := range map[string]string{
					"nobody": "", "a player": "player", "the admin": "admin", "Black": game.BlackToken, "another game's White": another.WhiteToken,
					"an earlier game's White": earlier.WhiteToken, "a forger": strings.Replace(game.BlackToken, "black", "white", 1),
				} {
					// Either side may claim a draw that is on the board.
					if (isAdmins && who == "the admin") || (who == "Black" && strings.HasSuffix(method, "ClaimDraw")) {
						continue
					}
					got := s.firstAnswer(token, "/boardd.v1."+method, request)
					if !strings.HasPrefix(got, "PermissionDenied") && !strings.HasPrefix(got, "Unauthenticated") && !strings.HasSuffix(got, "LAB_ONLY") {
						t.Errorf("%s from %s: %s", method, who, got)
					}
				}
				if now := must(s.GetGame(asBlack, &boarddv1.GetGameRequest{GameId: "g"}))(t); !proto.Equal(now.Game, before) || now.Seat != boarddv1.Color_COLOR_BLACK {
					t.Errorf("after %s the game is %v", method, now)
				}
				token := map[bool]string{true: "admin", false: game.WhiteToken}[isAdmins]
				nobodys := slices.Contains(strings.Fields("Undo Redo Replace OfferTakeback CorrectResult AdjustClock StopClocks RestartClocks"), method[strings.Index(method, "/")+1:])
				if got := s.firstAnswer(token, "/boardd.v1."+method, request); (got == "OK") == nobodys {
					t.Errorf("%s from its rightful caller: %s", method, got)
				}
				_, _ = s.DeleteGame(asAdmin, &boarddv1.DeleteGameRequest{GameId: "g"}) // it may be gone already
			}
		})
	}
}

func TestASeatsTokenAdmitsToOneGameAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "player", "--log-level", "debug")
	request := &boarddv1.CreateGameRequest{Seated: true, RequestId: "a secret"}
	game := must(s.CreateGame(bearing(t.Context(), "player"), request))(t)
	other := must(s.CreateGame(bearing(t.Context(), "player"), &boarddv1.CreateGameRequest{}))(t).Game.Id
	s.kill()
	s.start()
	if again := must(insist(bearing(t.Context(), "player"), s.CreateGame, request))(t); !proto.Equal(again, game) {
		t.Errorf("sent again, the creation gives %v", again)
	}
	for _, c := range []struct {
		method  string
		request proto.Message
		want    string
	}{
		{"GameService/MakeMove", &boarddv1.MakeMoveRequest{GameId: game.Game.Id, Move: "e4"}, "OK"},
		{"GameService/WatchGame", &boarddv1.WatchGameRequest{GameId: game.Game.Id}, "OK"},
		{"GameService/ExportGame", &boarddv1.ExportGameRequest{GameId: game.Game.Id}, "OK"},
		{"GameService/MakeMove", &boarddv1.MakeMoveRequest{GameId: other, Move: "e4"}, "PermissionDenied WRONG_GAME"},
		{"GameService/WatchGame", &boarddv1.WatchGameRequest{GameId: other}, "PermissionDenied WRONG_GAME"},
		{"GameService/ListGames", &boarddv1.ListGamesRequest{}, "PermissionDenied WRONG_GAME"},
		{"GameService/CreateGame", request, "PermissionDenied WRONG_GAME"},
		{"GameService/ImportGames", &boarddv1.ImportGamesRequest{Pgn: []byte("1. e4 *")}, "PermissionDenied WRONG_GAME"},
		{"DebugService/Audit", &boarddv1.AuditRequest{GameId: game.Game.Id}, "PermissionDenied ADMIN_ONLY"},
	} {
		if got := s.firstAnswer(game.WhiteToken, "/boardd.v1."+c.method, c.request); got != c.want {
			t.Errorf("%s %v: %s", c.method, c.request, got)
		}
	}
	if got := s.firstAnswer("player", boarddv1.GameService_WatchGame_FullMethodName, &boarddv1.WatchGameRequest{GameId: game.Game.Id}); got != "OK" {
		t.Errorf("an onlooker's watch: %s", got)
	}
	if contains(t, s.get(http.DefaultClient, "/metrics", game.WhiteToken), "401 "); strings.Contains(s.log.String(), "seat.") {
		t.Error("a token was logged")
	}
}
