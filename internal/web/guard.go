package web

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// ParseOrigins gives sites the form in which browsers send them.
func ParseOrigins(sites []string) (origins []string, err error) {
	for _, site := range sites {
		u, err := url.Parse(strings.ToLower(strings.TrimSpace(site)))
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || strings.Trim(u.Path, "/") != "" || strings.Contains(u.Host, "*") {
			return nil, fmt.Errorf("--allow-origin wants one site, such as https://club.example, not %q", site)
		}
		usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		origins = append(origins, u.Scheme+"://"+strings.TrimSuffix(u.Host, usualPort))
	}
	return origins, nil
}

// guard keeps other sites' pages from driving the server through a visitor's browser.
func (c *Config) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := strings.ToLower(r.Header.Get("Origin"))
		_, originHost, _ := strings.Cut(origin, "://")
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Add("Vary", "Origin")
		switch {
		case !c.answersTo(r):
			http.Error(w, "this server does not answer under that name; see --allow-host", http.StatusMisdirectedRequest)
			return
		case origin == "" || strings.EqualFold(originHost, r.Host):
		case !slices.Contains(c.Origins, origin):
			http.Error(w, "pages of other sites may not call this server; see --allow-origin", http.StatusForbidden)
			return
		default:
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "Grpc-Status, Grpc-Message, Grpc-Status-Details-Bin")
			if r.Method == http.MethodOptions {
				header.Set("Access-Control-Allow-Methods", "GET, POST")
				header.Set("Access-Control-Allow-Headers",
					"Authorization, Content-Type, Content-Encoding, Connect-Protocol-Version, Connect-Timeout-Ms, Connect-Content-Encoding, "+
						"Grpc-Timeout, Grpc-Encoding, Last-Event-ID, Traceparent, Tracestate, X-Grpc-Web, X-User-Agent")
				header.Set("Access-Control-Max-Age", "7200")
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// answersTo stops a site that has pointed its own name at this machine, and so
// passes for the same origin. Such a site has no token, and no certificate of ours.
func (c *Config) answersTo(r *http.Request) bool {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: r.Host}).Hostname()), ".")
	return c.Closed || r.TLS != nil || name == "localhost" || net.ParseIP(name) != nil ||
		slices.ContainsFunc(c.Hosts, func(host string) bool { return strings.EqualFold(host, name) })
}
