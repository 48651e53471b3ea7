package gate

import (
	"cmp"
	"container/list"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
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

// add encodes a message, and keeps count of it until it is sent.
func (b *backlog) add(message any, overhead int, conn net.Conn) (*response, error) {
	data, err := encode(message)
	if err != nil {
		return nil, err
	}
	r := &response{SliceBuffer: data, backlog: b, sent: make(chan struct{})}
	entry := &unsent{weak.Make(r), conn, int64(len(data) + overhead)}
	b.mu.Lock()
	defer b.mu.Unlock()
	r.place = b.unsent.PushBack(entry)
	if b.bytes.Add(entry.bytes) > maxBacklogBytes {
		b.makeRoom()
	}
	return r, nil
}

func encode(message any) ([]byte, error) {
	if shared, ok := message.(*actors.FeedResponse); ok {
		return shared.AppendProto(nil)
	}
	return proto.Marshal(message.(proto.Message))
}

// makeRoom closes the connections that hold most of the older half: a busy client's
// responses are young, and a slow one's few. It frees an eighth, so as to run seldom.
func (b *backlog) makeRoom() {
	b.removeIf(func(entry *unsent) bool { return entry.response.Value() == nil })
	held := map[net.Conn]int64{}
	for place, older := b.unsent.Front(), int64(0); place != nil && older < maxBacklogBytes/2; place = place.Next() {
		entry := place.Value.(*unsent)
		held[entry.conn] += entry.bytes
		older += entry.bytes
	}
	closed, excess := map[net.Conn]bool{}, b.bytes.Load()-maxBacklogBytes/8*7
	for _, conn := range slices.SortedFunc(maps.Keys(held), func(a, b net.Conn) int { return cmp.Compare(held[b], held[a]) }) {
		if excess <= 0 {
			break
		}
		if closed[conn], excess = true, excess-held[conn]; conn.Close() == nil {
			b.log.Warn("closed a connection whose client does not read its responses", "client", conn.RemoteAddr().String())
		}
	}
	b.removeIf(func(entry *unsent) bool { return closed[entry.conn] })
}

func (b *backlog) removeIf(gone func(*unsent) bool) {
	for next := b.unsent.Front(); next != nil; {
		place := next
		if next = place.Next(); gone(place.Value.(*unsent)) {
			b.remove(place)
		}
	}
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
