package gate

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"strings"
)

// gRPC-Web's text mode is its binary one in base64.
const (
	webBinary = "application/grpc-web"
	webText   = "application/grpc-web-text"

	trailerFlag = 0x80
)

// webWriter gives the transcoder's gRPC-Web the form that the official client
// reads: trailers with names in lower case, and in the text mode base64.
type webWriter struct {
	http.ResponseWriter
	text         bool
	begun, isWeb bool
	pending      []byte // the start of a frame
}

func (w *webWriter) WriteHeader(code int) {
	if w.begun {
		return
	}
	format, isWeb := strings.CutPrefix(w.Header().Get("Content-Type"), webBinary)
	if w.begun, w.isWeb = true, isWeb; isWeb && w.text {
		w.Header().Set("Content-Type", webText+format)
	}
	w.ResponseWriter.WriteHeader(code)
}

func (w *webWriter) Write(data []byte) (int, error) {
	if w.WriteHeader(http.StatusOK); !w.isWeb {
		return w.ResponseWriter.Write(data)
	}
	for w.pending = append(w.pending, data...); len(w.pending) >= prefixBytes; {
		size := prefixBytes + int(binary.BigEndian.Uint32(w.pending[1:]))
		if len(w.pending) < size {
			break
		}
		frame := w.pending[:size]
		w.pending = w.pending[size:]
		if err := w.writeFrame(frame); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (w *webWriter) writeFrame(frame []byte) error {
	if frame[0]&trailerFlag != 0 {
		for line := range bytes.Lines(frame[prefixBytes:]) {
			name, _, _ := bytes.Cut(line, []byte(":"))
			copy(name, bytes.ToLower(name))
		}
	}
	if w.text {
		frame = base64.StdEncoding.AppendEncode(nil, frame)
	}
	_, err := w.ResponseWriter.Write(frame)
	return err
}

func (w *webWriter) Flush() {
	w.WriteHeader(http.StatusOK)
	w.ResponseWriter.(http.Flusher).Flush()
}
