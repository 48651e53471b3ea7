package puzzles

import (
	"embed"
	"path"
	"runtime"
	"strings"

	"github.com/boardd/boardd/actors/workbench"
)

//go:embed puzzle_*.go
var sources embed.FS

// Version is one way to write a puzzle's function.
type Version struct {
	// Code is the function's own source, so what is shown is what runs.
	Code    string `json:"code"`
	program func() (workbench.Program, error)
}

// versionsOf returns a function that makes the versions of a puzzle. Give that one a function literal,
// which must begin on the line of the call. The literal is shown under the name, and is run by the program.
func versionsOf[F any](name string, program func(F) (workbench.Program, error)) func(F) Version {
	return func(literal F) Version {
		_, file, line, _ := runtime.Caller(1)
		return Version{
			Code:    "func " + name + literalAt(path.Base(file), line),
			program: func() (workbench.Program, error) { return program(literal) },
		}
	}
}

// literalAt returns the function literal that begins on a line, from its parameters on.
// The source has been through gofmt, so the literal ends on the next line with the same indentation.
func literalAt(file string, line int) string {
	source, err := sources.ReadFile(file)
	if err != nil {
		panic(err) // The file's name does not begin with "puzzle_".
	}
	lines := strings.Split(strings.ReplaceAll(string(source), "\r", ""), "\n")[line-1:]
	indentation := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], "\t"))]
	_, code, _ := strings.Cut(lines[0], "(func")
	for _, text := range lines[1:] {
		text = strings.TrimPrefix(text, indentation)
		if strings.HasPrefix(text, "}") {
			break
		}
		code += "\n" + text
	}
	return code + "\n}"
}
