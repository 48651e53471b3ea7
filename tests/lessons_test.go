package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

const exerciseCommand = "go test -tags exercise ./docs/lessons/exercises"

// goCommand runs a command of the lessons in the top folder, as a learner does.
func goCommand(t *testing.T, line string, more ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", append(strings.Fields(line)[1:], more...)...)
	cmd.Dir = testkit.Root(t)
	output, _ := cmd.CombinedOutput() // the callers read the verdicts
	return string(output)
}

func TestLessonsExercisesFailUntilSolved(t *testing.T) {
	testkit.RaceOnlyLong(t, "builds and searches every exercise")
	t.Parallel()
	folder, solved := filepath.Join(testkit.Root(t), "docs", "lessons"), map[string]string{}
	count := len(lessonPages(t, "[1-9]-*.md"))
	for n := 1; n <= count; n++ {
		file := fmt.Sprintf("lesson%d.go", n)
		solved[filepath.Join(folder, "exercises", file)] = filepath.Join(folder, "solutions", file)
	}
	expect := func(t *testing.T, verdict string, flags ...string) {
		output := goCommand(t, exerciseCommand, append(flags, "-v")...)
		for n := 1; n <= count; n++ {
			contains(t, output, fmt.Sprintf("--- %s: TestLesson%d ", verdict, n))
		}
	}
	t.Run("solved", func(t *testing.T) {
		expect(t, "PASS", "-overlay", overlay(t, solved), fmt.Sprint("-race=", testkit.Race))
	})
	t.Run("nearly solved", func(t *testing.T) {
		if testkit.Race {
			t.Skip("the plain run covers it")
		}
		slipped := map[string]string{}
		for n, slip := range map[int][2]string{
			3: {"delete(s.pending, m.token)", ""},
			5: {"m.stamp <= p.stamp", "m.stamp < p.stamp"},
			6: {"w.sync(leg.square)", `if leg.square != "f1" { w.sync(leg.square) }`},
			9: {"m.number\n\t\t}\n", "m.number\n} else {\nreturn\n}\n"},
		} {
			exercise := filepath.Join(folder, "exercises", fmt.Sprintf("lesson%d.go", n))
			slipped[exercise] = write(t, filepath.Join(t.TempDir(), "slip.go"), strings.Replace(readText(t, solved[exercise]), slip[0], slip[1], 1))
		}
		output := goCommand(t, exerciseCommand, "-overlay", overlay(t, slipped), "-run", "Lesson[3569]")
		if strings.Count(output, "a bad run:") != len(slipped) {
			t.Errorf("not every slip is caught:\n%s", output)
		}
	})
	t.Run("unsolved", func(t *testing.T) {
		if !testkit.Complete() || testkit.Race {
			t.Skip("only in CI's plain run: in a learner's clone the exercises may be solved")
		}
		expect(t, "FAIL")
	})
}

func TestLessonsBenchmarkRuns(t *testing.T) {
	if testkit.Race {
		t.Skip("builds a binary of its own, which the plain run covers")
	}
	t.Parallel()
	page := readText(t, lessonPages(t, "[1-9]-*.md")[6])
	output := goCommand(t, regexp.MustCompile(`go test .*-bench.*`).FindString(page), "-benchtime=3x")
	for _, benchmark := range []string{"OneGame", "ManyGames", "SlowDisk"} {
		for _, design := range []string{"mutex", "runqueue", "goroutines"} {
			contains(t, output, "Benchmark"+benchmark+"/"+design, "\nPASS\n")
			contains(t, page, "| `"+benchmark+"`", "| `"+design+"`")
		}
	}
}

func TestLessonsTicTacToeAtThePrompt(t *testing.T) {
	t.Parallel()
	cmd := command(t, "tictactoe", "--trace")
	cmd.Stdin = strings.NewReader("b2\nd4\nb2\nquit\na1\n")
	output := string(must(cmd.CombinedOutput())(t))
	contains(t, squeeze(output), "referee -> b2 claim X", "2 . X .", `"d4" is no command`, "b2 is taken by X; O to move")
	if strings.Contains(output, "-> a1") {
		t.Errorf("it plays on after quit:\n%s", output)
	}
}

func TestLessonsSceneRefusesWhatItCannotRun(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{"nothing": `no scene is called "nothing"`, "ask --break": "has no safeguard to turn off"} {
		output, ok := run(t, append([]string{"scene"}, strings.Fields(args)...)...)
		if contains(t, output, want); ok {
			t.Errorf("scene %s succeeds", args)
		}
	}
}
