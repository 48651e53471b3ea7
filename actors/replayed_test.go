package actors_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// shownMoves gives each operation that has stored a ply, with its messages but not their stamps.
func shownMoves(batch *boarddv1.AttachResponse) (shown []string) {
	for _, op := range batch.Operations {
		text := op.Name + " " + op.Detail + " in " + op.Placement
		for _, m := range batch.Messages {
			if m.Operation == op.Id {
				text += fmt.Sprintf("\n%s -> %s %s %s %v %v", m.Sender, m.Receiver, m.Name, m.Detail, m.Kind, m.Color)
			}
		}
		if op.Name != "Wake" {
			shown = append(shown, text)
		}
	}
	return shown
}

func TestReplayedMovesHaveTheMessagesThatTheMovesHad(t *testing.T) {
	for name, game := range map[string]struct{ fen, moves string }{
		"en passant, promotion and castling": {"", "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 cxb8=N O-O"},
		"a mate":                             {"", "f3 e5 g4 Qh4#"},
		"Chess960":                           {"4k3/8/8/8/8/8/8/5KR1 w G - 0 1", "O-O"},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.start(game.fen, game.moves)
				live := r.attach(10)
				live.detach()
				r.restart()
				again := r.attach(10).first
				want, got := shownMoves(live.first), shownMoves(again)
				if len(want) != len(strings.Fields(game.moves)) || !slices.Equal(got, want) {
					r.Errorf("replayed:\n%s\n\nrecorded:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
				for _, op := range slices.Concat(live.first.Operations, again.Operations) {
					replayed := op.Name != "Wake" && slices.Contains(again.Operations, op)
					if op.Replayed != replayed || (op.Time == nil) != replayed {
						r.Errorf("wrongly marked: %v", op)
					}
				}
			})
		})
	}
}

func TestAReplayEndsWhereTheRecordingBegins(t *testing.T) {
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", PlayOn: true})
		r.play(strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 15) + "e4 a6")
		r.must(&boarddv1.UndoRequest{GameId: "g"})
		r.restart()
		before := r.play("e5")
		first := r.attach(10).first
		var names []string
		for _, op := range first.Operations {
			names = append(names, fmt.Sprint(op.Detail, op.Replayed))
		}
		if len(names) != 42 || !strings.HasSuffix(strings.Join(names, " "), "Ng8true e4true false e5false") {
			r.Errorf("got %v", names)
		}
		for i, m := range first.Messages[1:] {
			if m.Id <= first.Messages[i].Id {
				r.Fatalf("the id of %v does not rise above that of %v", m, first.Messages[i])
			}
		}
		if r.game().Version != before.Version {
			r.Error("the replay has changed the game")
		}
	})
}

func TestALabBoardIsReplayed(t *testing.T) {
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Lab: true})
		r.must(&boarddv1.ReplaceRequest{GameId: "g", Square: "d4", Kind: boarddv1.Kind_KIND_ROOK, Color: boarddv1.Color_COLOR_WHITE})
		r.must(&boarddv1.MoveToRequest{GameId: "g", FromSquare: "d4", ToSquare: "d5"})
		r.restart()
		got := shownMoves(r.attach(10).first)
		if len(got) != 2 || !strings.Contains(got[0], "coordinator -> d4 replace white rook") || !strings.Contains(got[1], "d4 -> d5 replace white rook") {
			r.Errorf("got %q", got)
		}
	})
}

func TestAFloodOfWakingGamesIsNotRecorded(t *testing.T) {
	bubble(t, func(r *rig) {
		for i := range 16 {
			r.must(&boarddv1.CreateGameRequest{GameId: fmt.Sprint(i)})
			r.must(&boarddv1.GetGameRequest{GameId: fmt.Sprint(i)})
		}
		shown := func() (names []string) {
			r.start("", "e4")
			r.refuses(move("Bf5"), codes.FailedPrecondition, "BLOCKED")
			for _, op := range r.attach(10).first.Operations {
				names = append(names, fmt.Sprint(op.Name, op.Detail, " ", op.Replayed))
			}
			r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
			return names
		}
		if got := strings.Join(shown(), ", "); got != "MakeMovee4 true" {
			r.Errorf("the 17th game shows %s", got)
		}
		time.Sleep(10 * time.Second)
		if got := strings.Join(shown(), ", "); got != "Wake false, MakeMovee4 false, MakeMoveBf5 false" {
			r.Errorf("a later game shows %s", got)
		}
	})
}
