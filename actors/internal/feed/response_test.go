package feed

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/storage"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAResponseOfTheFeedIsAnEventAndACursor(t *testing.T) {
	event := (*boarddv1.GameEvent)(nil).ProtoReflect().Descriptor().Fields()
	response := (*boarddv1.WatchGamesResponse)(nil).ProtoReflect().Descriptor().Fields()
	if response.Len() != event.Len()+1 || response.ByName("cursor").Number() != cursorField {
		t.Fatal("WatchGamesResponse is no longer a GameEvent and a cursor")
	}
	for i := range event.Len() {
		ours, theirs := event.Get(i), response.ByNumber(event.Get(i).Number())
		if theirs == nil || ours.Name() != theirs.Name() || ours.Kind() != theirs.Kind() || ours.Message() != theirs.Message() {
			t.Errorf("WatchGamesResponse lacks the field %s", ours.Name())
		}
	}
}

func TestReadersShareOneEncodingAndKeepTheirOwnCursors(t *testing.T) {
	game := &boarddv1.Game{Id: "g", White: "}\n\"cursor\":"}
	shared := newEvent(&boarddv1.GameEvent{Kind: moved, Game: game, Plies: 2, Time: timestamppb.Now()})
	want := &boarddv1.WatchGamesResponse{Kind: moved, Game: proto.CloneOf(game), Plies: 2, Time: shared.message.Time}
	longest := place{storage.Bookmark{Position: math.MaxInt64, Nonce: math.MaxUint32}, refunded, math.MaxUint64, math.MaxInt64}
	for _, at := range []place{{Bookmark: storage.Bookmark{Position: 1}}, longest} {
		response, got := &Response{event: shared, place: at}, &boarddv1.WatchGamesResponse{}
		want.Cursor = at.String()
		err := proto.Unmarshal(must(response.AppendProto(nil)), got)
		if err != nil || !proto.Equal(got, want) || must(parsePlace(got.Cursor)) != at {
			t.Errorf("got %v, %v\nwant %v", got, err, want)
		}
		sameJSON(t, must(response.AppendJSON(nil)), must(protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(want)))
		sameJSON(t, must(response.AppendJSONWithNulls(nil)), must(protojson.MarshalOptions{EmitUnpopulated: true}.Marshal(want)))
		game.White = "This shows only if the event is encoded again."
	}
}

func sameJSON(t *testing.T, got, want []byte) {
	t.Helper()
	var gotValue, wantValue any
	must(0, json.Unmarshal(got, &gotValue))
	must(0, json.Unmarshal(want, &wantValue))
	if !reflect.DeepEqual(gotValue, wantValue) || bytes.ContainsAny(got, "\r\n") {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
