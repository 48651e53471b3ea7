package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/boardd/boardd/board/pgn"
)

const fewGames, manyGames = 10_000, 100_000

func measureArchive() {
	few, many := archiveFile(fewGames), archiveFile(manyGames)
	// The earlier boardd fills the stores, since only that way can both open them.
	small, large := fill(cmp.Or(*earlier, boardd), few), fill(cmp.Or(*earlier, boardd), many)
	var servers []*server
	defer func() {
		for _, s := range servers {
			s.stop()
		}
	}()
	serve := func(binary, store string) *server {
		folder := must(os.MkdirTemp(scratch, "data"))
		check(os.CopyFS(folder, os.DirFS(store)))
		servers = append(servers, serveFolder(binary, folder))
		return servers[len(servers)-1]
	}
	ourSmall, ourLarge := serve(boardd, small), serve(boardd, large)
	measures := []func() float64{ourSmall.searchCost, ourLarge.searchCost, ourSmall.exportRate, func() float64 {
		return rate(func() { fill(boardd, few) })
	}}
	if *earlier != "" {
		theirSmall, theirLarge := serve(*earlier, small), serve(*earlier, large)
		measures = append(measures, theirSmall.searchCost, theirLarge.searchCost, theirSmall.exportRate)
	}
	all := sample(measures...)
	row("a search with no match in 100,000 games", "%.1f ms", all[1], "in 10,000", all[0])
	row("export of 10,000 games", "%.0f/s", all[2], "their import", all[3])
	if *earlier != "" {
		row("the earlier boardd's search in 10,000 games", "%.1f ms", all[4], "this one", all[0])
		row("the same in 100,000", "%.1f ms", all[5], "this one", all[1])
		row("export of 10,000 games", "%.0f/s", all[2], "the earlier boardd", all[6])
	}
}

// archiveFile repeats the tournament games until there are so many.
func archiveFile(count int) string {
	var games []*pgn.Game
	for game, err := range pgn.NewReader(must(os.Open(*gamesFile))).All(1) {
		if err == nil {
			games = append(games, game)
		}
	}
	var text bytes.Buffer
	for i := range count {
		check(pgn.Write(&text, games[i%len(games)]))
	}
	file := filepath.Join(scratch, fmt.Sprint(count, ".pgn"))
	check(os.WriteFile(file, text.Bytes(), 0o600))
	return file
}

func serveFolder(binary, folder string) *server {
	return start(binary, "serve", "--grpc", "127.0.0.1:0", "--http", "off", "--data", folder)
}

// fill imports a file into a new folder.
func fill(binary, file string) (folder string) {
	folder = must(os.MkdirTemp(scratch, "data"))
	s := serveFolder(binary, folder)
	defer s.stop()
	s.command("import", file)
	return folder
}

func (s *server) command(args ...string) {
	check(exec.Command(s.binary, append(args, "--server", s.Target())...).Run())
}

func rate(work func()) float64 {
	began := time.Now()
	work()
	return fewGames / time.Since(began).Seconds()
}

func (s *server) exportRate() float64 { return rate(func() { s.command("export") }) }

// searchCost is the server's processor time for one search, in milliseconds.
func (s *server) searchCost() float64 {
	before, searches := s.processorMilliseconds(), 0.0
	for began := time.Now(); time.Since(began) < *span; searches++ {
		s.command("list", "--player", "nobody at all")
	}
	return (s.processorMilliseconds() - before) / searches
}

func (s *server) processorMilliseconds() float64 {
	const user, system, tick = 13, 14, 10
	fields := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid)))))
	return float64(must(strconv.Atoi(fields[user]))+must(strconv.Atoi(fields[system]))) * tick
}
