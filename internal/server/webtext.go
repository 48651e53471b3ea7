package server

import (
	"encoding/base64"
	"io"
	"net/http"
	"strings"
)

// gRPC-Web's text mode is its binary one in base64.
const (
	webBinary = "application/grpc-web"
	webText   = "application/grpc-web-text"
)

// textWriter turns a response in the binary mode into one in the text mode, and leaves others alone.
type textWriter struct {
	http.ResponseWriter
	begun bool
	chunk io.WriteCloser // nil unless the response is encoded
}

func (t *textWriter) WriteHeader(code int) {
	if t.begun {
		return
	}
	t.begun = true
	if format, isWeb := strings.CutPrefix(t.Header().Get("Content-Type"), webBinary); isWeb {
		t.Header().Set("Content-Type", webText+format)
		t.Header().Del("Content-Length")
		t.chunk = base64.NewEncoder(base64.StdEncoding, t.ResponseWriter)
	}
	t.ResponseWriter.WriteHeader(code)
}

func (t *textWriter) Write(data []byte) (int, error) {
	if t.WriteHeader(http.StatusOK); t.chunk == nil {
		return t.ResponseWriter.Write(data)
	}
	return t.chunk.Write(data)
}

// endChunk pads what was written, so that the client can decode all of it. The encoder then begins anew.
func (t *textWriter) endChunk() {
	if t.WriteHeader(http.StatusOK); t.chunk != nil {
		_ = t.chunk.Close() // a failed write has ended the call
		t.chunk = base64.NewEncoder(base64.StdEncoding, t.ResponseWriter)
	}
}

func (t *textWriter) Flush() {
	t.endChunk()
	t.ResponseWriter.(http.Flusher).Flush()
}
