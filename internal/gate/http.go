package gate

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"slices"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

var errorWriter = connect.NewErrorWriter()

// ServeCall reads a call's whole request, and gives the transcoder its plainest
// form. The transcoder itself would read and unpack without bound.
func (g *Gate) ServeCall(transcoder http.Handler, w http.ResponseWriter, r *http.Request) {
	kind, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch charset := strings.ToLower(parameters["charset"]); {
	case r.Method != http.MethodPost || !strings.HasPrefix(kind, "application/") || strings.Contains(kind, "form"):
		http.Error(w, `a call is a POST with "Content-Type: application/json"`, http.StatusUnsupportedMediaType)
		return
	case !slices.Contains([]string{"", "utf-8", "utf8", "us-ascii"}, charset):
		http.Error(w, "a call's charset must be UTF-8", http.StatusUnsupportedMediaType)
		return
	}
	r.Header.Set("Content-Type", strings.Replace(kind, webText, webBinary, 1))
	if strings.HasPrefix(kind, webBinary) {
		w = &webWriter{ResponseWriter: w, text: strings.HasPrefix(kind, webText)}
	}

	a, err := g.AdmitHTTP(r.URL.Path, r.Header.Get("Authorization"), r)
	if err != nil {
		refuse(w, r, err)
		return
	}
	defer a.Leave()
	body, err := a.readBody(kind, r)
	if err == nil {
		err = checkRequest(kind, r.URL.Path, body)
	}
	if err != nil {
		refuse(w, r, a.Refuse(err))
		return
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	transcoder.ServeHTTP(w, r)
}

func (a *Admission) readBody(kind string, r *http.Request) (body []byte, err error) {
	isText, isJSON := strings.HasPrefix(kind, webText), strings.HasSuffix(kind, "json")
	if strings.HasPrefix(kind, "application/grpc") || strings.HasPrefix(kind, "application/connect") {
		a.limit += prefixBytes
	}
	if isText || isJSON {
		a.limit *= 2
	}
	if err := a.Reserve(r.ContentLength); err != nil {
		return nil, err
	}
	if body, err = a.readAll(r.Body); errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, a.gate.slowRequest()
	} else if err != nil {
		return nil, unreadable("is cut short", err)
	}
	if encoding := takeEncoding(r, "Content-Encoding"); encoding != "identity" && len(body) > 0 {
		if body, err = a.unpack(encoding, body); err != nil {
			return nil, err
		}
	}
	if isText {
		if body, err = base64.StdEncoding.AppendDecode(nil, body); err != nil {
			return nil, Malformed("is not valid base64: %v", err)
		}
	}
	switch {
	case strings.HasPrefix(kind, "application/grpc"):
		return a.unpackMessage(takeEncoding(r, "Grpc-Encoding"), body)
	case strings.HasPrefix(kind, "application/connect"):
		return a.unpackMessage(takeEncoding(r, "Connect-Content-Encoding"), body)
	}
	// The transcoder takes a plain body for Connect only with this header, which nobody types into curl.
	r.Header.Set("Connect-Protocol-Version", "1")
	if isJSON {
		if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); len(body) == 0 {
			body = []byte("{}")
		}
	}
	return body, nil
}

// checkRequest refuses what the bridge could not decode, and would report as the server's own fault.
// In JSON it also refuses unknown fields: a misspelt "seated" or "request_id" must not pass in silence.
func checkRequest(kind, path string, body []byte) error {
	framing, isJSON := strings.CutSuffix(strings.TrimSuffix(kind, "+proto"), "+json")
	switch framing {
	case "application/json":
		isJSON = true
	case "application/proto":
	case "application/connect", "application/grpc", webBinary, webText:
		body = body[prefixBytes:]
	default:
		return nil
	}
	method, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(strings.ReplaceAll(path[1:], "/", ".")))
	if err != nil {
		return err
	}
	request, err := protoregistry.GlobalTypes.FindMessageByName(method.(protoreflect.MethodDescriptor).Input().FullName())
	if err != nil {
		return err
	}
	if !isJSON {
		return decode(body, request.New().Interface())
	}
	if err := protojson.Unmarshal(body, request.New().Interface()); err != nil {
		return Malformed("cannot be decoded: %v", err)
	}
	return nil
}

func takeEncoding(r *http.Request, header string) string {
	defer r.Header.Del(header)
	return cmp.Or(strings.ToLower(r.Header.Get(header)), "identity")
}

// unpackMessage takes and gives a body that is one message with its prefix.
func (a *Admission) unpackMessage(encoding string, body []byte) ([]byte, error) {
	if len(body) < prefixBytes || int64(binary.BigEndian.Uint32(body[1:])) != int64(len(body)-prefixBytes) {
		return nil, Malformed("is not one message after a prefix that gives its size")
	}
	if body[0] != 1 {
		return body, nil
	}
	message, err := a.unpack(encoding, body[prefixBytes:])
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...), err
}

// refuse answers in the caller's protocol.
func refuse(w http.ResponseWriter, r *http.Request, err error) {
	if r.ProtoMajor == 1 {
		w.Header().Set("Connection", "close") // or net/http would first wait for the rest of the body
	}
	refusal := status.Convert(err).Proto()
	answer := connect.NewError(connect.Code(refusal.Code), errors.New(refusal.Message))
	for _, packed := range refusal.Details {
		if detail, err := connect.NewErrorDetail(packed); err == nil {
			answer.AddDetail(detail)
		}
	}
	_ = errorWriter.Write(w, r, answer) // the client may be gone
}
