// Package dashboard serves the pages of the HTTP port.
package dashboard

import "net/http"

// Handler answers every path that the API and the metrics do not.
func Handler() http.Handler { return http.NotFoundHandler() }
