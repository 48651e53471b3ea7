package main

import (
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/boardd/boardd/internal/bench"
)

// measureTracing sends the spans to a receiver that throws them away.
func measureTracing() {
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	defer receiver.Close()
	endpoint := "OTEL_EXPORTER_OTLP_ENDPOINT=" + receiver.URL
	var off, some, all costs
	for range *rounds {
		off.on(serveNew(), (*server).unary)
		some.on(serveWith(boardd, endpoint, "OTEL_TRACES_SAMPLER=traceidratio", "OTEL_TRACES_SAMPLER_ARG=0.01"), (*server).unary)
		all.on(serveWith(boardd, endpoint), (*server).unary)
	}
	row("the server's processor time for a move, with one in a hundred traced", "%.0f µs", some.processor, "with tracing off", off.processor)
	row("the same with every move traced", "%.0f µs", all.processor, "with tracing off", off.processor)
}

func measureEarlier() {
	if *earlier == "" {
		return
	}
	compare := func(work string, load func(*server) []bench.Caller) {
		builds, results := [2]string{boardd, *earlier}, [2]costs{}
		for round := range *rounds {
			for turn := range 2 {
				i := (round + turn) % 2 // Each goes first in every other round, so that neither gains by its place.
				results[i].on(serveWith(builds[i]), load)
			}
		}
		row(work, "%.0f µs", results[0].processor, "the earlier build", results[1].processor)
	}
	compare("the server's processor time for a unary move", (*server).unary)
	compare("the same over Play", (*server).streamed)
}
