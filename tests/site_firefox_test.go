package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/boardd/boardd/internal/testkit"
)

// Firefox asks its makers for many things by itself. These turn that off, and send what is left to a proxy that refuses it.
const firefoxPreferences = `
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]d);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]d);
`

var firefoxListens = regexp.MustCompile(`WebDriver BiDi listening on (ws://\S+)\n`)

// firefoxWindow drives Firefox through WebDriver BiDi, one command at a time.
type firefoxWindow struct {
	t       *testing.T
	socket  *websocket.Conn
	context string // BiDi's name for the tab or the frame
}

type object = map[string]any

func openFirefox(t *testing.T) window {
	program, profile := testkit.Program(t, "firefox-esr"), t.TempDir()
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	preferences := fmt.Appendf(nil, firefoxPreferences, proxy.Listener.Addr().(*net.TCPAddr).Port)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o644); err != nil {
		t.Fatal(err)
	}
	var output lockedBuffer
	firefox := exec.CommandContext(t.Context(), program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0")
	firefox.Env, firefox.Stderr = append(os.Environ(), "HOME="+profile), &output
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = firefox.Wait() }) // The end of the test kills it.
	eventually(t, "Firefox listens", func() bool { return firefoxListens.MatchString(output.String()) })
	socket, _, err := websocket.Dial(t.Context(), firefoxListens.FindStringSubmatch(output.String())[1]+"/session", nil) //nolint:bodyclose // the socket owns it
	w := firefoxWindow{t: t, socket: must(socket, err)(t)}
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(1 << 24)
	w.do("session.new", object{"capabilities": object{}}, nil)
	return w.newTab()
}

func (w firefoxWindow) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(w.t.Context(), sitePatience)
	defer cancel()
	if err := wsjson.Write(ctx, w.socket, object{"id": 1, "method": method, "params": params}); err != nil {
		return err
	}
	// No events have been asked for, so the next message is the answer.
	var answer struct {
		Error, Message string
		Result         json.RawMessage
	}
	err := wsjson.Read(ctx, w.socket, &answer)
	switch {
	case err != nil:
		return err
	case answer.Error != "":
		return fmt.Errorf("%s: %s", answer.Error, answer.Message)
	case result == nil:
		return nil
	default:
		return json.Unmarshal(answer.Result, result)
	}
}

func (w firefoxWindow) do(method string, params object, result any) {
	w.t.Helper()
	if err := w.call(method, params, result); err != nil {
		w.t.Fatalf("%s: %v", method, err)
	}
}

func (w firefoxWindow) load(url string) {
	w.do("browsingContext.navigate", object{"context": w.context, "url": url, "wait": "complete"}, nil)
}

func (w firefoxWindow) resize(width, height int) {
	w.do("browsingContext.setViewport", object{"context": w.context, "viewport": object{"width": width, "height": height}}, nil)
}

func (w firefoxWindow) evaluate(expression string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := w.call("script.evaluate", object{"expression": expression, "target": object{"context": w.context}, "awaitPromise": true}, &outcome)
	if outcome.ExceptionDetails != nil {
		err = errors.New(outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value, err
}

func (w firefoxWindow) click(x, y float64) {
	actions := []object{{"type": "pointerMove", "x": int(x), "y": int(y)}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}}
	w.do("input.performActions", object{"context": w.context, "actions": []object{{"type": "pointer", "id": "mouse", "actions": actions}}}, nil)
	// Otherwise Firefox takes the next click on the same spot for the second half of a double click.
	w.do("input.releaseActions", object{"context": w.context}, nil)
}

func (w firefoxWindow) newTab() window {
	var created struct{ Context string }
	w.do("browsingContext.create", object{"type": "window"}, &created)
	return firefoxWindow{w.t, w.socket, created.Context}
}

func (w firefoxWindow) frame() window {
	var tree struct {
		Contexts []struct{ Children []struct{ Context string } }
	}
	w.do("browsingContext.getTree", object{"root": w.context}, &tree)
	return firefoxWindow{w.t, w.socket, tree.Contexts[0].Children[0].Context}
}
