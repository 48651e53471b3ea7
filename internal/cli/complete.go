package cli

import (
	"context"
	"slices"
	"strings"
	"time"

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
		legal, _ := c.games.ListLegalMoves(ctx, &boarddv1.ListLegalMovesRequest{GameId: c.game})
		for _, m := range legal.GetMoves() {
			next = append(next, m.San)
		}
		return append(next, "help", "use", "trace", "quit")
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
