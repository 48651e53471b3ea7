package tests

import (
	"path/filepath"
	"slices"
	"testing"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestDashboardImportsAnArchiveAndFindsItsGames(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	s.cli("delete", "demo")
	file := write(t, filepath.Join(t.TempDir(), "club.pgn"), "[Event \"Riga\"][Date \"1960.03.15\"][White \"\xd2\xe0\xeb\xfc\"][Black \"Morphy, Paul\"] 1. e4 -- 1/2-0\n\n"+
		`[Event "Paris"][Date "1858.11.02"][White "Morphy, Paul"][Black "Isouard"] 1. f3 e5 2. g4 Qh4# 1-0`)
	p := openTab(t, s.url)
	p.click("Import")
	p.fill("Encoding of the file", "windows-1251")
	p.upload(file)
	p.sees(".results", "Таль")
	p.sees(".warning", "Game 2: the result 1-0 contradicts the checkmate")

	p.visit("#/")
	p.sees(".entry", "Riga · 1960.03.15")
	for _, step := range []struct{ field, value, events string }{
		{"Player", "paul morphy", "Paris Riga"}, {"Side", "black", "Riga"}, {"Player", "", "Paris Riga"},
		{"Result", "1-0", "Paris"}, {"Result", "any result", "Paris Riga"},
		{"From date", "1859", "Riga"}, {"From date", "1858-", "Paris Riga"}, {"To date", "1858-11", "Paris"},
	} {
		p.fill(step.field, step.value)
		await[bool](p, `(document.querySelector(".entries").textContent.match(/Paris|Riga/g) ?? []).join(" ") === %s`, step.events)
	}
	p.fill("To date", "")
	p.click("Таль")
	p.sees("main", "1/2-0")
	p.holds("e4", "white pawn")
}

func TestDashboardDeletesWhatItsDryRunShowed(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	for _, id := range []string{"doomed", "changed", "locked"} {
		s.create(&boarddv1.CreateGameRequest{GameId: id, White: "Ada", Black: id})
	}
	s.says([2]string{"lock locked", "locked"}, [2]string{"new running --white Ada --time 600+0", "running"}, [2]string{"move running e4 e5", "e5"},
		[2]string{"new stopped --white Ada --time 600+0", "stopped"}, [2]string{"clock stopped stop", "stopped"},
		[2]string{"new waiting --white Ada --first-move-timeout 1h", "waiting"})
	p := openTab(t, s.url)
	p.sees(".figures", "awake")
	p.lacks(".purge") // no filter, no offer
	p.fill("Player", "ada")
	p.fill("Age", "1")
	p.click("Delete these games")
	p.sees(".purge", "would delete 0 games")

	await[bool](p, `((now) => (Date.now = () => now() + 25 * 3600_000, true))(Date.now)`)
	p.fill("Side", "white")
	p.click("Delete these games")
	p.sees(".purge", "would delete 0 games. It spares 6 unfinished") // no filter has asked for unfinished games
	p.fill("Status", "ongoing")
	p.click("Delete these games")
	p.sees(".purge", "would delete 2 games. It spares 4")
	p.sees(".purge li", "Ada – doomed no result · doomed")
	s.makeMoves("changed", "e4")
	s.create(&boarddv1.CreateGameRequest{GameId: "later", White: "Ada"})
	p.click("Delete 2 games", "Delete 2 games?")
	p.sees(".notice", "Deleted 1 game. 1 had changed")
	var left []string
	for _, game := range must(s.ListGames(t.Context(), &boarddv1.ListGamesRequest{}))(t).Games {
		left = append(left, game.Id)
	}
	if slices.Sort(left); !slices.Equal(left, []string{"changed", "demo", "lab", "later", "locked", "running", "stopped", "waiting"}) {
		t.Errorf("the games left are %q", left)
	}

	// Another filter ends the work, here while its calls wait, and the page must say so.
	await[bool](p, `((real) => (window.fetch = (url, init) => !String(url).endsWith("DeleteGame") ? real(url, init) :
		new Promise((_, fail) => init.signal.addEventListener("abort", () => fail(init.signal.reason))), true))(fetch)`)
	p.click("Delete these games", "Delete 2 games", "Delete 2 games?")
	p.sees("output", "Deleting")
	p.fill("Player", "")
	p.sees(".notice", "Stopped after deleting at least 0 of 2 games")
}
