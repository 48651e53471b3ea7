package web

import (
	"bytes"
	"net/http/httptest"
	"testing"
)

func TestABatchIsHeldBackUntilItEndsOrGrowsLarge(t *testing.T) {
	client := httptest.NewRecorder()
	batch := &batchWriter{ResponseWriter: client}
	var written []byte
	for _, step := range []struct {
		size, arrived int
		more          bool
	}{
		{10, 0, true}, {maxPendingBytes - 11, 0, true}, {1, maxPendingBytes, true}, {5, maxPendingBytes, true}, {5, maxPendingBytes + 10, false},
	} {
		data := append(batch.room(), bytes.Repeat([]byte{byte(len(written))}, step.size)...)
		written = append(written, data...)
		batch.more.Store(step.more)
		_, err := batch.Write(data)
		if err != nil {
			t.Fatal(err)
		}
		batch.Flush()
		if !bytes.Equal(client.Body.Bytes(), written[:step.arrived]) || client.Flushed == step.more {
			t.Fatalf("after %+v the client has %d bytes, and whether they are flushed is %v", step, client.Body.Len(), client.Flushed)
		}
	}
	if batch.pending != nil {
		t.Error("a buffer is kept between batches")
	}
}
