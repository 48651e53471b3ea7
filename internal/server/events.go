package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const (
	lastEventID = "Last-Event-ID"
	eventStream = "text/event-stream"
	heartbeat   = 15 * time.Second // well within the minute after which proxies end a silent response
)

// sendEvents passes a stream on as server-sent events. It returns an error only if it has written nothing.
func sendEvents[R any](w http.ResponseWriter, r *http.Request, stream grpc.ServerStreamingClient[R], id func(*R) string) error {
	var refusal error
	if header, _ := stream.Header(); header == nil {
		_, refusal = stream.Recv()
		// An EventSource gives up for good at any status but 200.
		passing := status.Code(refusal) == codes.Unavailable || status.Code(refusal) == codes.ResourceExhausted
		if !passing || !strings.Contains(r.Header.Get("Accept"), eventStream) {
			return refusal
		}
	}
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	if r.Method == http.MethodHead {
		return nil
	}

	events := make(chan string)
	go func() {
		defer close(events)
		events <- "retry: 1000"
		for refusal == nil {
			var event *R
			if event, refusal = stream.Recv(); refusal == nil {
				events <- "id: " + id(event) + "\ndata: " + protojson.MarshalOptions{EmitDefaultValues: true}.Format(any(event).(proto.Message))
			}
		}
		end := status.Convert(refusal)
		data, _ := json.Marshal(map[string]string{"code": code.Code(end.Code()).String(), "message": end.Message()}) // strings cannot fail
		events <- "event: end\ndata: " + string(data)
	}()
	// A failed write ends the request's context, and so the stream.
	for beats := time.Tick(heartbeat); ; w.(http.Flusher).Flush() {
		select {
		case <-beats:
			fmt.Fprint(w, ": heartbeat\n\n")
		case event, open := <-events:
			if !open {
				return nil
			}
			fmt.Fprint(w, event, "\n\n")
		}
	}
}
