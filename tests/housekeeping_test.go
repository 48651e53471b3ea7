package tests

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// says runs each command, and looks for a text in what it prints.
func (s *server) says(steps ...[2]string) {
	s.t.Helper()
	for _, step := range steps {
		output, _ := s.cli(strings.Fields(step[0])...)
		contains(s.t, output, step[1])
	}
}

func TestDeleteTakesTheListsFilters(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, id := range []string{"a", "b", "kept"} {
		s.create(&boarddv1.CreateGameRequest{GameId: id, White: "Ada"})
	}
	unnamed := command(t, "delete", "--server", s.address)
	unnamed.Env = append(unnamed.Env, "BOARDD_PLAYER=ada")
	output, _ := unnamed.CombinedOutput()
	contains(t, string(output), "name a game or give filters")
	s.says(
		[2]string{"lock kept", "locked"}, [2]string{"resign a", "Black wins"},
		[2]string{"delete a --player ada", "not both"}, [2]string{"delete --older-than soon", "such as 90d"},
		[2]string{"delete --older-than 1d", "deleted 0 games"}, [2]string{"delete a --dry-run", "would delete a"},
		[2]string{"delete --player ada --older-than 1ms --dry-run", "would delete 1 game, and spared 2"},
		[2]string{"delete --player ada --result 0-1", "deleted a  0-1  Ada - ?\ndeleted 1 game,"},
		[2]string{"delete --player ada --status ongoing", "deleted 1 game, and spared 1"}, [2]string{"show kept", "locked"},
	)
	var metrics string
	eventually(t, "the store answers in time for the metrics", func() bool {
		metrics = s.get(http.DefaultClient, "/metrics", "")
		return !strings.Contains(metrics, " NaN\n")
	})
	contains(t, metrics, "boardd_stored_games 3\n", "boardd_finished_games_total 1\n", "\nboardd_store_bytes ")
	if strings.Contains(metrics, "boardd_store_bytes 0") {
		t.Error("the store takes no space")
	}
	s.says([2]string{"new slow --time 600+0 --white Ada", "slow"}, [2]string{"move slow e4", "e4"}, [2]string{"move slow e5", "e5"},
		[2]string{"delete --player ada --status ongoing --older-than 1ms", "deleted 0 games, and spared 2"},
		[2]string{"clock slow stop", "stopped"}, [2]string{"new late --first-move-timeout 1d --white Ada", "late"},
		[2]string{"delete --player ada --status ongoing", "deleted 0 games, and spared 3"},
		[2]string{"delete --tag Round=", "needs a value"}, [2]string{"delete --player= --status ongoing", "needs a value"},
		[2]string{"delete --tag Round=? --result * --dry-run", "would delete 2 games"},
		[2]string{"edit slow --tag TimeControl=1", "is the server's to write"}, [2]string{"clock slow subtract white 24h", "boardd: White would be left with"})
}

func TestDeleteSparesATimedGameThatIsSetAside(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.says([2]string{"new g --time 600+0 --white Ada", "g"}, [2]string{"move g e4 e5", "e5"})
	must(s.InjectFault(t.Context(), &boarddv1.InjectFaultRequest{GameId: "g", Actor: "g1", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "moveto", Count: 1000}))(t)
	s.says([2]string{"move g Nf3", "set aside"})
	eventually(t, "its clock is stopped", func() bool {
		return must(s.ListGames(t.Context(), &boarddv1.ListGamesRequest{Player: "ada"}))(t).Games[0].Clocks.Running == boarddv1.Color_COLOR_UNSPECIFIED
	})
	s.says([2]string{"delete --player ada --status ongoing", "deleted 0 games, and spared 1"})
}

func TestLockingAnImportWarnsOfAGameThatWasRewritten(t *testing.T) {
	t.Parallel()
	s := serve(t)
	file := write(t, filepath.Join(t.TempDir(), "in.pgn"), "1. e4 e5 1-0\n\n1. d4 d5 *\n\n1. f3 e5 2. g4 Qh4# 1-0")
	output, _ := s.cli("import", "--json", file)
	ids := regexp.MustCompile(`pgn-\w+`).FindAllString(output, -1)
	s.cli("undo", ids[0])
	s.cli("resign", ids[1], "white")
	output, _ = s.cli("import", "--lock", "--json", file)
	if contains(t, output, "game 1: warning: "+ids[0]+" differs from the file", `"warning":"`+ids[1]+" differs"); strings.Contains(output, ids[2]+" differs") {
		t.Error(output)
	}
}

func TestTheLogSaysWhetherTheStoreIsNew(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.kill()
	s.start()
	eventually(t, "a second start is logged", func() bool { return strings.Count(s.log.String(), "msg=starting version=") == 2 })
	contains(t, s.log.String(), "store="+s.data+" new_store=true ", "store="+s.data+" new_store=false ")
}

func TestTheArbitersCommands(t *testing.T) {
	t.Parallel()
	serve(t).says(
		[2]string{"new --time 300+3", "Each side's time: 300 minutes plus 3 seconds a move"},
		[2]string{"new --time 40/5400", "--time-control takes PGN's notation"},
		[2]string{"new g --time-control 40/7200:20/3600 --black-time-control 1/172800", "for 40 moves, then 60 minutes for 20 moves, then that again\nBlack's time: 2 days for each move"},
		[2]string{"clock g subtract white 1h", "White has 1h0m0s"}, [2]string{"clock g set black 1d12h", "Black 36h0m0s"},
		[2]string{"clock g add white 2", "needs a unit"}, [2]string{"clock g pause", `"stop" and "restart"`}, [2]string{"clock demo stop", "has no clocks"},
		[2]string{"clock g stop", "clocks stopped"}, [2]string{"move g e4", "has stopped the clocks"}, [2]string{"clock g restart", "White to move ("},
		[2]string{"reissue g white", "has no seats"}, [2]string{"edit g", "say what to change"}, [2]string{"edit g --black Bo --tag Round=3", "? - Bo"},
		[2]string{"correct g 1-0", "only a finished game"}, [2]string{"adjudicate g 0-0", `"correct"`}, [2]string{"adjudicate g 1-0", "White wins by adjudication"},
		[2]string{"correct g ½-½", "draw by adjudication"}, [2]string{"lock g", "; locked"}, [2]string{"unlock g", "adjudication ("},
		[2]string{"import --lock testdata/results.pgn", "7 imported"}, [2]string{"list --tag Event=mated", "; locked"},
	)
}
