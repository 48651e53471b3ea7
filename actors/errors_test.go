package actors_test

import (
	"reflect"
	"testing"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestEveryMethodRefusesWithThePublicError(t *testing.T) {
	bubble(t, func(r *rig) {
		ctx, second := r.Context(), func(_ any, err error) error { return err }
		r.close()
		refusals := map[string]error{
			"Call":          second(r.try(&boarddv1.GetGameRequest{GameId: "g"})),
			"CheckGameID":   actors.CheckGameID("no such id"),
			"Attach":        r.Attach(ctx, &boarddv1.AttachRequest{GameId: "g"}, &stream[*boarddv1.AttachResponse]{}),
			"Control":       second(r.Control(ctx, &boarddv1.PauseRequest{GameId: "g"})),
			"ExportGame":    second(r.ExportGame(ctx, &boarddv1.ExportGameRequest{GameId: "g"})),
			"ImportGames":   r.ImportGames(ctx, &boarddv1.ImportGamesRequest{}, &stream[*boarddv1.ImportGamesResponse]{}),
			"InjectFault":   r.InjectFault(ctx, &boarddv1.InjectFaultRequest{GameId: "g"}),
			"InspectActor":  second(r.InspectActor(ctx, &boarddv1.InspectActorRequest{GameId: "g"})),
			"ListActors":    second(r.ListActors(ctx, &boarddv1.ListActorsRequest{GameId: "g"})),
			"WatchGame":     r.WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: "g"}, &stream[*boarddv1.WatchGameResponse]{}),
			"WatchGames":    r.WatchGames(ctx, &boarddv1.WatchGamesRequest{Cursor: "x"}, &stream[*boarddv1.WatchGamesResponse]{}),
			"WatchMessages": r.WatchMessages(ctx, &boarddv1.WatchMessagesRequest{GameId: "g"}, &stream[*boarddv1.WatchMessagesResponse]{}),
		}
		_ = r.config.Journal.(interface{ Close() error }).Close()
		refusals["GetStats"] = second(r.GetStats(ctx))
		for name, err := range refusals {
			if reflect.TypeOf(err) != reflect.TypeFor[*actors.Error]() {
				t.Errorf("%s refuses with a %T", name, err)
			}
		}
		for method := range reflect.TypeFor[*actors.Games]().Methods() {
			results := method.Type.NumOut()
			if results > 0 && method.Type.Out(results-1) == reflect.TypeFor[error]() && refusals[method.Name] == nil && method.Name != "Close" {
				t.Errorf("%s is not tried here", method.Name)
			}
		}
	})
}
