package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/boardd/boardd/internal/textfile"
)

const maxTokenBytes = 1024

// secret is a token that is given as a flag or in a file.
type secret struct{ name, value, file string }

func (s *secret) addFlags(flags *pflag.FlagSet, name, usage string) {
	s.name = name
	flags.StringVar(&s.value, name, "", usage)
	flags.StringVar(&s.file, name+"-file", "", "read --"+name+" from this `file`")
}

func (s *secret) read() (string, error) {
	token := strings.TrimSpace(s.value)
	if s.file != "" {
		if token != "" {
			return "", fmt.Errorf("give --%s or --%s-file, not both", s.name, s.name)
		}
		lines, err := textfile.Read(s.file)
		if err != nil {
			return "", fmt.Errorf("--%s-file: %w", s.name, err)
		}
		if len(lines) != 1 {
			return "", fmt.Errorf("--%s-file: %s must hold the token on one line, and has %d", s.name, s.file, len(lines))
		}
		token = lines[0]
	}
	// A blank value must not pass for no token, which would leave the server open.
	if (token == "" && s.value != "") || len(token) > maxTokenBytes || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("--%s must be up to %d printable ASCII characters, without spaces", s.name, maxTokenBytes)
	}
	return token, nil
}
