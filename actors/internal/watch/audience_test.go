package watch

import (
	"testing"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestABusyAudienceHoldsUpNoOtherGame(t *testing.T) {
	var audiences Audiences
	crowd, leave := audiences.subscribe("popular")
	defer leave()
	busy, _ := audiences.byGame.Load("popular")
	busy.(*audience).mu.Lock() // as while thousands of watchers are told of a move

	w, unsubscribe := audiences.subscribe("quiet")
	event := &boarddv1.GameEvent{Game: &boarddv1.Game{Id: "quiet"}}
	audiences.Publish(event)
	unsubscribe()
	audiences.End("popular", api.NotFound("popular")) // which the host calls with its own lock held

	busy.(*audience).mu.Unlock()
	if _, open := <-crowd.events; open || crowd.cause.Reason != "GAME_NOT_FOUND" || <-w.events != event {
		t.Errorf("the crowd's watch ended with %v", crowd.cause)
	}
	for id := range audiences.byGame.Range {
		t.Errorf("the audience of %v is left", id)
	}
}
