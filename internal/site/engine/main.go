//go:build js

// Command engine is the lessons' HTTP handler in a Web Worker. The page's side of it is api/engine.ts in the dashboard.
//
// The page posts {id, path, body} for a request, and {id} alone to cancel it.
// The engine posts {ready} once, and then {id, status, body} for each request.
package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall/js"

	"github.com/boardd/boardd/internal/lessons"
)

type engine struct {
	handler http.Handler
	cancels sync.Map // of the requests under way, by their ids
}

func main() {
	e := &engine{handler: lessons.Handler()}
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		e.receive(arguments[0].Get("data"))
		return nil
	}))
	post(map[string]any{"ready": true})
	select {}
}

// receive must not block, since the worker takes no other event until it returns.
func (e *engine) receive(message js.Value) {
	id := message.Get("id").Int()
	if message.Get("path").IsUndefined() {
		e.cancel(id)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	e.cancels.Store(id, cancel)
	go e.serve(ctx, id, message.Get("path").String(), message.Get("body").String())
}

func (e *engine) serve(ctx context.Context, id int, path, body string) {
	defer e.cancel(id)
	response := httptest.NewRecorder()
	e.handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodPost, "/"+path, strings.NewReader(body)))
	post(map[string]any{"id": id, "status": response.Code, "body": response.Body.String()})
}

func (e *engine) cancel(id int) {
	cancel, found := e.cancels.LoadAndDelete(id)
	if found {
		cancel.(context.CancelFunc)()
	}
}

func post(message map[string]any) { js.Global().Call("postMessage", message) }
