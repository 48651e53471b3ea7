package watch

import (
	"testing"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestABusyFeedHoldsUpNoOtherGame(t *testing.T) {
	var feeds Feeds
	crowd, leave := feeds.subscribe("popular")
	defer leave()
	busy, _ := feeds.byGame.Load("popular")
	busy.(*feed).mu.Lock() // as while thousands of watchers are told of a move

	w, unsubscribe := feeds.subscribe("quiet")
	event := &boarddv1.GameEvent{Game: &boarddv1.Game{Id: "quiet"}}
	feeds.Publish(event)
	unsubscribe()
	feeds.End("popular", api.NotFound("popular")) // which the host calls with its own lock held

	busy.(*feed).mu.Unlock()
	if _, open := <-crowd.events; open || crowd.cause.Reason != "GAME_NOT_FOUND" || <-w.events != event {
		t.Errorf("the crowd's watch ended with %v", crowd.cause)
	}
	for id := range feeds.byGame.Range {
		t.Errorf("the feed of %v is left", id)
	}
}
