package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// exerciseCommand is followed by the lesson's number.
const exerciseCommand = "go test -tags exercise ./docs/lessons/exercises/lesson"

func exerciseFile(lesson int) string { return fmt.Sprintf("lesson%d/lesson%[1]d.go", lesson) }

func exercisePath(t *testing.T, lesson int) string {
	return filepath.Join(testkit.Root(t), "docs", "lessons", "exercises", exerciseFile(lesson))
}

func solutionTo(t *testing.T, lesson int) string {
	return readText(t, filepath.Join(lessonsFolder, "solutions", exerciseFile(lesson)))
}

// A slip is a likely mistake: some edits to a solution, as pairs of old and new text, and what the exercise's test must then say.
type slip struct {
	lesson int
	name   string
	says   string
	edits  []string
}

var slips = []slip{
	{1, "answers with a pointer", "says &{", []string{"Respond(t.now)", "Respond(&t.now)"}},
	{1, "shares its state with all tiles", "another tile", []string{"t.now", "shared", "// tile is", "var shared description\n\n// tile is"}},
	{1, "forgets once it has answered", "after a describe", []string{"Respond(t.now)", "Respond(t.now); t.now.puts = 0"}},
	{2, "allows a step too many", "at most 1 step", []string{"< steps", "<= steps"}},
	{2, "drops the context", "castles like a king", []string{"to, context)", "to, piece.Ordinary)"}},
	{2, "swaps the squares", "is a pawn", []string{"b(from, to,", "b(to, from,"}},
	{3, "keeps an answered question", "a bad run", []string{"delete(s.pending, m.token)", ""}},
	{3, "uses a token again", "a bad run", []string{"s.lastToken++", "s.lastToken = len(s.pending)"}},
	{3, "matches by name and not by token", "a bad run", []string{"map[int]", "map[string]", "[s.lastToken]", "[m.at.Id]", "[m.token]", "[m.name]", "pending, m.token", "pending, m.name"}},
	{4, "folds a repeat", "the sum is", []string{"!c.heard.Test(at)", "true"}},
	{4, "counts answers", "complete is true", []string{"sum   board.Quad", "sum board.Quad; answers int", "return c.heard.Count() == 64", "c.answers++; return c.answers >= 64"}},
	{5, "obeys an equal stamp", "a bad run", []string{"m.stamp <= p.stamp", "m.stamp < p.stamp"}},
	{5, "obeys a lower stamp", "a bad run", []string{"m.stamp <= p.stamp", "m.stamp == p.stamp"}},
	{5, "obeys an old sync", "a bad run", []string{"m.stamp <= p.stamp", "(m.stamp <= p.stamp && !m.sync)"}},
	{5, "does not wait for a sync", "a bad run", []string{" || (!p.synced && !m.sync)", ""}},
	{6, "leaves out a square", "a bad run", []string{"w.sync(leg.square)", `if leg.square != "f1" { w.sync(leg.square) }`}},
	{6, "does not roll back a failed commit", "a bad run", []string{"\tdefer func", "\tmoved := false\n\tdefer func", "\t\tif err != nil {", "if err != nil && !moved {", "return w.commit", "moved = true; return w.commit"}},
	{6, "castles twice", "a bad run", []string{"w.committed(requestID)", "false"}},
	{7, "stores without the lock", "another caller could play", []string{"g.store(move)", "func() error { g.mu.Unlock(); defer g.mu.Lock(); return g.store(move) }()"}},
	{7, "judges before it locks", "callers play e2e4", []string{"\tg.mu.Lock()", "move, err := g.position.ParseMove(text); after := g.position; g.mu.Lock()", "\tmove, err := g.position.ParseMove(text)", "", "g.position.After", "after.After"}},
	{7, "keeps the lock after an error", "still holds the lock", []string{"defer g.mu.Unlock()", "", "return nil", "g.mu.Unlock(); return nil"}},
	{8, "answers before the restore", "want silence", []string{"if s.synced {", "if true {"}},
	{8, "knows only the last result", "an earlier result", []string{"m.number > s.counted", "m.number != s.counted"}},
	{9, "sends no receipt for a repeat", "a bad run", []string{"m.number\n\t\t}\n", "m.number\n} else {\nreturn\n}\n"}},
	{9, "takes any receipt", "a bad run", []string{"m.number == a.paid+1", "len(a.owed) > 0", "= m.number, a.owed", "= a.paid+1, a.owed"}},
	{9, "ignores who has paid", "--- FAIL: TestLesson9/two_payers", []string{"ctx.Sender().Id", `""`}},
	{9, "expects every number of a payer", "--- FAIL: TestLesson9/two_payees", []string{"m.number > a.credited[payer]", "m.number == a.credited[payer]+1"}},
}

// A submission is one version of an exercise's file.
type submission struct {
	lesson       int
	name, source string
	says         []string
}

func submissions(t *testing.T) []submission {
	var all []submission
	for i := range lessonPages(t, "[1-9]-*.md") {
		lesson := i + 1
		all = append(all, submission{lesson, "solved", solutionTo(t, lesson), []string{fmt.Sprintf("--- PASS: TestLesson%d ", lesson)}})
		// In a learner's clone the exercises may be solved.
		if testkit.Complete() && !testkit.Race {
			all = append(all, submission{lesson, "unsolved", readText(t, exercisePath(t, lesson)), []string{"--- FAIL"}})
		}
	}
	if testkit.Race { // Some slips are data races.
		return all
	}
	for _, slip := range slips {
		source := strings.NewReplacer(slip.edits...).Replace(solutionTo(t, slip.lesson))
		all = append(all, submission{slip.lesson, slip.name, source, []string{"--- FAIL", slip.says}})
	}
	return all
}

const graderSource = `package main

import ("os"; "strconv"; "testing")
%s
var tests = []testing.InternalTest{
%s}

func main() {
	chosen, _ := strconv.Atoi(os.Getenv("SUBMISSION"))
	testing.Main(func(_, _ string) (bool, error) { return true, nil }, tests[chosen:chosen+1], nil, nil)
}
`

// buildGrader makes a program that runs the test of the submission whose index is in $SUBMISSION.
// Linking takes far longer than compiling, so each submission is a package of this one program.
func buildGrader(t *testing.T, all []submission) string {
	const folder = "docs/lessons/grader" // It exists only in the overlay.
	files := map[string]string{}
	var imports, tests strings.Builder
	for i, s := range all {
		files[fmt.Sprintf("%s/s%d/exercise.go", folder, i)] = s.source
		files[fmt.Sprintf("%s/s%d/test.go", folder, i)] = readText(t, strings.TrimSuffix(exercisePath(t, s.lesson), ".go")+"_test.go")
		fmt.Fprintf(&imports, "import s%d \"github.com/boardd/boardd/%s/s%[1]d\"\n", i, folder)
		fmt.Fprintf(&tests, "{Name: \"TestLesson%d\", F: s%d.TestLesson%[1]d},\n", s.lesson, i)
	}
	files[folder+"/main.go"] = fmt.Sprintf(graderSource, &imports, &tests)
	grader := filepath.Join(t.TempDir(), "grader")
	output := goCommand(t, "go build -tags exercise -buildvcs=false -ldflags=-w", fmt.Sprint("-race=", testkit.Race), "-overlay", overlayOfTexts(t, files), "-o", grader, "./"+folder)
	if output != "" {
		t.Fatal(output)
	}
	return grader
}

// overlayOfTexts lays texts over files, whose paths begin at the top folder.
func overlayOfTexts(t *testing.T, texts map[string]string) string {
	files := map[string]string{}
	for path, text := range texts {
		files[filepath.Join(testkit.Root(t), path)] = write(t, filepath.Join(t.TempDir(), "text.go"), text)
	}
	return overlay(t, files)
}

func TestLessonsExercisesFailUntilSolved(t *testing.T) {
	testkit.RaceOnlyLong(t, "builds and searches every exercise")
	t.Parallel()
	all := submissions(t)
	grader := buildGrader(t, all)
	for i, s := range all {
		t.Run(fmt.Sprint(s.lesson, " ", s.name), func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), grader, "-test.v")
			cmd.Env = append(cmd.Environ(), fmt.Sprint("SUBMISSION=", i))
			output, _ := cmd.CombinedOutput() // Most are meant to fail.
			contains(t, string(output), s.says...)
		})
	}
}

// The learner names a message as lesson 9 does, and as exercise 5 does too. They have also left every other exercise half written.
func TestLessonsExerciseIsNotStoppedByAnother(t *testing.T) {
	testkit.RaceOnlyLong(t, "builds an exercise")
	t.Parallel()
	count := len(lessonPages(t, "[1-9]-*.md"))
	for lesson := testkit.Size(count, 1); lesson <= count; lesson++ {
		texts := map[string]string{}
		for other := 1; other <= count; other++ {
			texts["docs/lessons/exercises/"+exerciseFile(other)] = fmt.Sprintf("package lesson%d\n\nfunc halfWritten(", other)
		}
		texts["docs/lessons/exercises/"+exerciseFile(lesson)] = strings.ReplaceAll(solutionTo(t, lesson), "credit", "deposit")
		output := goCommand(t, fmt.Sprint(exerciseCommand, lesson), "-overlay", overlayOfTexts(t, texts), "-v")
		contains(t, output, fmt.Sprintf("--- PASS: TestLesson%d ", lesson))
	}
}
