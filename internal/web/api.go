package web

import (
	"net/http"

	"connectrpc.com/vanguard"
	"connectrpc.com/vanguard/vanguardgrpc"

	"github.com/boardd/boardd/internal/gate"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// maxBufferBytes bounds a message in either direction. In JSON it is larger than in protobuf.
const maxBufferBytes = 4 * gate.MaxImportBytes

// addAPI serves the bridge's methods in Connect, gRPC-Web and JSON.
func (c *Config) addAPI(routes *http.ServeMux) {
	api := c.transcoder(vanguard.CodecProto)
	// The feed has its JSON ready for all readers, so the transcoder must not make it again for each.
	feed := inBatches(c.transcoder(vanguard.CodecProto, vanguard.CodecJSON))
	for name, service := range c.Services.bridge.GetServiceInfo() {
		routes.Handle("/"+name+"/", http.NotFoundHandler())
		for _, method := range service.Methods {
			path, handler := "/"+name+"/"+method.Name, api
			if path == boarddv1.GameService_WatchGames_FullMethodName {
				handler = feed
			}
			routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { c.Gate.ServeCall(handler, w, r) })
		}
	}
}

// transcoder passes calls to the bridge in one of these codecs.
func (c *Config) transcoder(codecs ...string) http.Handler {
	options := vanguard.WithDefaultServiceOptions(vanguard.WithMaxMessageBufferBytes(maxBufferBytes), vanguard.WithTargetCodecs(codecs...))
	transcoder, err := vanguardgrpc.NewTranscoder(c.Services.bridge, options)
	if err != nil {
		panic(err) // the services are compiled in
	}
	return transcoder
}
