package puzzles_test

import (
	"cmp"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/puzzles"
	"github.com/boardd/boardd/internal/testkit"
)

// mostStates keeps each search short, also in a browser on a slow machine.
const mostStates = 20_000

// claims has each puzzle's par, the fix that its text calls right, and what its last hint says to do.
// Between the hint's decisions the messages arrive in order, except one that has been put after "hold".
var claims = map[string]struct {
	par         int
	right, hint string
}{
	"vanish":  {11, "b", "deliver f4>coordinator changed, crash f4"},
	"silence": {3, "c", "drop c1>f4 replace"},
	"twice":   {5, "b", "repeat coordinator>c1 moveto, hold coordinator>c1 moveto, deliver f4>c1 i_am"},
	"entry":   {11, "a", "repeat coordinator>journal append"},
	"promise": {8, "c", "drop coordinator>journal append"},

	"late":     {20, "c", "repeat a1>a4 replace, hold a1>a4 replace, deliver a4>h4 replace"},
	"rollback": {14, "b", "drop f4>coordinator changed"},
	"newborn":  {5, "a", "deliver client>coordinator call, crash d5, hold supervisor>coordinator started, deliver d5>e4 i_am"},
	"doubt":    {14, "b", "drop journal>coordinator appended"},

	"again":   {22, "c", "crash journal>coordinator appended"},
	"echo":    {10, "a", "deliver c1>f4 replace, fire coordinator, deliver c1>coordinator changed, drop coordinator>c1 replace"},
	"counter": {20, "b", "crash f4>coordinator changed"},

	"tickets":  {10, "b", "hold desk>counter write, deliver web>counter read"},
	"standoff": {4, "a", "fire coordinator, deliver clock>coordinator next_order, deliver coordinator>a1 moveto, deliver coordinator>a8 moveto"},
	"lease":    {12, "c", "deliver store>ana loaded, hold ana>store save, fire lock, deliver ben>store load"},
	"trip":     {10, "a", "deliver hotel>agent voteYes, fire train, deliver clock>train ReceiveTimeout, deliver train>hotel whatIsDecided, deliver hotel>train notSure"},
}

// refutedByAnother has the wrong fixes whose shortest bad run breaks another check than the one that the puzzle names.
var refutedByAnother = map[string]string{"twice a": "Each move is made once, and the board is whole"}

func program(t *testing.T, p puzzles.Puzzle, fix string) workbench.Program {
	t.Helper()
	scene, err := p.Scene(fix)
	if err != nil {
		t.Fatal(err)
	}
	return scene.Program
}

func search(t *testing.T, p puzzles.Puzzle, fix string, faults int) workbench.Result {
	t.Helper()
	options := workbench.Options{Faults: faults, NoFaults: faults == 0, States: mostStates}
	result, err := workbench.Search(t.Context(), program(t, p, fix), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func forEach(t *testing.T, test func(*testing.T, puzzles.Puzzle)) {
	t.Helper()
	testkit.RaceOnlyLong(t, "makes many searches")
	for _, p := range puzzles.All {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			test(t, p)
		})
	}
}

func TestEachFlawIsBrokenAtPar(t *testing.T) {
	forEach(t, func(t *testing.T, p puzzles.Puzzle) {
		result := search(t, p, "", p.Faults)
		if result.Broken == nil || result.Broken.Name != p.Check || !result.Shortest || len(result.Run) != claims[p.Name].par {
			t.Errorf("want %q broken in %d steps, got:\n%v", p.Check, claims[p.Name].par, result)
		}
	})
}

func TestNoPuzzleSolvesItself(t *testing.T) {
	forEach(t, func(t *testing.T, p puzzles.Puzzle) {
		trace, err := workbench.Play(program(t, p, ""), workbench.InOrder)
		if err != nil || trace.Broken() != nil || !trace.Last().AtRest {
			t.Errorf("in order, the run does not end well: %v, %v\n%v", err, trace.Broken(), trace)
		}
	})
}

// hinted takes each of a hint's decisions as soon as it is offered.
func hinted(left *[]string) func(*workbench.Trace) workbench.Decision {
	var held workbench.Decision
	return func(trace *workbench.Trace) workbench.Decision {
		if len(*left) == 0 {
			return workbench.InOrder(trace)
		}
		if message, holds := strings.CutPrefix((*left)[0], "hold "); holds {
			held, *left = workbench.Decision("deliver "+message), (*left)[1:]
		}
		wanted := workbench.Decision((*left)[0])
		pending := slices.Concat(trace.Last().InFlight, trace.Last().Timers)
		isOffered := slices.ContainsFunc(pending, func(p workbench.Pending) bool {
			return slices.ContainsFunc(p.Choices, func(c workbench.Choice) bool { return c.Decision == wanted })
		})
		if isOffered || strings.HasPrefix(string(wanted), "crash") && !strings.Contains(string(wanted), ">") {
			*left = (*left)[1:]
			return wanted
		}
		others := slices.DeleteFunc(pending, func(p workbench.Pending) bool { return len(p.Choices) > 0 && p.Choices[0].Decision == held })
		return workbench.InOrder(&workbench.Trace{Steps: []workbench.Step{{InFlight: others}}})
	}
}

func TestTheLastHintSolvesThePuzzle(t *testing.T) {
	forEach(t, func(t *testing.T, p puzzles.Puzzle) {
		left := strings.Split(claims[p.Name].hint, ", ")
		trace, err := workbench.Play(program(t, p, ""), hinted(&left))
		if err != nil || len(left) > 0 || trace.Broken() == nil || trace.Last().Faults > p.Faults {
			t.Errorf("with %q left to do, the run ends with %v and %v:\n%v", left, err, trace.Broken(), trace)
		}
	})
}

func TestSearchProvesOneFixAndRefutesTheOthers(t *testing.T) {
	forEach(t, func(t *testing.T, p puzzles.Puzzle) {
		if len(p.Fixes) < 2 || len(p.Fixes) > 3 {
			t.Errorf("it has %d fixes", len(p.Fixes))
		}
		var proved []string
		for place := range p.Fixes {
			letter := puzzles.Letter(place)
			result := search(t, p, letter, p.Faults)
			t.Logf("fix %s: %v", letter, result)
			check := cmp.Or(refutedByAnother[p.Name+" "+letter], p.Check)
			switch {
			case result.Holds && len(result.Remarks) == 0:
				proved = append(proved, letter)
			case result.Broken == nil || result.Broken.Name != check:
				t.Errorf("fix %s is neither proved, nor refuted by %q: %v", letter, check, result.Broken)
			}
		}
		if !slices.Equal(proved, []string{claims[p.Name].right}) {
			t.Errorf("the search proves %v, and not only %q", proved, claims[p.Name].right)
		}
	})
}

func TestTheCodeShownIsAWholeFunctionAndDiffersInEachVersion(t *testing.T) {
	for _, p := range puzzles.All {
		versions := []string{p.Code}
		for _, fix := range p.Fixes {
			if slices.Contains(versions, fix.Code) {
				t.Errorf("%s has this twice:\n%s", p.Name, fix.Code)
			}
			versions = append(versions, fix.Code)
		}
		for _, code := range versions {
			file, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+code, 0)
			if err != nil || len(file.Decls) != 1 || strings.Count(code, "\n") > 16 {
				t.Errorf("%s does not show one short function (%v):\n%s", p.Name, err, code)
			}
		}
	}
}

func TestThePuzzlesRiseInLevelAndNameFilesThatExist(t *testing.T) {
	levels, reached := []string{"easy", "medium", "hard"}, 0
	for _, p := range puzzles.All {
		level := slices.Index(levels, p.Level)
		if level < reached || len(p.Hints) < 2 {
			t.Errorf("%s is %s, after one that is %s, and has %d hints", p.Name, p.Level, levels[reached], len(p.Hints))
		}
		reached = max(reached, level)
		for _, name := range regexp.MustCompile(`[\w/]+\.go\b`).FindAllString(p.Moral, -1) {
			_, err := os.Stat(filepath.Join(testkit.Root(t), name))
			if err != nil {
				t.Errorf("%s: %v", p.Name, err)
			}
		}
	}
}
