package tests

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// flood sends every call of the two services that a seat may reach, except to
// resign, again and again until ctx ends. It keeps each stream open.
func flood(ctx context.Context, conn *grpc.ClientConn, gameID string, senders *sync.WaitGroup) {
	for _, file := range []protoreflect.FileDescriptor{boarddv1.File_boardd_v1_game_service_proto, boarddv1.File_boardd_v1_square_service_proto} {
		service := file.Services().Get(0)
		for i := range service.Methods().Len() {
			method := service.Methods().Get(i)
			if method.Name() == "Resign" || method.Name() == "ClaimDraw" {
				continue
			}
			request, path := dynamicpb.NewMessage(method.Input()), "/"+string(service.FullName())+"/"+string(method.Name())
			for name, value := range map[protoreflect.Name]string{"game_id": gameID, "move": "Ka4", "square": "e1", "from_square": "e1", "to_square": "e5"} {
				if field := method.Input().Fields().ByName(name); field != nil {
					request.Set(field, protoreflect.ValueOfString(value))
				}
			}
			for range 32 {
				senders.Go(func() {
					for ctx.Err() == nil {
						if stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: method.IsStreamingServer()}, path); err == nil {
							_ = stream.SendMsg(request) // the answer says what went wrong
							_ = stream.RecvMsg(dynamicpb.NewMessage(method.Output()))
						}
					}
				})
			}
		}
	}
}

func TestASeatThatSendsAllItCanSpoilsNoGame(t *testing.T) {
	s := serve(t, "--token", "club", "--admin-token", "arbiter", "--max-queue", "8", "--max-watchers", "16")
	club := bearing(t.Context(), "club")
	control := &boarddv1.TimeControl{Base: durationpb.New(time.Hour)}
	game := must(s.CreateGame(club, &boarddv1.CreateGameRequest{GameId: "g", Seated: true, PlayOn: true, TimeControl: control}))(t)
	white, black := bearing(t.Context(), game.WhiteToken), bearing(t.Context(), game.BlackToken)

	var senders sync.WaitGroup
	defer senders.Wait()
	greedy, stop := context.WithCancel(white)
	defer stop()
	flood(greedy, s.dialDeaf(), "g", &senders)
	eventually(t, "White has all its watches", func() bool {
		return strings.Contains(s.get(http.DefaultClient, "/metrics", "arbiter"), "\nboardd_watchers 4\n")
	})

	for _, ctx := range []context.Context{black, club, bearing(t.Context(), "arbiter")} {
		must(must(s.WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: "g"}))(t).Recv())(t)
	}
	must(s.CreateGame(club, &boarddv1.CreateGameRequest{GameId: "other", PlayOn: true}))(t)
	for ply := range 24 {
		move := []string{"Nf3", "Nf6", "Ng1", "Ng8"}[ply%4]
		must(s.MakeMove(club, &boarddv1.MakeMoveRequest{GameId: "other", Move: move}))(t)
		if ply%2 == 0 { // White may well be in its own way
			eventually(t, "White moves", func() bool {
				return outcome(s.MakeMove(white, &boarddv1.MakeMoveRequest{GameId: "g", Move: move})) == "OK"
			})
			continue
		}
		_, _ = s.AnswerDraw(black, &boarddv1.AnswerDrawRequest{GameId: "g"}) // so that White can offer again
		must(s.GetGame(black, &boarddv1.GetGameRequest{GameId: "g"}))(t)
		must(s.MakeMove(black, &boarddv1.MakeMoveRequest{GameId: "g", Move: move}))(t)
	}
	s.staysSmall()
}

func TestLongGamesAreImportedAndWokenInLittleMemory(t *testing.T) {
	t.Parallel()
	s := serve(t)
	// Only games of the full length could take too much memory, and the race detector multiplies it.
	measured, plies := testkit.Long() && !testkit.Race, 4000
	if measured {
		plies = 100_000
	}
	ids := make(chan string, 8)
	together(4, func() string {
		file := strings.Repeat("[Event \""+t.TempDir()+"\"]\n\n"+strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", plies/4)+"*\n\n", 2)
		reports := must(s.ImportGames(t.Context(), &boarddv1.ImportGamesRequest{Pgn: gzipped([]byte(file))}))(t)
		ids <- must(reports.Recv())(t).GetGame().GetId()
		ids <- must(reports.Recv())(t).GetGame().GetId()
		return ""
	})
	longest := &boarddv1.ImportGamesRequest{Pgn: gzipped([]byte(strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 1<<16-1) + "*"))}
	only(t, together(4, func() string { return must(must(s.ImportGames(t.Context(), longest))(t).Recv())(t).Error }), "the limit of 100000 plies")
	only(t, together(8, func() string {
		return outcome(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: <-ids, Move: "e4"}))
	}), "OK")
	if measured {
		s.staysSmall()
	}
}
