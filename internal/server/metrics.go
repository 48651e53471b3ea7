package server

import (
	"context"
	"math"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/gate"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

type metrics struct {
	registry *prometheus.Registry
	latency  *prometheus.HistogramVec
	syncs    prometheus.Histogram
	moves    func() prometheus.Observer // spares the commonest call the lookup
}

func newMetrics() *metrics {
	buckets := prometheus.ExponentialBuckets(50e-6, 2, 18)
	m := &metrics{registry: prometheus.NewRegistry()}
	m.latency = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "boardd_call_seconds", Help: "Time to answer a unary call or one on a Play stream. A call that is refused unread counts with none.", Buckets: buckets,
	}, []string{"method", "code"})
	m.syncs = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "boardd_journal_sync_seconds", Help: "Time for the disk or the database to make a batch of changes durable.", Buckets: buckets,
	})
	m.moves = sync.OnceValue(func() prometheus.Observer { return m.latency.WithLabelValues("MakeMove", "OK") })
	m.registry.MustRegister(m.latency, m.syncs, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// addReadings adds the metrics that are read from the server's parts at each scrape.
func (m *metrics) addReadings(games *actors.Games, store storage, health *health) {
	gauge := func(name, help string, read func(actors.Stats) int64) {
		m.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "boardd_" + name, Help: help},
			func() float64 { return float64(read(games.Stats())) }))
	}
	counter := func(name, help string, read func(actors.Stats) int64) {
		m.registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "boardd_" + name + "_total", Help: help},
			func() float64 { return float64(read(games.Stats())) }))
	}
	// A store that does not answer must not take the other metrics with it.
	stored := func(name, help string, read func(context.Context) (int64, error)) {
		m.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "boardd_" + name, Help: help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			defer cancel()
			if value, err := read(ctx); err == nil {
				return float64(value)
			}
			return math.NaN()
		}))
	}
	stored("store_bytes", "Disk space that the store takes.", store.Size)
	if embedded, ok := store.(folder); ok {
		stored("disk_free_bytes", "Free space on the disk of the data folder.", embedded.Free)
	}
	gauge("journal_healthy", "1 while the journal takes changes, and otherwise 0.", func(actors.Stats) int64 {
		if health.ok() {
			return 1
		}
		return 0
	})
	stored("stored_games", "Games in the store.", func(ctx context.Context) (int64, error) {
		stats, err := games.GetStats(ctx)
		return int64(stats.GetStoredGames()), err
	})
	counter("finished_games", "Games played to an end.", func(s actors.Stats) int64 { return s.Finished })
	gauge("live_games", "Games that have actors.", func(s actors.Stats) int64 { return s.LiveGames })
	gauge("watchers", "Open watches of games and of messages.", func(actors.Stats) int64 { return games.Watchers() })
	gauge("abandoned_goroutines", "Goroutines stuck in hung actors that were replaced.", func(s actors.Stats) int64 { return s.Abandoned })
	counter("moves", "Moves committed.", func(s actors.Stats) int64 { return s.Moves })
	counter("restarts", "Actors replaced after a crash, a hang or a stop.", func(s actors.Stats) int64 { return s.Restarts })
	counter("timeouts", "Exchanges that met their deadline.", func(s actors.Stats) int64 { return s.Timeouts })
	counter("rollbacks", "Attempts dropped after they had written to squares.", func(s actors.Stats) int64 { return s.Rollbacks })
	counter("rebuilds", "Games rebuilt from the journal.", func(s actors.Stats) int64 { return s.Rebuilds })
	counter("set_aside", "Times that a game was set aside.", func(s actors.Stats) int64 { return s.SetAside })
	counter("dead_letters", "Messages sent to actors that were gone.", func(s actors.Stats) int64 { return s.DeadLetters })
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 16})
}

func (m *metrics) observeSync(took time.Duration) { m.syncs.Observe(took.Seconds()) }

func (m *metrics) observe(method string, took time.Duration, err error) {
	if err == nil && method == boarddv1.GameService_MakeMove_FullMethodName {
		m.moves().Observe(took.Seconds())
		return
	}
	m.latency.WithLabelValues(path.Base(method), gate.StatusOf(err).Code().String()).Observe(took.Seconds())
}
