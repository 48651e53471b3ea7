package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/boardd/boardd/internal/textfile"
)

const (
	maxTokenBytes = 1024
	maxTokens     = 1000 // in one file
)

// secret is a token that is given as a flag, or several in a file.
type secret struct{ name, value, file string }

func (s *secret) addFlags(flags *pflag.FlagSet, name, usage string) {
	s.name = name
	flags.StringVar(&s.value, name, "", usage)
	flags.StringVar(&s.file, name+"-file", "", "read --"+name+" from this `file`")
}

// read gives at least one token, unless neither flag is set.
func (s *secret) read() ([]string, error) {
	switch token := strings.TrimSpace(s.value); {
	case s.file != "" && token != "":
		return nil, fmt.Errorf("give --%s or --%s-file, not both", s.name, s.name)
	case s.file != "":
		return s.readFile()
	case s.value == "":
		return nil, nil
	case !isToken(token):
		return nil, fmt.Errorf("--%s %s", s.name, tokenForm)
	default:
		return []string{token}, nil
	}
}

// reread gives the tokens that hold after a reload. A bad file adds none, since its
// other lines may be no tokens either, but it still revokes those that it no longer lists.
func (s *secret) reread(inForce []string) ([]string, error) {
	if info, err := os.Stat(s.file); err == nil && info.Mode()&fs.ModeNamedPipe != 0 && inForce != nil {
		return inForce, nil // a pipe can be read only once
	}
	listed, err := s.read()
	switch {
	case err == nil:
		return listed, nil
	case errors.Is(err, errUnreadable) && !errors.Is(err, fs.ErrNotExist): // nobody knows what it lists
		return inForce, err
	default:
		return stillListed(inForce, listed), err
	}
}

func stillListed(inForce, listed []string) []string {
	return slices.DeleteFunc(slices.Clone(inForce), func(token string) bool { return !slices.Contains(listed, token) })
}

var (
	tokenForm     = fmt.Sprintf("must be up to %d printable ASCII characters, with no space, and no # at the start", maxTokenBytes)
	errUnreadable = errors.New("cannot be read")
)

func isToken(text string) bool {
	return text != "" && text[0] != '#' && len(text) <= maxTokenBytes && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// readFile also gives the well-formed tokens of a file that it refuses.
func (s *secret) readFile() (tokens []string, err error) {
	lines, err := textfile.Read(s.file)
	if err != nil {
		return nil, fmt.Errorf("--%s-file %w: %w", s.name, errUnreadable, err)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line[0] == '#' })
	for i, line := range lines {
		beforeComment, _, hasComment := strings.Cut(line, "#")
		token, fault := strings.TrimSpace(beforeComment), ""
		switch {
		case hasComment && token == beforeComment: // if the # was meant as part of the token, the rest would be a weaker one
			fault = "runs into a #, which begins a comment: put a space before the comment, or choose a token without #"
		case !isToken(token):
			fault = tokenForm
		default:
			tokens = append(tokens, token)
		}
		if fault != "" && err == nil {
			err = fmt.Errorf("--%s-file: token %d of %s %s", s.name, i+1, s.file, fault)
		}
	}
	if len(lines) == 0 || len(lines) > maxTokens {
		err = fmt.Errorf("--%s-file: %s must hold the token, or up to %d with one on each line, and has %d outside its # comments", s.name, s.file, maxTokens, len(lines))
	}
	return tokens, err
}
