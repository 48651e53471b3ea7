package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// complete gives the shell's completions for the word before the cursor.
func (c *client) complete(ctx context.Context, line string, cursor int) (head string, completions []string, tail string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	start := strings.LastIndexAny(before, " !") + 1
	head, word := before[:start], before[start:]
	for _, candidate := range c.candidates(ctx, strings.Fields(rawMessage.ReplaceAllString(head, "send $1 $2"))) {
		if strings.HasPrefix(candidate, word) {
			completions = append(completions, candidate+" ")
		}
	}
	slices.Sort(completions)
	return head, slices.Compact(completions), tail
}

// completeArguments is for the completion scripts of bash and its like. It
// offers what the shell would, after the ids of the server's games.
func (c *client) completeArguments(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if err := readSettings(cmd.Flags()); err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp // the command itself will complain
	}
	connection, err := c.connect()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer connection.Close() //nolint:errcheck // only read from
	ctx, cancel := context.WithTimeout(cmd.Context(), time.Second)
	defer cancel()
	before := []string{"use"}
	if len(args) > 0 && !strings.Contains(cmd.Use, "GAME...") {
		c.game, before = args[0], append([]string{cmd.Name()}, args[1:]...)
	}
	return c.candidates(ctx, before), cobra.ShellCompDirectiveNoFileComp
}

// candidates returns the words that can follow others. If the server does not answer there are fewer.
func (c *client) candidates(ctx context.Context, before []string) (next []string) {
	var squares []string
	for s := piece.A1; s <= piece.H8; s++ {
		squares = append(squares, s.String())
	}
	after := func(name string, place int) bool { return len(before) == place && before[0] == name }
	switch {
	case len(before) == 0 || after("help", 1):
		for _, v := range shellVerbs {
			next = append(next, v.name)
		}
		return slices.Concat(next, c.candidates(ctx, []string{"move"}), []string{"help", "use", "trace", "quit"})
	case after("move", 1):
		legal, _ := c.games.ListLegalMoves(ctx, &boarddv1.ListLegalMovesRequest{GameId: c.game})
		for _, m := range legal.GetMoves() {
			next = append(next, m.San)
		}
		return next
	case after("draw", 1) || after("takeback", 1):
		return []string{"accept", "decline"}
	case after("resign", 1) || after("reissue", 1) || after("clock", 2):
		return []string{"white", "black"}
	case after("adjudicate", 1) || after("correct", 1):
		return []string{"white", "black", "draw"}
	case after("clock", 1):
		return []string{"add", "subtract", "set", "stop", "restart"}
	case after("use", 1):
		page, _ := c.games.ListGames(ctx, &boarddv1.ListGamesRequest{})
		for _, game := range page.GetGames() {
			next = append(next, game.Id)
		}
		return next
	case after("send", 2) || after("fault", 3):
		return messageNames
	case before[0] == "send" && slices.Contains(before, "replace"):
		return []string{"white", "black", "blank", "pawn", "knight", "bishop", "rook", "queen", "king"}
	case after("send", 4):
		return []string{"castle", "queen", "rook", "bishop", "knight"}
	case after("send", 1) || after("send", 3) || after("legal", 1):
		return squares
	case after("fault", 1):
		return append(squares, "coordinator")
	case after("fault", 2):
		return []string{"crash", "hang", "stop", "drop", "delay", "repeat"}
	case before[0] == "new":
		return []string{"--lab", "--chess960", "--fen"}
	default:
		return nil
	}
}
