package web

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
	retry       = "retry: 1000"
	heartbeat   = 15 * time.Second // well within the minute after which proxies end a silent response
)

// sendEvents passes a stream on as server-sent events. It returns an error only if it has written nothing.
func sendEvents[R any](w http.ResponseWriter, r *http.Request, stream grpc.ServerStreamingClient[R], id func(*R) string) error {
	if header, _ := stream.Header(); header == nil {
		_, refusal := stream.Recv()
		return refusal
	}
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	if r.Method == http.MethodHead {
		return nil
	}

	events := make(chan string)
	go func() {
		defer close(events)
		events <- retry
		event, err := stream.Recv()
		for ; err == nil; event, err = stream.Recv() {
			events <- "id: " + id(event) + "\ndata: " + protojson.MarshalOptions{EmitDefaultValues: true}.Format(any(event).(proto.Message))
		}
		events <- endEvent(err)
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

func endEvent(cause error) string {
	end := status.Convert(cause)
	data, _ := json.Marshal(map[string]string{"code": code.Code(end.Code()).String(), "message": end.Message()}) // strings cannot fail
	return "event: end\ndata: " + string(data)
}

// putOff tells an EventSource of a refusal that will pass, since at any status
// but 200 it gives up for good. It reports whether the refusal was such.
func putOff(w http.ResponseWriter, r *http.Request, refusal error) bool {
	switch status.Code(refusal) {
	case codes.Unavailable, codes.ResourceExhausted:
		if strings.Contains(r.Header.Get("Accept"), eventStream) {
			w.Header().Set("Content-Type", eventStream)
			fmt.Fprint(w, retry, "\n\n", endEvent(refusal), "\n\n")
			return true
		}
	}
	return false
}
