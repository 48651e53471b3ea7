package tests

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/lessons"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// stands waits until the page shows a scene, with so many of its steps done.
func (p *tab) stands(scene string, steps int) {
	p.t.Helper()
	p.sees(fmt.Sprintf(`[data-scene=%s][data-step="%d"]`, scene, steps), "")
}

// ended waits for the end of a scene, and compares the page with the sandbox's run.
func (p *tab) ended(run *lessons.Run) {
	p.t.Helper()
	p.stands(run.Name, len(run.Steps))
	var want []string
	for _, entry := range run.Story() {
		if m := entry.Message; m != nil {
			want = append(want, squeeze(fmt.Sprintf("%s to %s: %s %s %s", m.Sender, m.Receiver, m.Name, m.Detail, m.Fate)))
		}
	}
	got := await[[]string](p, `[...document.querySelectorAll("aside .exchange")].map((row) => row.ariaLabel.replace(/ +/g, " "))`)
	if !slices.Equal(got, want) {
		p.t.Errorf("%s: the page has\n%s\nand the lesson\n%s", run.Name, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if run.Commands != nil {
		p.sees(".caption", run.Verdict)
		return
	}
	pieces := must(board.ParsePlacement(run.Steps[len(run.Steps)-1].Placement))(p.t)
	for at, piece := range pieces.Pieces() {
		p.holds(at.String(), piece.String())
	}
	p.lacks(fmt.Sprintf(".standing > :nth-child(%d)", pieces.Occupied().Count()+1))
}

func (s *server) lessonGames() (ids []string) {
	for _, game := range must(s.ListGames(s.t.Context(), &boarddv1.ListGamesRequest{}))(s.t).Games {
		if strings.HasPrefix(game.Id, "lesson-") {
			ids = append(ids, game.Id)
		}
	}
	return ids
}

// Every link to a scene is followed. The first of each lesson is its prediction's.
func TestLessonsScenesInTheBrowser(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url)
	p.click("Eight short lessons")
	p.sees("td", "How do four actors change as one?")
	link := regexp.MustCompile(`http://127.0.0.1:8064/(#/lesson/\d\?scene=(\w+)(&break=1)?)`)
	for n, page := range lessonPages(t, "[1-9]-*.md") {
		text := readText(t, page)
		for i, found := range link.FindAllStringSubmatch(text, -1) {
			run := must(lessons.Play(t.Context(), found[2], found[3] != ""))(t)
			if i == 0 {
				p.visit(found[1])
			} else {
				await[bool](p, `(document.querySelector(%s).click(), true)`, fmt.Sprintf("a[href=%q]", found[1]))
			}
			live := run.Game != nil && !run.Broken
			if run.Commands != nil {
				p.stands(run.Name, 0)
			} else {
				p.stands(run.Name, 1)
				p.sees(".caption", "Next:")
			}
			p.fill("Speed", "Instant")
			if i == 0 {
				p.predict(page, run, n%2 == 0)
			} else {
				p.click("Step")
				p.stands(run.Name, 2)
				p.click("Play")
			}
			if p.ended(run); live {
				p.sees(".verdict.answer", "guarantees hold")
				p.sees("small", "A real game")
			} else if run.Commands == nil {
				p.sees(".verdict", run.Verdict)
			}
		}
		p.sees("h1", strconv.Itoa(n+1)+". ")
		p.sees("pre", exerciseCommand)
		drawn := await[string](p, `String(document.querySelectorAll("figure .exchange").length)`)
		if arrows := regexp.MustCompile(`(?m)^    \w+-.*: `).FindAllString(text, -1); drawn != strconv.Itoa(len(arrows)) {
			t.Errorf("%s has %d arrows, and the page %s", page, len(arrows), drawn)
		}
	}
	p.click("Teach")
	p.sees("h2", "Answers to the predictions")
}

// predict chooses an answer, and runs the scene to learn whether it was right.
func (p *tab) predict(page string, run *lessons.Run, rightly bool) {
	p.t.Helper()
	_, _, letter, _ := predictionOf(p.t, page)
	choice, verdict := letter, "Right."
	if !rightly {
		choice, verdict = map[string]string{"A": "B", "B": "C", "C": "A"}[letter], "It is "+letter
	}
	p.click(choice + ".")
	p.lacks(".prediction output")
	p.click("Run the scene")
	p.sees(".prediction output", verdict)
	p.stands(run.Name, len(run.Steps))
}

func TestLessonsLiveSceneIsAPausedGameThatLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/lesson/3?scene=handover")
	p.stands("handover", 1)
	games := s.lessonGames()
	if len(games) != 1 {
		t.Fatalf("the server has %q", games)
	}
	p.click("Debugger")
	p.sees("[data-held]", "MoveTo c1 f4")
	p.click("Deliver next")
	p.sees(".caption", "left the script")
	p.click("Resume")
	p.holds("f4", "white bishop")
	s.audit(games[0])

	watch := must(s.WatchGame(t.Context(), &boarddv1.WatchGameRequest{GameId: games[0]}))(t)
	must(watch.Recv())(t)
	p.do(chromedp.Reload())
	p.stands("handover", 1)
	p.holds("c1", "white bishop")
	for err := error(nil); err == nil; { // the watch ends with its game
		_, err = watch.Recv()
	}
	if now := s.lessonGames(); len(now) != 1 || now[0] == games[0] {
		t.Errorf("after a reload the server has %q, and before it %q", now, games)
	}

	p.click("1") // its scene makes two calls, and the viewer's own comes between them
	p.stands("ask", 1)
	p.drag("c1", "e3")
	ctx, cancel := context.WithTimeout(t.Context(), pagePatience)
	defer cancel()
	games = slices.DeleteFunc(s.lessonGames(), func(id string) bool { return !strings.HasPrefix(id, "lesson-ask") })
	for queued := uint32(0); queued < 2; {
		queued = must(s.ListActors(ctx, &boarddv1.ListActorsRequest{GameId: games[0]}))(t).QueuedCalls
	}
	p.fill("Speed", "Instant")
	p.click("Play")
	p.sees(".caption", "left the script")
}

func TestLessonsNeedNoToken(t *testing.T) {
	t.Parallel()
	p := openTab(t, serve(t, "--token", "the-admins-secret-token").url+"/#/lesson/6?scene=castle")
	p.stands("castle", 1)
	p.sees("small", "needs the admin token")
	p.fill("Speed", "Instant")
	p.click("Play")
	p.ended(must(lessons.Play(t.Context(), "castle", false))(t))

	p.click("8")
	p.stands("noughts", 0)
	p.click("a1", "a2", "b1", "Crash", "b2", "c1")
	p.sees(".caption", "X has won")
	p.click("Undo")
	p.sees(".caption", "X to move")
	p.sees("aside .exchange", "seat nobody")
	p.visit("#/lesson/9")
	p.sees("h1", "no such lesson")
}
