package web

import (
	"net/http"

	"connectrpc.com/vanguard"
	"connectrpc.com/vanguard/vanguardgrpc"

	"github.com/boardd/boardd/internal/gate"
)

// maxBufferBytes bounds a message in either direction. In JSON it is larger than in protobuf.
const maxBufferBytes = 4 * gate.MaxImportBytes

// addAPI serves the bridge's methods in Connect, gRPC-Web and JSON.
func (c *Config) addAPI(routes *http.ServeMux) {
	api, err := vanguardgrpc.NewTranscoder(c.Bridge, vanguard.WithDefaultServiceOptions(vanguard.WithMaxMessageBufferBytes(maxBufferBytes)))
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
