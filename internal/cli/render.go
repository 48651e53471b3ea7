package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// words turns an enum value such as STATUS_FIFTY_MOVES into "fifty moves".
func words(value fmt.Stringer) string {
	name := strings.TrimPrefix(strings.TrimPrefix(value.String(), "ACTOR_"), "EVENT_")
	_, name, _ = strings.Cut(name, "_")
	return strings.ReplaceAll(strings.ToLower(strings.ReplaceAll(name, "_", " ")), "seventyfive", "seventy-five")
}

func side(color boarddv1.Color) string {
	if color == boarddv1.Color_COLOR_WHITE {
		return "White"
	}
	return "Black"
}

func pieceName(kind boarddv1.Kind, color boarddv1.Color) string {
	if kind <= boarddv1.Kind_KIND_NONE {
		return "blank"
	}
	return words(color) + " " + words(kind)
}

// state says in a few words how a game stands.
func state(game *boarddv1.Game) string {
	text := standing(game)
	if game.ClocksStopped {
		text += "; clocks stopped"
	}
	if game.Locked {
		text += "; locked"
	}
	return text
}

func standing(game *boarddv1.Game) string {
	switch {
	case game.Status == boarddv1.Status_STATUS_UNSPECIFIED:
		return "damaged"
	case game.Lab:
		return "lab board"
	case game.Status == boarddv1.Status_STATUS_ABORTED:
		return "aborted"
	case game.Status == boarddv1.Status_STATUS_ADJUDICATION && game.Result != "" && !adjudicated(game):
		if game.Termination == "" || strings.EqualFold(game.Termination, "normal") {
			return game.Result
		}
		return game.Result + " (" + printable(game.Termination) + ")"
	case game.Winner != boarddv1.Color_COLOR_UNSPECIFIED:
		return side(game.Winner) + " wins by " + words(game.Status)
	case game.CannotMate != boarddv1.Color_COLOR_UNSPECIFIED:
		return "draw by " + words(game.Status) + ", since " + side(game.CannotMate) + " could never mate"
	case game.Status != boarddv1.Status_STATUS_ONGOING:
		return "draw by " + words(game.Status)
	}
	text := side(game.Turn) + " to move"
	if game.Check {
		text += ", in check"
	}
	for _, claim := range game.Claimable {
		text += "; may claim " + words(claim)
	}
	if game.DrawOffer != boarddv1.Color_COLOR_UNSPECIFIED {
		text += "; " + side(game.DrawOffer) + " offers a draw"
	}
	if game.TakebackOffer != boarddv1.Color_COLOR_UNSPECIFIED {
		text += "; " + side(game.TakebackOffer) + " asks for a takeback"
	}
	return text
}

// adjudicated is false of an imported result that does not say how it came
// about, and of one such as 0-0, which is neither a win nor a draw.
func adjudicated(game *boarddv1.Game) bool {
	return strings.EqualFold(game.Termination, "adjudication") && (game.Winner != boarddv1.Color_COLOR_UNSPECIFIED || game.Result == "1/2-1/2")
}

// printable keeps a name from a file from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func players(game *boarddv1.Game) string {
	if game.White == "" && game.Black == "" {
		return ""
	}
	return printable(cmp.Or(game.White, "?") + " - " + cmp.Or(game.Black, "?"))
}

func (c *client) printGame(game *boarddv1.Game) {
	quad, _ := board.ParsePlacement(game.Fen) // the server wrote it
	drawing := quad.Unicode()
	if c.ascii {
		drawing = quad.ASCII()
	}
	if names := players(game); names != "" {
		c.printf("%s\n", names)
	}
	after := ""
	if game.LastMove != nil {
		after = ", after " + game.LastMove.San
	}
	c.printf("%s%s (game %s, version %d%s)\n", drawing, state(game), game.Id, game.Version, after)
	if clocks := game.Clocks; clocks != nil {
		const tenth = 100 * time.Millisecond
		c.printf("White has %v, Black %v\n", clocks.White.AsDuration().Truncate(tenth), clocks.Black.AsDuration().Truncate(tenth))
	}
}

func (c *client) printMessages(messages []*boarddv1.Message) {
	for _, m := range messages {
		line := fmt.Sprintf("  %11s -> %-11s  %s %s", m.Sender, m.Receiver, m.Name, m.Detail)
		if m.Elapsed != nil {
			line = fmt.Sprintf("%7.2f ms", m.Elapsed.AsDuration().Seconds()*1000) + line
		}
		if m.Fate != "" {
			line = strings.TrimRight(line, " ") + " [" + m.Fate + "]"
		}
		c.printf("%s\n", strings.TrimRight(line, " "))
	}
}

// score numbers the moves of a game as a score sheet does.
func score(startFEN string, moves []*boarddv1.Move, lab bool) string {
	number, black := 1, false
	if fields := strings.Fields(startFEN); len(fields) == 6 {
		black = fields[1] == "b"
		_, _ = fmt.Sscan(fields[5], &number) // the server wrote it
	}
	var parts []string
	for i, m := range moves {
		switch {
		case lab:
		case !black:
			parts = append(parts, fmt.Sprintf("%d.", number))
		case i == 0:
			parts = append(parts, fmt.Sprintf("%d...", number))
		}
		if parts = append(parts, m.San); black {
			number++
		}
		black = !black
	}
	return strings.Join(parts, " ")
}
