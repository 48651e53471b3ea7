package web

import (
	"net/http"
	"strings"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
	"connectrpc.com/vanguard/vanguardgrpc"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/gate"
)

// maxBufferBytes bounds a message in either direction. In JSON it is larger than in protobuf.
const maxBufferBytes = 4 * gate.MaxImportBytes

// addAPI serves the bridge's methods in Connect, gRPC-Web and JSON.
func (c *Config) addAPI(routes *http.ServeMux) {
	api, err := vanguardgrpc.NewTranscoder(c.Bridge, vanguard.WithCodec(c.newStrictJSON),
		vanguard.WithDefaultServiceOptions(vanguard.WithMaxMessageBufferBytes(maxBufferBytes)))
	if err != nil {
		panic(err) // the services are compiled in
	}
	for name, service := range c.Bridge.GetServiceInfo() {
		routes.Handle("/"+name+"/", http.NotFoundHandler())
		for _, method := range service.Methods {
			routes.HandleFunc("/"+name+"/"+method.Name, func(w http.ResponseWriter, r *http.Request) { c.Gate.ServeCall(api, w, r) })
		}
	}
}

// strictJSON refuses unknown fields: a misspelt "seated" or "request_id" must not pass in silence.
type strictJSON struct {
	*vanguard.JSONCodec
	refused func(method, client string, err error)
}

func (c *Config) newStrictJSON(types vanguard.TypeResolver) vanguard.Codec {
	codec := vanguard.NewJSONCodec(types)
	codec.UnmarshalOptions.DiscardUnknown = false
	return strictJSON{codec, c.Refused}
}

func (c strictJSON) Unmarshal(data []byte, message proto.Message) error {
	if err := c.JSONCodec.Unmarshal(data, message); err != nil {
		method := strings.TrimSuffix(string(message.ProtoReflect().Descriptor().Name()), "Request")
		c.refused(method, "", gate.Malformed("cannot be decoded")) // A codec is not told who the client is.
		return connect.NewError(connect.CodeInvalidArgument, err)
	}
	return nil
}
