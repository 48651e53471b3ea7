package search

import (
	"testing"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/timecontrol"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestAControlWithAFractionIsFoundBehindARoundedSummary(t *testing.T) {
	gameUnder := func(notation string) *boarddv1.Game {
		control, err := timecontrol.Read(&boarddv1.TimeControl{Notation: notation})
		if err != nil {
			t.Fatal(err)
		}
		return &boarddv1.Game{Status: boarddv1.Status_STATUS_ONGOING, Result: "*", Clocks: &boarddv1.Clocks{Control: control}}
	}
	query, err := NewQuery(api.Caller{}, &boarddv1.ListGamesRequest{Tags: []*boarddv1.Tag{{Name: "TimeControl", Value: "10+0.1"}}})
	if err != nil {
		t.Fatal(err)
	}
	if !query.Likely(Summarize(gameUnder("10+0"), nil)) {
		t.Error("the summary that format 2 stored for 10+0.1 rules that control out")
	}
	for notation, want := range map[string]bool{"10+0.1": true, "10+0": false, "10+0.2": false} {
		if query.Matches(gameUnder(notation), func() []*boarddv1.Tag { return nil }) != want {
			t.Errorf("whether %s matches should be %v", notation, want)
		}
	}
}
