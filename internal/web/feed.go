package web

import (
	"context"
	"net/http"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// The bridge would encode and flush each of the feed's responses by itself. The parts
// in this file have it use the encodings that all readers share, and write in batches.

type batchKey struct{}

// inBatches gives a call a [batchWriter], which its stream finds in the context.
func inBatches(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		batch := &batchWriter{ResponseWriter: w}
		next.ServeHTTP(batch, r.WithContext(context.WithValue(r.Context(), batchKey{}, batch)))
		_ = batch.writePending() // A call can end within a batch, and its client may be gone.
	})
}

func interceptFeed(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if info.FullMethod != boarddv1.GameService_WatchGames_FullMethodName {
		return handle(service, stream)
	}
	ctx := stream.Context()
	isJSON := slices.Contains(metadata.ValueFromIncomingContext(ctx, "content-type"), "application/grpc+json")
	return handle(service, &feedStream{ServerStream: stream, batch: ctx.Value(batchKey{}).(*batchWriter), isJSON: isJSON})
}

// feedStream is a call of WatchGames on the bridge.
type feedStream struct {
	grpc.ServerStream
	batch  *batchWriter
	isJSON bool
}

func (s *feedStream) RecvMsg(request any) error {
	if s.isJSON {
		request = jsonRequest{request.(proto.Message)}
	}
	return s.ServerStream.RecvMsg(request)
}

func (s *feedStream) SendMsg(message any) error {
	response := message.(*actors.FeedResponse)
	encode := response.AppendProto
	if s.isJSON {
		encode = response.AppendJSONWithNulls // which is how the transcoder writes the other methods' responses
	}
	data, err := encode(nil)
	if err != nil {
		return err
	}
	s.batch.more.Store(response.More)
	return s.ServerStream.SendMsg(mem.SliceBuffer(data))
}

// jsonRequest is a message that is to be read from JSON.
type jsonRequest struct{ message proto.Message }

// feedCodec knows the messages of a [feedStream], and leaves all others to protobuf.
type feedCodec struct{ encoding.CodecV2 }

func (c feedCodec) Marshal(message any) (mem.BufferSlice, error) {
	if encoded, ok := message.(mem.Buffer); ok {
		return mem.BufferSlice{encoded}, nil
	}
	return c.CodecV2.Marshal(message)
}

func (c feedCodec) Unmarshal(data mem.BufferSlice, message any) error {
	if request, ok := message.(jsonRequest); ok {
		return protojson.Unmarshal(data.Materialize(), request.message)
	}
	return c.CodecV2.Unmarshal(data, message)
}
