package feed

import (
	"bytes"
	"slices"
	"sync"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Response is a WatchGamesResponse that is ready to be written. That message is a GameEvent,
// field for field, and a cursor. The event is encoded once for all readers, and each adds its own cursor.
type Response struct {
	// More says that another response follows at once, so a transport need not flush this one.
	More bool

	event *event
	place place
}

// cursorField is the number of WatchGamesResponse.cursor.
const cursorField = 7

// event is a GameEvent with the encodings that have been asked for so far.
type event struct {
	message                    *boarddv1.GameEvent
	proto, json, jsonWithNulls encoding
}

func newEvent(message *boarddv1.GameEvent) *event { return &event{message: message} }

type encoding struct {
	once sync.Once
	data []byte
	err  error
}

func (e *encoding) of(message proto.Message, marshal func(proto.Message) ([]byte, error)) ([]byte, error) {
	e.once.Do(func() { e.data, e.err = marshal(message) })
	return e.data, e.err
}

// AppendCursor appends the response's cursor, which needs no escaping in JSON.
func (r *Response) AppendCursor(to []byte) []byte { return r.place.appendTo(to) }

// AppendProto appends the response in protobuf.
func (r *Response) AppendProto(to []byte) ([]byte, error) {
	shared, err := r.event.proto.of(r.event.message, proto.Marshal)
	if err != nil {
		return nil, err
	}
	const tagAndSizeBytes = 2
	cursor := r.AppendCursor(make([]byte, 0, maxCursorBytes))
	to = slices.Grow(to, len(shared)+tagAndSizeBytes+len(cursor))
	to = protowire.AppendTag(append(to, shared...), cursorField, protowire.BytesType)
	return protowire.AppendBytes(to, cursor), nil
}

// AppendJSON appends the response as one line of JSON, which leaves out the messages that are not set.
func (r *Response) AppendJSON(to []byte) ([]byte, error) {
	return r.appendJSON(to, &r.event.json, protojson.MarshalOptions{EmitDefaultValues: true})
}

// AppendJSONWithNulls is like [Response.AppendJSON], but gives the messages that are not set as null.
func (r *Response) AppendJSONWithNulls(to []byte) ([]byte, error) {
	return r.appendJSON(to, &r.event.jsonWithNulls, protojson.MarshalOptions{EmitUnpopulated: true})
}

func (r *Response) appendJSON(to []byte, form *encoding, options protojson.MarshalOptions) ([]byte, error) {
	object, err := form.of(r.event.message, options.Marshal)
	if err != nil {
		return nil, err
	}
	// The object always has a kind, so a comma can follow its last member.
	to = append(to, object[:bytes.LastIndexByte(object, '}')]...)
	to = r.AppendCursor(append(to, `,"cursor":"`...))
	return append(to, `"}`...), nil
}
