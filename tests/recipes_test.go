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
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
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
			s.edit(file, block)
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

// The lesson changes the knight. Whoever changes another piece, in only one of the two places, is told the same.
func TestOtherHalfMadeChangesAreCalledADisagreement(t *testing.T) {
	testkit.OnlyLong(t, "builds a binary of its own")
	if testkit.Race {
		t.Skip("builds a binary of its own, which the plain run covers")
	}
	t.Parallel()
	s := &student{t: t, folder: copyCheckout(t)}
	s.edit("piece/closures.go", `-		table[Of(c, Pawn)] = Closures{pawnMove(c), pawnCapture(c)}
+		table[Of(c, Pawn)] = Closures{step, pawnMove(c)}
`)
	s.edit("board/attacks.go", `-		knightAttacks[s] = walk(s, leaps, full)
+		knightAttacks[s] = walk(s, leaps, full) | walk(s, straights, full)
`)
	s.enter("go run ./cmd/boardd --data games")
	id := s.server.create(&boarddv1.CreateGameRequest{Fen: "4k3/8/8/3pp3/2N1P3/8/8/4K3 w - - 0 1"})
	for move, question := range map[string]string{
		"f4":   "the pawn on e4 can move to f4",
		"xe5":  "the pawn on e4 can capture on e5",
		"exd5": "the pawn on e4 can capture on d5",
		"Nc5":  "the knight on c4 can move to c5",
		"c4c5": "the knight on c4 can move to c5",
	} {
		output, _ := s.server.cli("move", id, move)
		contains(t, output, "disagree on whether "+question, "piece/closures.go", "board/attacks.go")
	}
	output, _ := s.server.cli("move", id, "Nb6")
	contains(t, output, "version 2, after Nb6")
	s.server.audit(id)
}

// student has a copy of the checkout, and the server that was last built from it.
type student struct {
	t           *testing.T
	buf, folder string
	server      *server
}

func (s *student) edit(file, diff string) {
	path := filepath.Join(s.folder, file)
	write(s.t, path, applyDiff(s.t, readText(s.t, path), diff))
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
