package main

import (
	"io"
	"net/http"
	"net/http/httptest"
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
	var unary, unaryBefore, streamed, streamedBefore costs
	for range *rounds {
		unary.on(serveNew(), (*server).unary)
		unaryBefore.on(serveWith(*earlier), (*server).unary)
		streamed.on(serveNew(), (*server).streamed)
		streamedBefore.on(serveWith(*earlier), (*server).streamed)
	}
	row("the server's processor time for a unary move", "%.0f µs", unary.processor, "the earlier build", unaryBefore.processor)
	row("the same over Play", "%.0f µs", streamed.processor, "the earlier build", streamedBefore.processor)
}
