package tests

import (
	"path/filepath"
	"testing"
)

func TestDashboardImportsAnArchiveAndFindsItsGames(t *testing.T) {
	ofThePageAlone(t)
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
