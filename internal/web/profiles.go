package web

import (
	"fmt"
	"net/http"
	"net/http/pprof"
	"strconv"
)

const (
	profilesPath = "/debug/pprof/"
	// maxProfileSeconds bounds how long one request can slow the server down.
	maxProfileSeconds = 300
)

// addProfiles serves Go's profiles. It leaves out the command line, which may hold tokens and a database's password.
func (c *Config) addProfiles(routes *http.ServeMux) {
	routes.Handle("GET "+profilesPath, c.profile(pprof.Index))
	routes.Handle("GET "+profilesPath+"profile", c.profile(pprof.Profile))
	routes.Handle("GET "+profilesPath+"trace", c.profile(pprof.Trace))
}

func (c *Config) profile(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// Whatever is not named as another role's needs the admin's.
		if _, err := c.Access.Standing(r.Header.Get("Authorization"), profilesPath); err != nil {
			// The rest of the path is the client's text, which must not become a metric's label.
			refusePlainly(w, c.Gate.Refuse(profilesPath, r.RemoteAddr, err))
			return
		}
		if given := r.FormValue("seconds"); given != "" && !isProfileLength(given) {
			http.Error(w, fmt.Sprintf("seconds must be a whole number from 1 to %d", maxProfileSeconds), http.StatusBadRequest)
			return
		}
		serve(w, r)
	}
}

func isProfileLength(text string) bool {
	seconds, err := strconv.Atoi(text)
	return err == nil && seconds >= 1 && seconds <= maxProfileSeconds
}
