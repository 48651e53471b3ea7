package tests

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// goCommand runs a command of the lessons in the top folder, as a learner does.
func goCommand(t *testing.T, line string, more ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", append(strings.Fields(line)[1:], more...)...)
	cmd.Dir = testkit.Root(t)
	output, _ := cmd.CombinedOutput() // the callers read the verdicts
	return string(output)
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
