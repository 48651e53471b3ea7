package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/peterh/liner"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/textfile"
)

var shellVerbs = slices.Concat(playVerbs, arbiterVerbs, debugVerbs)

func shellCommand() *cobra.Command {
	cmd, _ := clientCommand(&cobra.Command{
		Use: "shell [GAME]", Short: "Play and send messages at a prompt, and see the messages that result", Args: arguments(0, 1),
	}, func(ctx context.Context, c *client, args []string) error {
		c.game, c.trace = cmp.Or(optional(args), "demo"), true
		return c.shell(ctx, len(args) > 0)
	})
	return cmd
}

func (c *client) shell(ctx context.Context, gameNamed bool) error {
	if err := c.show(ctx, nil); !gameNamed && status.Code(err) == codes.NotFound {
		c.game = ""
	} else if err != nil {
		return err
	}
	prompt := liner.NewLiner()
	defer prompt.Close() //nolint:errcheck // restores the terminal, which may be gone
	prompt.SetCtrlCAborts(true)
	prompt.SetTabCompletionStyle(liner.TabPrints)
	prompt.SetWordCompleter(func(line string, cursor int) (string, []string, string) { return c.complete(ctx, line, cursor) })
	save := loadHistory(prompt)
	defer save()

	c.printf("Type a move (e4), a message (c1 ! testmove f4), or help.\n")
	for {
		line, err := prompt.Prompt(c.game + "> ")
		switch line = strings.TrimSpace(line); {
		case errors.Is(err, io.EOF) || line == "quit" || line == "exit":
			c.printf("\n")
			return nil
		case errors.Is(err, liner.ErrPromptAborted) || (err == nil && line == ""):
			continue
		case err != nil:
			return err
		}
		prompt.AppendHistory(line)
		if err := c.explain(c.evaluate(ctx, line)); err != nil && !errors.Is(err, errReported) {
			c.printf("%v\n", err)
		}
	}
}

// loadHistory reads what earlier shells were told, and returns a function that
// writes it back. A shell without a history still works, so errors are dropped.
func loadHistory(prompt *liner.State) (save func()) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return func() {}
	}
	path := filepath.Join(cache, "boardd", "shell_history")
	lines, _ := textfile.Read(path)
	for _, line := range lines {
		prompt.AppendHistory(line)
	}
	return func() {
		var history bytes.Buffer
		_, _ = prompt.WriteHistory(&history)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, history.Bytes(), 0o600)
	}
}

// rawMessage matches Erlang's way to send: "c1 ! testmove f4". A move such as "e4!" does not match.
var rawMessage = regexp.MustCompile(`^([a-zA-Z]\d)(?:\s+!\s*|!\s*([a-zA-Z_]{4}))`)

func (c *client) evaluate(ctx context.Context, line string) error {
	args := splitWords(rawMessage.ReplaceAllString(line, "send $1 $2"))
	name, args := args[0], args[1:]
	switch {
	case name == "help":
		c.printHelp(optional(args))
		return nil
	case name == "trace":
		c.trace = optional(args) == "on" || (len(args) == 0 && !c.trace)
		c.printf("messages are %s\n", map[bool]string{true: "shown", false: "hidden"}[c.trace])
		return nil
	case name == "use" && len(args) == 1:
		return c.use(ctx, args[0])
	case name == "use":
		return errors.New("usage: use GAME")
	}
	v, known := findVerb(name)
	if !known {
		if !strings.ContainsAny(line, "0123456789-") && strings.Trim(line, "oO") != "" {
			return fmt.Errorf("%q is neither a move nor a command; try help", name)
		}
		v, _ = findVerb("move")
		args = []string{line}
	}
	if c.game == "" && !v.anyGame {
		return errors.New("there is no game yet: type new, or list and then use GAME")
	}
	// Flags last for one line.
	flags, trace := pflag.NewFlagSet(name, pflag.ContinueOnError), c.trace
	defer func() { c.trace, c.requestID, c.version = trace, "", 0 }()
	flags.SetOutput(io.Discard)
	for _, add := range v.flags {
		add(flags, c)
	}
	c.trace = trace
	if err := flags.Parse(args); err != nil || flags.NArg() < v.least || flags.NArg() > v.most {
		return errors.Join(err, fmt.Errorf("usage: %s %s", v.name, v.args))
	}
	return v.run(c, ctx, flags.Args())
}

var shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)

// splitWords splits at spaces, except inside quotes.
func splitWords(line string) []string {
	found := shellWord.FindAllString(line, -1)
	for i, word := range found {
		found[i] = strings.NewReplacer(`"`, "", "'", "").Replace(word)
	}
	return found
}

func findVerb(name string) (verb, bool) {
	i := slices.IndexFunc(shellVerbs, func(v verb) bool { return v.name == name })
	return shellVerbs[max(i, 0)], i >= 0
}

func (c *client) use(ctx context.Context, game string) error {
	before := c.game
	c.game = game
	err := c.show(ctx, nil)
	if err != nil {
		c.game = before
	}
	return err
}

func (c *client) printHelp(topic string) {
	if v, known := findVerb(topic); known {
		c.printf("%s\n", strings.TrimSpace(fmt.Sprintf("%s %s\n%s.\n%s", v.name, v.args, v.summary, v.more)))
		return
	}
	row := func(usage, summary string) { c.printf("  %-28s %s\n", usage, summary) }
	row("e4, Nf3, O-O, e7e8q", "Play a move")
	row("c1 ! testmove f4", "Send a message to a square (help send)")
	row("new [NAME]", "Start a game; takes flags such as --lab and --fen \"FEN\"")
	for _, v := range shellVerbs {
		if v.name == "fault" {
			row("fault ACTOR FAULT ...", v.summary+" (help fault)")
		} else if v.name != "move" && v.name != "send" && v.name != "new" {
			row(v.name+" "+v.args, v.summary)
		}
	}
	row("use GAME", "Change to another game")
	row("trace [on|off]", "Show or hide the messages")
	row("quit", "Leave. Tab completes, and the arrow keys recall")
}
