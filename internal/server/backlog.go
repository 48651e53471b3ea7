package server

import (
	"container/list"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"weak"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

const (
	maxBacklogBytes = 64 << 20
	// What grpc-go keeps beside a response: for one message of a stream, and for a whole call.
	messageOverhead = 512
	callOverhead    = 4 << 10
)

// backlog bounds the responses that grpc-go has taken and not sent. It keeps them
// after their calls end, for as long as a client that does not read stays connected.
type backlog struct {
	log   *slog.Logger
	bytes atomic.Int64

	mu     sync.Mutex
	unsent list.List // of *unsent, the oldest first
}

type unsent struct {
	response weak.Pointer[response] // grpc-go drops a cancelled call's without freeing it
	conn     net.Conn
	bytes    int64
}

// add encodes a message. To make room it closes the connections that have kept a response waiting longest.
func (b *backlog) add(message any, overhead int, conn net.Conn) (*response, error) {
	data, err := proto.Marshal(message.(proto.Message))
	if err != nil {
		return nil, err
	}
	r := &response{SliceBuffer: data, backlog: b, sent: make(chan struct{})}
	entry := &unsent{weak.Make(r), conn, int64(len(data) + overhead)}
	b.mu.Lock()
	defer b.mu.Unlock()
	r.place = b.unsent.PushBack(entry)
	for b.bytes.Add(entry.bytes); b.bytes.Load() > maxBacklogBytes; b.remove(b.unsent.Front()) {
		if oldest := b.unsent.Front().Value.(*unsent); oldest.response.Value() != nil && oldest.conn.Close() == nil {
			b.log.Warn("closed a connection whose client does not read its responses", "client", oldest.conn.RemoteAddr().String())
		}
	}
	return r, nil
}

// remove needs the lock. A second call does nothing.
func (b *backlog) remove(place *list.Element) {
	entry := b.unsent.Remove(place).(*unsent)
	b.bytes.Add(-entry.bytes)
	entry.bytes = 0
}

func (b *backlog) halfFull() bool { return b.bytes.Load() > maxBacklogBytes/2 }

// response is a buffer, which grpc-go frees once it has sent it.
type response struct {
	mem.SliceBuffer
	backlog *backlog
	place   *list.Element
	sent    chan struct{}
	shared  atomic.Int32 // references beyond the first
}

func (r *response) Ref() { r.shared.Add(1) }

func (r *response) Free() {
	if r.shared.Add(-1) == -1 {
		r.backlog.mu.Lock()
		defer r.backlog.mu.Unlock()
		r.backlog.remove(r.place)
		close(r.sent)
	}
}

// responseCodec passes on what the backlog has encoded.
type responseCodec struct{ encoding.CodecV2 }

func (responseCodec) Marshal(encoded any) (mem.BufferSlice, error) {
	return mem.BufferSlice{encoded.(*response)}, nil
}
