package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/gate"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	lastEventID = "Last-Event-ID"
	eventStream = "text/event-stream"
	retry       = "retry: 1000"
	heartbeat   = 15 * time.Second // well within the minute after which proxies end a silent response
)

// sendEvents serves a watch as server-sent events. It returns an error only if it has written nothing.
func (s *Services) sendEvents(ctx context.Context, w http.ResponseWriter, call plainCall) error {
	ctx, cancel := context.WithCancel(ctx)
	events := &eventWriter{plainCall: call, ctx: ctx, out: batchWriter{ResponseWriter: w}}
	defer events.heartbeats.Wait()
	defer cancel()
	err := s.stream(call.method, events)
	if !events.begun {
		return err
	}
	if !call.headOnly {
		_ = events.send(endEvent(err)) // The client may be gone.
	}
	return nil
}

// eventWriter is the stream that a watch sees when its client takes server-sent events.
type eventWriter struct {
	plainCall
	ctx        context.Context //nolint:containedctx // a stream carries its context
	begun      bool
	heartbeats sync.WaitGroup

	mu  sync.Mutex
	out batchWriter
}

// errClientLeft is how gRPC would tell the interceptors that a client wants no more.
var errClientLeft = status.Error(codes.Canceled, "the client has left")

func (e *eventWriter) Context() context.Context    { return e.ctx }
func (e *eventWriter) SetHeader(metadata.MD) error { return nil }
func (e *eventWriter) SetTrailer(metadata.MD)      {}

func (e *eventWriter) RecvMsg(request any) error {
	proto.Merge(request.(proto.Message), e.request)
	return nil
}

// SendHeader begins the response. A watch calls it once, before it sends anything.
func (e *eventWriter) SendHeader(metadata.MD) error {
	e.begun = true
	e.out.Header().Set("Content-Type", eventStream)
	e.out.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	if e.headOnly {
		return errClientLeft
	}
	e.heartbeats.Go(e.sendHeartbeats)
	return e.send(retry)
}

func (e *eventWriter) sendHeartbeats() {
	for beats := time.Tick(heartbeat); ; {
		select {
		case <-beats:
			_ = e.send(": heartbeat") // A failed write ends the request's context.
		case <-e.ctx.Done():
			return
		}
	}
}

func (e *eventWriter) SendMsg(message any) error {
	if response, isFeed := message.(*actors.FeedResponse); isFeed {
		return e.sendShared(response)
	}
	event := message.(*boarddv1.WatchGameResponse)
	return e.send("id: " + event.Cursor + "\ndata: " + protojson.MarshalOptions{EmitDefaultValues: true}.Format(event))
}

func (e *eventWriter) send(lines string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.write([]byte(lines), false)
}

func (e *eventWriter) sendShared(response *actors.FeedResponse) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	lines := response.AppendCursor(append(e.out.room(), "id: "...))
	lines, err := response.AppendJSON(append(lines, "\ndata: "...))
	if err != nil {
		return err
	}
	return e.write(lines, response.More)
}

// write ends some lines as one event. It needs the lock.
func (e *eventWriter) write(lines []byte, more bool) error {
	e.out.more.Store(more)
	_, err := e.out.Write(append(lines, "\n\n"...))
	if err != nil {
		return errClientLeft
	}
	e.out.Flush()
	return nil
}

func endEvent(cause error) string {
	end := gate.StatusOf(cause)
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
