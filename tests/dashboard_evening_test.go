package tests

import (
	"strings"
	"testing"
)

func TestTheDashboardShowsAnEveningLive(t *testing.T) {
	t.Parallel()
	s := (&server{t: t, data: t.TempDir(), environment: []string{"BOARDD_TOKEN=player", "BOARDD_ADMIN_TOKEN=admin", "BOARDD_PUBLIC_WATCH=true"}}).launch()
	s.says([2]string{"new one --white <b>Ada --black Bo --time-control 5400d30 --tag Event=Club --token player", "game one"}, [2]string{"new casual --token player", "game casual"})
	page := openTab(t, s.url+"/#/live?event=Club")
	page.sees("[data-link=live] [data-game=one]", "<b>Ada1:30:00")
	page.lacks("[data-game=casual]")
	s.says([2]string{"new two --tag Event=Club --token player", "game two"}, [2]string{"move two f3 e5 g4 --token player", "after g4"})
	page.sees("[data-game=two] [data-on=g4]", "")
	s.says([2]string{"move two Qh4 --token player", "Black wins"})
	page.sees(".live-results li", "two0–1Black wins by checkmate")
	page.lacks("[data-game=two]")
	s.says([2]string{"edit casual --tag Event=Club --token admin", "casual"})
	page.sees("[data-game=casual]", "")
	s.says([2]string{"edit casual --tag Event=Pub --token admin", "casual"})
	page.lacks("[data-game=casual]")
	s.says([2]string{"correct two 1/2 --token admin", "draw"}, [2]string{"delete one --token admin", "deleted"})
	page.sees(".live-results li", "two½–½")
	page.sees("main", "No game is in play")
}

func TestTheDashboardAsksForNothingThatASpectatorMayNotHave(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := (&server{t: t, data: t.TempDir(), environment: []string{"BOARDD_TOKEN=player", "BOARDD_ADMIN_TOKEN=admin", "BOARDD_PUBLIC_WATCH=true"}}).launch()
	s.says([2]string{"new self-play --token player", "game self-play"})
	page := openTab(t, s.url+"/#/?player=nobody")
	page.sees(".hint", "need the admin token")
	page.sees("main", "No such games")
	page.lacks(`.purge, .ways :enabled, nav [href="#/new"], nav [href="#/import"]`)
	page.visit("#/game/self-play")
	page.live()
	page.isIn("watching")
	page.drag("e2", "e4")
	page.click("d2", "d4")
	page.lacks(".scoresheet :is(form, details, button.steps)")
	s.says([2]string{"move self-play Nf3 --token player", "after Nf3"})
	page.holds("f3", "white knight")
	page.click("Tree")
	page.sees("h3", "needs the admin token")
	s.kill() // which completes its log
	if log := s.log.String(); strings.Contains(log, "refused a token") {
		t.Error("the page has been refused")
	}
}

func TestTheDashboardHasAnArbiter(t *testing.T) {
	t.Parallel()
	s := serve(t)
	page := openTab(t, s.url+"/#/new")
	page.fill("Or a control as in PGN", "40/5400+30:1800+30")
	page.fill("Minutes for a first move", "30")
	page.click("Seated: each side gets a private link", "Create")
	oldLink := page.value("White's link")
	page.click("Just watch")
	page.sees(".scoresheet", "the game is aborted")
	page.click("Arbiter", "Stop clocks")
	page.sees("h1", "White to move, clocks stopped")
	page.fill("Time", "2:00")
	page.click("Adjust")
	page.sees(".clock", "1:32:00")
	page.fill("Value", "Ada")
	page.click("Set the name")
	page.sees(".who", "Ada")
	page.click("Lock")
	page.sees(".caption", "The game is locked")
	page.sees("h1", "locked")
	page.click("Unlock")
	await[bool](page, `!document.querySelector("h1").textContent.includes("locked")`) // and so the buttons have moved
	page.click("Restart clocks")
	page.sees(".scoresheet", "the game is aborted")
	page.click("Replace White's link", "Replace White's link?")
	newLink := page.value("White's new link")

	page.visit(oldLink)
	page.sees(".notice", "has replaced your link")
	page.visit(newLink)
	page.click("Call off", "Call off?")
	page.sees("h1", "Aborted")
	page.click("End or delete", "1–0", "1–0?")
	page.sees("h1", "White wins by adjudication")
	if listed, _ := s.cli("list", "--player", "ada", "--result", "1-0"); strings.Count(listed, "\n") != 2 {
		t.Errorf("the list is\n%s", listed)
	}
}
