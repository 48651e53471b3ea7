package tests

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/testkit"
)

const lessonsFolder = "../docs/lessons"

var (
	generatedPart = regexp.MustCompile(`(?s)<!-- (\w+) ?(.*?) -->\n.*?<!-- end -->`)
	consoleBlock  = regexp.MustCompile("(?s)```console\n(.*?)```")
	prediction    = regexp.MustCompile(`(?s)## Predict, then run\n\n(.*?)\n\n(- .*?)\n\n\[Open the scene\].*?</summary>\n\n\*\*([A-C])\.\*\* (.*?)\n\n</details>`)
)

func lessonPages(t *testing.T, pattern string) []string {
	pages := must(filepath.Glob(filepath.Join(lessonsFolder, pattern)))(t)
	if len(pages) < 9 {
		t.Fatalf("%s finds only %q", pattern, pages)
	}
	return pages
}

func readText(t *testing.T, path string) string { return string(must(os.ReadFile(path))(t)) }

// Each page is made again from itself, with its excerpts, diagrams and transcripts afresh.
func TestLessonsAreMadeFromTheCode(t *testing.T) {
	s := serve(t)
	for _, page := range lessonPages(t, "*.md") {
		if page == filepath.FromSlash(recipesPage) {
			continue // Its commands are for a changed server, so it has tests of its own.
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			text := generatedPart.ReplaceAllStringFunc(readText(t, page), func(part string) string {
				marker, _, _ := strings.Cut(part, "\n")
				return marker + "\n" + generate(t, strings.Fields(strings.Trim(marker, "<!->"))) + "<!-- end -->"
			})
			text = consoleBlock.ReplaceAllStringFunc(text, func(block string) string {
				return "```console\n" + s.rerun(t, consoleBlock.FindStringSubmatch(block)[1]) + "```"
			})
			testkit.Golden(t, page, text)

			typed := consoleBlock.ReplaceAllString(generatedPart.ReplaceAllString(text, ""), "")
			if strings.Count(typed, "```") != 2*strings.Count(typed, "```sh") {
				t.Error("a block of code is typed in, and so nothing checks it")
			}
		})
	}
}

func generate(t *testing.T, marker []string) string {
	switch kind, args := marker[0], marker[1:]; {
	case kind == "code" && len(args) == 2:
		return excerpt(t, args[0], args[1])
	case kind == "diagram" && len(args) == 1:
		return diagram(must(lessons.Play(args[0], false))(t))
	case kind == "exercise" && len(args) == 1:
		return fmt.Sprintf("This exercise needs [Go](README.md#with-go-and-a-terminal). Edit [docs/lessons/exercises/%[1]s](exercises/%[1]s) until this test passes. "+
			"Then compare your code with [the solution](solutions/%[1]s).\n\n```sh\n%s%s\n```\n", exerciseFile(must(strconv.Atoi(args[0]))(t)), exerciseCommand, args[0])
	case kind == "answers":
		return answers(t)
	default:
		t.Fatalf("no such marker: %q", marker)
		return ""
	}
}

// rerun runs the commands of a console block. Output that begins with three
// dots is cut to its last lines, as many as there were.
func (s *server) rerun(t *testing.T, block string) string {
	var fresh strings.Builder
	for _, example := range strings.Split("\n"+strings.TrimSuffix(block, "\n"), "\n$ ")[1:] {
		old := strings.Split(example, "\n")
		var args []string
		for _, word := range regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(old[0], -1) {
			args = append(args, strings.Trim(word, `"`))
		}
		if args[0] != "boardd" {
			t.Fatalf("%q is not a command of boardd", old[0])
		}
		cmd := command(t, args[1:]...)
		cmd.Env = append(cmd.Env, "BOARDD_SERVER="+s.address)
		output, _ := cmd.CombinedOutput() // some are meant to be refused
		lines := slices.Collect(strings.Lines(string(output)))
		if len(old) > 1 && old[1] == "..." {
			lines = append([]string{"...\n"}, lines[max(0, len(lines)-len(old[2:])):]...)
		}
		current := old[0] + "\n" + strings.Join(lines, "")
		if withoutTimes(current) == withoutTimes(example+"\n") { // No two runs have the same times.
			current = example + "\n"
		}
		fresh.WriteString("$ " + current)
	}
	return fresh.String()
}

// excerpt finds a type, a function or a Type.Method in a package, in whichever file it is.
func excerpt(t *testing.T, folder, name string) string {
	for _, path := range must(filepath.Glob(filepath.Join("..", folder, "*.go")))(t) {
		source, files := readText(t, path), token.NewFileSet()
		for _, declaration := range must(parser.ParseFile(files, path, source, parser.ParseComments))(t).Decls {
			if found, comment := declared(declaration); found == name {
				from := declaration.Pos()
				if comment != nil {
					from = comment.Pos()
				}
				return fmt.Sprintf("```go\n%s\n```\n\nFrom [%[2]s](../../%[2]s).\n",
					source[files.Position(from).Offset:files.Position(declaration.End()).Offset], folder+"/"+filepath.Base(path))
			}
		}
	}
	t.Fatalf("%s has no %s: change the marker, and see that the text around it is still true", folder, name)
	return ""
}

func declared(declaration ast.Decl) (name string, comment *ast.CommentGroup) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			return d.Name.Name, d.Doc
		}
		receiver := d.Recv.List[0].Type
		if pointer, ok := receiver.(*ast.StarExpr); ok {
			receiver = pointer.X
		}
		return fmt.Sprintf("%v.%v", receiver, d.Name), d.Doc
	case *ast.GenDecl:
		if d.Tok == token.TYPE && len(d.Specs) == 1 {
			return d.Specs[0].(*ast.TypeSpec).Name.Name, d.Doc
		}
	}
	return "", nil
}

// diagram writes a run in Mermaid, as far as the dashboard can read it too.
func diagram(run *lessons.Run) string {
	plain := strings.NewReplacer("#", "#35;", ";", "#59;")
	var text strings.Builder
	for _, entry := range run.Story() {
		m := entry.Message
		if m == nil {
			continue
		}
		line, head := "-", ">>"
		if slices.Contains([]string{"yes", "no", "i_am", "changed", "appended", "opened", "answer", "receipt"}, m.Name) {
			line = "--"
		}
		if m.Fate != "" && m.Fate != "delayed" && m.Fate != "out of order" {
			head = "x"
		}
		// The reason for ignoring a message is too long for an arrow.
		label := strings.Replace(lessons.Label(m), "[ignored: "+m.Ignored+"]", "[ignored]", 1)
		if run.Lesson > 3 { // which introduces stamps
			label = strings.TrimSpace(m.Stamp + " " + label)
		}
		fmt.Fprintf(&text, "    %s%s%s%s: %s\n", m.Sender, line, head, m.Receiver, plain.Replace(label))
	}
	return "```mermaid\nsequenceDiagram\n" + text.String() + "```\n"
}

// predictionOf returns a lesson's question, its options, the right one's letter, and why.
func predictionOf(t *testing.T, page string) (question, options, letter, why string) {
	parts := prediction.FindStringSubmatch(readText(t, page))
	if parts == nil || !strings.Contains(parts[2], "**"+parts[3]+".**") {
		t.Fatalf("%s has no prediction in the usual form", page)
	}
	return squeeze(parts[1]), parts[2], parts[3], squeeze(parts[4])
}

func answers(t *testing.T) string {
	var text strings.Builder
	for i, page := range lessonPages(t, "[1-9]-*.md") {
		question, options, letter, why := predictionOf(t, page)
		_, option, _ := strings.Cut(options, "**"+letter+".** ")
		option, _, _ = strings.Cut(option, "\n")
		fmt.Fprintf(&text, "%d. %s **%s. %s** %s\n", i+1, question, letter, option, why)
	}
	return text.String()
}

func TestLessonsLinkToEverySceneAndNoOther(t *testing.T) {
	sceneLink := regexp.MustCompile(`^http://127.0.0.1:8064/#/lesson(?:/(\d+)(?:\?scene=(\w+)(&break=1)?)?)?$`)
	otherPage := regexp.MustCompile(`^http://127.0.0.1:8064/#/(puzzle|scene|run)\b`)
	linked := map[string]bool{}
	for _, page := range lessonPages(t, "*.md") {
		for _, found := range markdownLink.FindAllStringSubmatch(readText(t, page), -1) {
			if parts := sceneLink.FindStringSubmatch(found[1]); parts != nil {
				linked[strings.Join(parts[1:], " ")] = parts[2] != ""
				continue
			}
			if strings.Contains(found[1], "://") && !otherPage.MatchString(found[1]) {
				t.Errorf("%s: %s is no page of the dashboard", page, found[1])
			}
		}
	}
	for _, scene := range lessons.Scenes {
		variants := []string{""}
		if scene.Safeguard != "" {
			variants = append(variants, "&break=1")
		}
		for _, variant := range variants {
			key := fmt.Sprint(scene.Lesson, " ", scene.Name, " ", variant)
			if !linked[key] {
				t.Errorf("no lesson links to the scene %s", key)
			}
			delete(linked, key)
		}
	}
	for key, namesAScene := range linked {
		if namesAScene {
			t.Errorf("a lesson links to the scene %s, which does not exist", key)
		}
	}
}
