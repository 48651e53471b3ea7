package tests

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
)

// proxy stands before a server as the manual's nginx does.
type proxy struct {
	url         string
	upstream    atomic.Pointer[url.URL] // nil while it should answer 502
	badGateways atomic.Int64
}

func startProxy(t *testing.T) *proxy {
	p := &proxy{}
	reverse := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			if upstream := p.upstream.Load(); upstream != nil {
				r.SetURL(upstream)
			}
			r.Out.Host = r.In.Host
		},
		ErrorLog: log.New(io.Discard, "", 0),
		// Like nginx's own page, this has no header that would let another site read it.
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			p.badGateways.Add(1)
			http.Error(w, "502 Bad Gateway", http.StatusBadGateway)
		},
	}
	front := httptest.NewServer(reverse)
	t.Cleanup(front.Close)
	p.url = front.URL
	return p
}

func TestTheManualsEventSourceOutlastsARestartBehindAProxy(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	front := startProxy(t)
	_, example, _ := strings.Cut(string(must(os.ReadFile("../docs/watching.md"))(t)), "```js\n")
	example, _, _ = strings.Cut(example, "```")
	club := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><script>onunhandledrejection = (e) => window.refusal = e.reason.message</script>`)
		_, _ = fmt.Fprintf(w, "<script>%s</script>", strings.ReplaceAll(example, "https://chess.club.example", front.url))
	}))
	t.Cleanup(club.Close)
	s := serve(t, "--token", "player", "--public-watch", "--allow-origin", club.URL)
	front.upstream.Store(must(url.Parse(s.url))(t))
	s.says([2]string{"new a --tag Event=Club --token player", "game a"}, [2]string{"new b --tag Event=Club --token player", "game b"})

	// The harness's own tabs take every 502 for a failure.
	ctx, closeTab := chromedp.NewContext(openTab(t, "about:blank").ctx)
	t.Cleanup(closeTab)
	must(0, chromedp.Do(ctx, chromedp.Navigate(club.URL)))(t)
	page := &tab{t: t, ctx: ctx}
	await[bool](page, `games.size === 2`)

	// The game ends before the page is back, and a feed that began afresh would leave it out.
	front.upstream.Store(nil)
	s.kill()
	s.start()
	s.says([2]string{"resign a --token player", "resignation"})
	eventually(t, "the page meets the proxy's 502", func() bool { return front.badGateways.Load() > 0 })
	front.upstream.Store(must(url.Parse(s.url))(t))
	await[bool](page, `JSON.stringify(games.get("a")).includes("RESIGNATION")`)

	front.upstream.Store(nil)
	s.kill()
	s.flags = []string{"--token", "player", "--allow-origin", club.URL}
	s.start()
	front.upstream.Store(must(url.Parse(s.url))(t))
	contains(t, await[string](page, `window.refusal`), "token")
}
