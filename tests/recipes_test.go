package tests

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// recipesPage is the one source of the recipes. Each of its diffs edits the file that was last linked to before it.
const recipesPage = lessonsFolder + "/10-change-boardd.md"

var linkOrBlock = regexp.MustCompile("(?s)\\]\\(\\.\\./\\.\\./([^)]+)\\)|```(\\w*)\n(.*?)```")

// followRecipes hands each block of the lesson to a function, and returns the lesson with the blocks that come back.
func followRecipes(t *testing.T, follow func(language, block, file string) string) string {
	var file string
	return linkOrBlock.ReplaceAllStringFunc(readText(t, recipesPage), func(found string) string {
		parts := linkOrBlock.FindStringSubmatch(found)
		if parts[1] != "" {
			file = parts[1]
			return found
		}
		return "```" + parts[2] + "\n" + follow(parts[2], parts[3], file) + "```"
	})
}

// applyDiff requires that a reader can find only one place for the edit.
func applyDiff(t *testing.T, source, diff string) string {
	t.Helper()
	before, after := "\n", "\n"
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	places := strings.Count(source, before)
	if places != 1 {
		t.Fatalf("this edit of the lesson fits %d places:\n%s", places, diff)
	}
	return strings.Replace(source, before, after, 1)
}

func TestTheRecipesStillApply(t *testing.T) {
	t.Parallel()
	root, edited := testkit.Root(t), map[string]string{}
	tools := readText(t, filepath.Join(root, ".ci", "tools"))
	followRecipes(t, func(language, block, file string) string {
		if language == "diff" {
			if edited[file] == "" {
				edited[file] = readText(t, filepath.Join(root, file))
			}
			edited[file] = applyDiff(t, edited[file], block)
		}
		// The long run uses the tools of CI, so a student must be told to install the same ones.
		for _, install := range regexp.MustCompile(`go install (\S+)`).FindAllStringSubmatch(block, -1) {
			contains(t, tools, strings.Replace(install[1], "github.com/bufbuild/buf/cmd/buf@v", "buf=", 1))
		}
		return block
	})
	if len(edited) == 0 {
		t.Error("the lesson has no edits")
	}
}

func TestTheRecipesDoWhatTheLessonSays(t *testing.T) {
	testkit.OnlyLong(t, "builds a copy of the checkout three times")
	if testkit.Race {
		t.Skip("builds binaries of its own, which the plain run covers")
	}
	t.Parallel()
	s := &student{t: t, buf: testkit.Program(t, "buf")}
	page := followRecipes(t, func(language, block, file string) string {
		switch language {
		case "diff":
			path := filepath.Join(s.folder, file)
			write(t, path, applyDiff(t, readText(t, path), block))
		case "sh":
			for line := range strings.Lines(block) {
				s.enter(strings.TrimSpace(line))
			}
		case "console":
			return s.server.rerun(t, block)
		default:
			t.Errorf("nothing checks this block:\n%s", block)
		}
		return block
	})
	testkit.Golden(t, recipesPage, page)

	// A rewrite of the transcripts must not hide a recipe that has stopped working.
	contains(t, squeeze(page), "e2 -> e4 knock white pawn", "knock black pawn [dropped]", "the closures and the mirror disagree", "after Ne7+", "after Nb7#")
}

// student has a copy of the checkout, and the server that was last built from it.
type student struct {
	t           *testing.T
	buf, folder string
	server      *server
}

// enter does what one of the lesson's shell commands does.
func (s *student) enter(line string) {
	data, startsServer := strings.CutPrefix(line, "go run ./cmd/boardd --data ")
	switch {
	case strings.HasPrefix(line, "git clone . "):
		s.folder = copyCheckout(s.t)
	case strings.HasPrefix(line, "cd "), strings.HasPrefix(line, "go install "):
		// Every command runs in the copy, and the tools are installed already.
	case strings.HasPrefix(line, "buf "):
		s.run(s.buf, strings.Fields(line)[1:]...)
	case startsServer:
		// The test must be able to end the server itself, so it builds first and does not use "go run".
		program := filepath.Join(s.t.TempDir(), filepath.Base(binary))
		s.run("go", "build", "-ldflags=-s -w", "-o", program, "./cmd/boardd")
		if s.server != nil {
			s.server.kill()
		}
		s.server = (&server{t: s.t, program: program, data: filepath.Join(s.folder, data)}).launch()
	default:
		s.t.Fatalf("the test does not know the command %q", line)
	}
}

func (s *student) run(program string, args ...string) {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir = s.folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", cmd, err, output)
	}
}

// copyCheckout differs from a clone in that it has the changes that are not yet committed.
func copyCheckout(t *testing.T) string {
	root, folder := testkit.Root(t), t.TempDir()
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(folder, path), 0o700)
		case entry.Type().IsRegular() && path != ".git": // In a worktree, .git is a file.
			write(t, filepath.Join(folder, path), readText(t, filepath.Join(root, path)))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}
