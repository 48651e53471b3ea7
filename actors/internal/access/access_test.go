package access

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// An interrupted import leaves such a game, and running it again would take a player's moves for the file's.
func TestOnlyItsImportChangesAGameWhoseMovesHaveYetToBePlayed(t *testing.T) {
	game, player := &boarddv1.Game{Id: api.ImportPrefix + "a", Version: 1, Status: boarddv1.Status_STATUS_ONGOING}, api.Caller{}
	if MayChange(player, game, api.KindOf(&boarddv1.MakeMoveRequest{})) == nil {
		t.Error("a player may move in it")
	}
	if err := MayChange(player, game, api.KindOf(&actorv1.PlayScore{})); err != nil {
		t.Error(err)
	}
}

func TestAStrangerIsNotToldThatASeatWouldAllowAnUndo(t *testing.T) {
	game := &boarddv1.Game{Id: "g", Seated: true}
	for request, want := range map[proto.Message]string{
		&boarddv1.UndoRequest{}:     "may offer a takeback",
		&boarddv1.RedoRequest{}:     "may offer a takeback",
		&boarddv1.MakeMoveRequest{}: "needs the token of one of its sides",
		&boarddv1.ResignRequest{}:   "needs the token of one of its sides",
	} {
		err := MayCall(api.Caller{}, game, api.KindOf(request))
		if api.ReasonOf(err) != "SEAT_REQUIRED" || !strings.Contains(err.Error(), want) {
			t.Errorf("%T: %v", request, err)
		}
	}
}
