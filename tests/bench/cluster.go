package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/internal/bench"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var postgres = flag.String("postgres", "", "the URL of a PostgreSQL server on which to make databases, for the cluster's rows")

func sql(statement string) {
	ctx := context.Background()
	conn := must(pgx.Connect(ctx, *postgres))
	must(conn.Exec(ctx, statement))
	check(conn.Close(ctx))
}

// onDatabase runs a measurement on some servers that share a new database: one that is alone, for 0.
func onDatabase(nodes int, measure func([]*server)) {
	address := must(url.Parse(*postgres))
	address.Path = "boardd_bench_" + strings.ToLower(rand.Text()[:8])
	sql("create database " + address.Path)
	defer sql("drop database " + address.Path + " with (force)")
	flags := []string{"serve", "--grpc", "127.0.0.1:0", "--http", "off", "--log-level", "error", "--postgres", address.String()}
	if nodes > 0 {
		flags = append(flags, "--cluster", "127.0.0.1:0")
	}
	var servers []*server
	for range max(nodes, 1) {
		s := start(boardd, flags...)
		defer s.stop()
		servers = append(servers, s)
	}
	time.Sleep(time.Second) // for all to hear of the last
	measure(servers)
}

// replayRate shares the callers out among servers.
func replayRate(servers ...*server) float64 {
	var players []bench.Caller
	for i, s := range servers {
		players = append(players, bench.NewPlayers(boarddv1.NewGameServiceClient(s), scripts).Callers((callers+i)/len(servers))...)
	}
	return load(players).Rate() / 1000
}

// shufflers play knights to and fro through one node, in games that it hosts, or that it does not.
func shufflers(s *server, n int, near bool) (players []bench.Caller) {
	games, nodes := boarddv1.NewGameServiceClient(s), boarddv1.NewClusterServiceClient(s)
	for len(players) < n {
		id := rand.Text()
		list := must(nodes.ListNodes(context.Background(), &boarddv1.ListNodesRequest{GameIds: []string{id}}))
		for _, node := range list.Nodes {
			if node.Id == list.Hosts[id] && node.Self == near {
				players = append(players, shuffle(games, id))
			}
		}
	}
	return players
}

func shuffle(games boarddv1.GameServiceClient, id string) bench.Caller {
	must(games.CreateGame(context.Background(), &boarddv1.CreateGameRequest{GameId: id, PlayOn: true}))
	ply := -1
	return func(ctx context.Context) (bool, error) {
		ply++
		_, err := games.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: id, RequestId: fmt.Sprint(ply), Move: []string{"Nf3", "Nf6", "Ng1", "Ng8"}[ply%4]})
		return true, err
	}
}

func measureCluster() {
	if *postgres == "" {
		log.Print("the cluster's rows need -postgres")
		return
	}
	var embedded, alone, one, three, near, far, nearTime, farTime series
	for range *rounds {
		func() {
			s := serveNew()
			defer s.stop()
			embedded = append(embedded, replayRate(s))
		}()
		onDatabase(0, func(s []*server) { alone = append(alone, replayRate(s...)) })
		onDatabase(1, func(s []*server) { one = append(one, replayRate(s...)) })
		onDatabase(3, func(s []*server) { three = append(three, replayRate(s...)) })
		onDatabase(2, func(s []*server) {
			rate := func(near bool) float64 { return load(shufflers(s[0], callers, near)).Rate() / 1000 }
			median := func(near bool) float64 { return load(shufflers(s[0], 1, near)).Percentile(50).Seconds() * 1000 }
			near, far = append(near, rate(true)), append(far, rate(false))
			nearTime, farTime = append(nearTime, median(true)), append(farTime, median(false))
		})
	}
	row("durable MakeMove on PostgreSQL, one server", "%.1f k/s", alone, "the embedded store", embedded)
	row("a cluster of one node", "%.1f k/s", one, "one server", alone)
	row("a cluster of three nodes", "%.1f k/s", three, "one server", alone)
	row("64 callers whose games are on the other of two nodes", "%.1f k/s", far, "on the node that they call", near)
	row("the median move of one such caller", "%.2f ms", farTime, "on the node that it calls", nearTime)
}

// measureJoin gives the longest call while a node joins one that has 25,000 games live.
func measureJoin() {
	if *postgres == "" {
		return
	}
	var calm series
	joining := sample(func() (longest float64) {
		onDatabase(1, func(s []*server) {
			playAll(boarddv1.NewGameServiceClient(s[0]), 25_000, 1)
			players := s[0].unary()
			calm = append(calm, load(players).Percentile(100).Seconds())
			joined := make(chan *server, 1)
			time.AfterFunc(time.Second, func() { joined <- start(boardd, s[0].process.Args[1:]...) })
			longest = must(bench.Run(context.Background(), players, 15*time.Second, nil)).Percentile(100).Seconds()
			(<-joined).stop()
		})
		return longest
	})[0]
	row("the longest call when a node joins one with 25,000 live games, under load", "%.2f s", joining, "in a shorter span before it", calm)
}
