package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestTheIncrementIsThatOfEachSidesStage(t *testing.T) {
	clocks := &boarddv1.Clocks{Control: &boarddv1.TimeControl{Moves: 1, Increment: durationpb.New(time.Second), LaterStages: []*boarddv1.TimeStage{
		{Moves: 1, Increment: durationpb.New(2 * time.Second)}, {Increment: durationpb.New(3 * time.Second)},
	}}}
	for _, c := range []struct{ turn, moves, want string }{
		{"w", "Ka2 Ka7 Ka1 Ka8 Ka2", "1s 1s, 2s 1s, 2s 2s, 3s 2s, 3s 3s, "},
		{"b", "Ka7 Ka2 Ka8 Ka1 Ka7", "1s 1s, 1s 2s, 2s 2s, 2s 3s, 3s 3s, "},
	} {
		start, err := board.ParseFEN("k7/8/8/8/8/8/8/K6R " + c.turn + " - - 0 30")
		game, got := board.GameFrom(start, board.Rules{}), ""
		for _, text := range strings.Fields(c.moves) {
			if err != nil {
				t.Fatal(err)
			}
			got += fmt.Sprintf("%v %v, ", earned(clocks, true, game), earned(clocks, false, game))
			game, _, err = game.(board.Unfinished).PlayText(text, nil)
		}
		if got != c.want {
			t.Errorf("with %s to move: got %s", c.turn, got)
		}
	}
}
