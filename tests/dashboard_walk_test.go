package tests

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// lookers are the groups of controls that should change only what is on show.
var lookers = []string{".tabs a", ".touch-node", ".mode button", ".mode button", ".transport button", ".moves button", ".row.steps button", ".exchange", ".palette button"}

// The walk clicks a control, reads the mode that the page names, and makes the gesture of a move.
// It counts the changes that playing and placing owe, and the game must have had no other.
func TestDashboardTouchesChangeNothingOutsidePlayingAndPlacing(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/import")
	random := rand.New(rand.NewPCG(17, 0))
	for _, lab := range []bool{false, true} {
		id := s.create(&boarddv1.CreateGameRequest{Lab: lab, Fen: "4k3/p7/8/8/8/8/7P/4K3 w - - 0 1"})
		p.visit("#/game/" + id)
		p.sees(".scoresheet", id)
		p.live()
		// The kings take turns to go round four squares each, so there is always a legal move.
		tour := []string{"e1", "e8", "d1", "d8", "d2", "d7", "e2", "e7"}
		owed, plies, version := map[string]int{"playing": 4, "past": 4, "inspecting": 4}, 0, uint64(1)
		if lab {
			owed["placing"] = 3
		}
		for step := 0; owed["playing"]+owed["past"]+owed["inspecting"]+owed["placing"] > 0; step++ {
			if step == 500 {
				t.Fatalf("the walk has yet to touch in %v", owed)
			}
			mode := p.clickAny(lookers[random.IntN(len(lookers))], random.IntN(1000))
			if owed[mode] == 0 {
				continue
			}
			owed[mode]--
			from, to := tour[plies%len(tour)], tour[(plies+2)%len(tour)]
			// On a lab board a drag is meant to send moveto while inspecting too, so only clicks must change nothing there.
			drags := random.IntN(2) == 0 && (!lab || mode != "inspecting")
			switch {
			case mode == "placing":
				p.click(fmt.Sprintf("%c5", 'a'+owed[mode]))
			case drags:
				p.drag(from, to)
			default:
				if p.click(from); p.mode() != "placing" { // to which the past may return
					p.click(to)
				}
			}
			if mode == "playing" {
				p.sees(".standing [data-on="+to+"]", "") // the list of moves may be ahead of the board
				plies++
			}
			if mode == "playing" || mode == "placing" {
				version++
				await[bool](p, `document.querySelectorAll(".moves button").length >= %s`, strconv.FormatUint(version-1, 10))
			}
			if now := s.versionOf(id); now != version {
				t.Fatalf("after step %d, in the mode %s, the game is at version %d and not %d", step, mode, now, version)
			}
		}
		// One more move gives a call that is still on its way the time to arrive.
		p.fill("Move", []string{"h2h3", "a7a6"}[plies%2])
		await[bool](p, `(document.querySelector(".scoresheet form").requestSubmit(), true)`)
		await[bool](p, `document.querySelectorAll(".moves button").length >= %s`, strconv.FormatUint(version, 10))
		if now := s.versionOf(id); now != version+1 {
			t.Errorf("the walk has led to version %d and not %d", now, version+1)
		}
	}
}

func (p *tab) mode() string {
	p.t.Helper()
	return await[string](p, `document.querySelector("[data-mode]")?.dataset.mode`)
}

// clickAny clicks one of the controls that match, if there is any, and returns the mode that follows.
func (p *tab) clickAny(selector string, choice int) string {
	p.t.Helper()
	await[bool](p, `((all) => (all[%s %% all.length]?.click(), true))(document.querySelectorAll(%s))`, strconv.Itoa(choice), selector)
	return p.mode()
}
