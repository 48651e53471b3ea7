package marking

import (
	"context"
	"net/url"
	"strings"
	"testing"
	"unicode"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons"
)

// deadlock solves the standoff at par.
const deadlock = "do=fire+coordinator,deliver+clock>coordinator,deliver+coordinator>a1,deliver+coordinator>a8"

// report marks some links, and gives the report with single spaces.
func report(t *testing.T, marker *Marker, links ...string) string {
	t.Helper()
	var r Report
	for i, link := range links {
		r.Add("f", marker.Mark(t.Context(), Entry{Line: i + 1, Student: "Ana", Link: link}))
	}
	var out strings.Builder
	if err := r.Print(&out); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestALinkIsMarkedByWhatItsRunDoes(t *testing.T) {
	const (
		standoff = "#/puzzle/standoff?"
		lostRace = "#/puzzle/tickets?do=deliver+outside>web,deliver+web>bank"
		bishop   = "#/scene?fen=8/8/8/8/8/8/8/2B5&lab=1&move=c1f4&do=deliver+client>coordinator,"
	)
	marker := NewMarker()
	for link, want := range map[string]string{
		standoff + deadlock:                                 "standoff 4 4 none broken, not mended",
		standoff + deadlock + "&at=1":                       "standoff 4 4 none broken, not mended",
		standoff + deadlock + "&amp;at=4&amp;fix=a":         "standoff 4 4 a, right broken and mended",
		standoff + deadlock + "&at=900&fix=b":               "standoff 4 4 b, wrong broken, not mended",
		standoff + deadlock + "&start=puzzle%3Dstandoff":    "standoff 4 4 none broken, not mended",
		standoff + "fix=a":                                  "standoff - - - not broken: the link has no steps",
		standoff + "at=1000":                                "not broken: no check is broken by step 14",
		standoff + "do=drop+coordinator>a1&at=20":           "not marked: the link is damaged or cut short: step 1 (drop coordinator>a1) cannot be taken",
		standoff + "do=wait+1m," + deadlock[len("do="):]:    "step 1 (wait 1m) cannot be taken: this scene does not allow that wait",
		lostRace + "&at=10":                                 "tickets 10 10 none broken, not mended",
		lostRace + "&at=9":                                  "not broken: no check is broken by step 9",
		"#/puzzle/tickets?faults=2&do=drop+outside>web":     "not marked: the link is damaged or cut short: step 1 (drop outside>web) cannot be taken",
		"#/puzzle/tickets?faults=2&do=crash+counter&at=20":  "step 1 (crash counter) cannot be taken: it is one fault too many, since the limit here is 0",
		"#/scene?scene=transfer&break=1&at=50":              "scene 1 7 5 - broken",
		bishop + "drop+coordinator>c1&faults=0":             "step 2 (drop coordinator>c1) cannot be taken: it is one fault too many",
		bishop + "drop+coordinator>c1&faults=1&allow=crash": "not marked: the link is damaged or cut short: step 2 (drop coordinator>c1) cannot be taken",

		standoff + deadlock + "&start=scene%3Dstandoff%26break%3D1": "not marked: the link's run is of another program",
		standoff + deadlock + "&start=puzzle%3Dstandoff%26fix%3Db":  "not marked: the link's run is of another program",
		"#/scene?move=e4&start=scene%3Dlate%26break%3D1&at=99":      "not marked: the link's run is of another program",
		"#/puzzle/standoff&fix=b?" + deadlock:                       "not marked: no puzzle is called",
		standoff + deadlock + "&fix=z":                              `not marked: the puzzle "standoff" has the fixes a to c`,
		standoff + "at=1001":                                        "not marked: a run has at most 1000 steps",
		standoff + "at=-1":                                          "not marked: the link is damaged",
		standoff + "do=deliver+a%3":                                 "not marked: the link is damaged",
		standoff + "do=fire+coordinator":                            "not marked: the link seems cut short",
		standoff + deadlock[:len(deadlock)-5]:                       "not marked: the link is damaged or cut short",
		"#/puzzle":                                                  "not marked: the link is to the list of puzzles",
		"#/scene?fen=8/8":                                           "not marked:",
	} {
		if got := report(t, marker, link); !strings.Contains(got, want) {
			t.Errorf("%s: want %q in: %s", link, want, got)
		}
	}
}

func TestALinkThatIsCutShortNeverLosesOnlyItsFix(t *testing.T) {
	const link = "#/puzzle/standoff?fix=a&" + deadlock + "&at=4"
	marker := NewMarker()
	for end := range len(link) + 1 {
		mark := marker.Mark(t.Context(), Entry{Link: link[:end]})
		isWhole := end >= len(link)-len("&at=4")
		if mark.Solved != isWhole || mark.FixIsRight != isWhole {
			t.Errorf("%s: got %+v", link[:end], mark)
		}
	}
}

func TestAChangedSceneStandsOut(t *testing.T) {
	got := report(t, NewMarker(),
		"#/scene?title=Week+3&question=Why&move=e4&faults=1&allow=drop",
		"#/scene?allow=drop&faults=1&move=e4&title=Week+3&at=1",
		"#/scene?title=Week+3&move=e4&move=e5&faults=2&break=stamps",
	)
	for _, want := range []string{
		"f:1 Ana scene 1", "f:2 Ana scene 1", "f:3 Ana scene 2",
		"scene 1: Week 3 position the usual start moves e4 faults at most 1, of drop safeguard off none",
		"scene 2: Week 3 position the usual start moves e4, e5 faults at most 2, of any kind safeguard off stamps",
		"0 broken (0 mended), 3 not broken, 0 not marked.",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in: %s", want, got)
		}
	}
}

func TestAClassPaysForEachSearchOnce(t *testing.T) {
	marker, found := NewMarker(), map[string]int{}
	marker.find = func(start string) (workbench.Scene, error) {
		found[start]++
		return lessons.Find(start)
	}
	link := "#/puzzle/standoff?fix=b&" + deadlock
	report(t, marker, link, link, link)
	// The flawed program is found for each of three replays, and for one search.
	if found["puzzle=standoff"] != 4 || found["puzzle=standoff&fix=b"] != 1 {
		t.Errorf("got %v", found)
	}
}

func TestALinkThatRunsOutOfTimeIsNotMarked(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	mark := NewMarker().Mark(ctx, Entry{Link: "#/puzzle/standoff?" + deadlock})
	if mark.Err == nil || mark.Solved {
		t.Errorf("got %+v", mark)
	}
}

func TestAStudentsTextStaysText(t *testing.T) {
	const text = "a\x1b[2J\u009b\u202e\r\n\tb\xff"
	var r Report
	escaped := url.QueryEscape(text)
	for _, link := range []string{
		"#/puzzle/" + text, "#/puzzle/tickets?do=" + escaped, "#/puzzle/tickets?fix=" + escaped,
		"#/scene?title=" + escaped + "&fen=" + escaped + "&move=" + escaped + "&allow=" + escaped,
	} {
		r.Add(text, NewMarker().Mark(t.Context(), Entry{Student: text, Link: link}))
	}
	var out strings.Builder
	if err := r.Print(&out); err != nil {
		t.Fatal(err)
	}
	drives := func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }
	if got := out.String(); strings.ContainsFunc(got, drives) || strings.Count(got, "\n") != 13 {
		t.Errorf("got %q", got)
	}
}
