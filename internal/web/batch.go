package web

import (
	"bytes"
	"net/http"
	"sync"
	"sync/atomic"
)

// maxPendingBytes is how much of a batch is gathered before it is written.
const maxPendingBytes = 32 << 10

// batchWriter writes a batch of the feed's responses in few pieces, and flushes only after the last.
type batchWriter struct {
	http.ResponseWriter
	// more is set while another response is sure to follow at once. The bridge writes from a goroutine of its own.
	more    atomic.Bool
	pending *bytes.Buffer // nil between batches, so that an idle reader keeps no buffer
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (b *batchWriter) buffer() *bytes.Buffer {
	if b.pending == nil {
		b.pending = buffers.Get().(*bytes.Buffer)
	}
	return b.pending
}

// room returns an empty slice in which the data of the next write can be put together, to spare a copy.
func (b *batchWriter) room() []byte { return b.buffer().AvailableBuffer() }

func (b *batchWriter) Write(data []byte) (int, error) {
	more := b.more.Load()
	if b.pending == nil && !more {
		return b.ResponseWriter.Write(data)
	}
	b.buffer().Write(data)
	if more && b.pending.Len() < maxPendingBytes {
		return len(data), nil
	}
	return len(data), b.writePending()
}

func (b *batchWriter) Flush() {
	if b.more.Load() {
		return
	}
	_ = b.writePending() // A failed write ends the request's context.
	b.ResponseWriter.(http.Flusher).Flush()
}

func (b *batchWriter) writePending() error {
	if b.pending == nil {
		return nil
	}
	_, err := b.ResponseWriter.Write(b.pending.Bytes())
	b.pending.Reset()
	buffers.Put(b.pending)
	b.pending = nil
	return err
}
