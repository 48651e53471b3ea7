package cli

import (
	"fmt"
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
type secret struct {
	name, value, file string
	inForce           []string // from the file's last reading
}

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
	case !isToken(token): // a blank value must not pass for no token, which would leave the server open
		return nil, fmt.Errorf("--%s %s", s.name, tokenForm)
	default:
		return []string{token}, nil
	}
}

var tokenForm = fmt.Sprintf("must be up to %d printable ASCII characters, without spaces", maxTokenBytes)

func isToken(text string) bool {
	return text != "" && len(text) <= maxTokenBytes && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (s *secret) readFile() ([]string, error) {
	tokens, err := textfile.Read(s.file)
	if err != nil {
		return nil, fmt.Errorf("--%s-file: %w", s.name, err)
	}
	// A lone token may begin with '#', but a reload must not make a token of what was just commented out.
	if len(tokens) > 1 || (s.inForce != nil && !slices.Equal(tokens, s.inForce)) {
		tokens = slices.DeleteFunc(tokens, func(line string) bool { return line[0] == '#' })
	}
	if len(tokens) == 0 || len(tokens) > maxTokens {
		return nil, fmt.Errorf("--%s-file: %s must hold the token, or up to %d with one on each line, and has %d", s.name, s.file, maxTokens, len(tokens))
	}
	if bad := slices.IndexFunc(tokens, func(line string) bool { return !isToken(line) }); bad >= 0 {
		return nil, fmt.Errorf("--%s-file: token %d of %s %s", s.name, bad+1, s.file, tokenForm)
	}
	s.inForce = tokens
	return tokens, nil
}
