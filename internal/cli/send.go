package cli

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const sendHelp = `The messages:
  what_am_i                       what stands on the square, and its history
  testmove TO [castle]            could the piece move there?
  testcapture TO                  could it capture there?
  moveto TO [castle] [PROMOTION]  move it
  replace PIECE                   hold this: "white bishop", "B", "b" or "blank" (lab boards)
  done                            stop (lab boards)
Any other message crashes a square of a lab board.`

var messageNames = []string{"what_am_i", "testmove", "testcapture", "moveto", "replace", "done"}

func (c *client) send(ctx context.Context, args []string) error {
	square, name, rest := strings.ToLower(args[0]), strings.ToLower(args[1]), args[2:]
	if (name == "what_am_i" || name == "done") && len(rest) > 0 {
		return fmt.Errorf("%s takes no arguments", name)
	}
	switch name {
	case "what_am_i":
		response, err := c.squares.WhatAmI(ctx, &boarddv1.WhatAmIRequest{GameId: c.game, Square: square, Trace: c.trace})
		return c.print(response, err, func() { c.printSquare(square, response) })
	case "testmove", "testcapture", "moveto":
		return c.sendMove(ctx, name, square, rest)
	case "replace":
		kind, color, err := parsePiece(rest)
		if err != nil {
			return err
		}
		return c.printChange(c.squares.Replace(ctx, &boarddv1.ReplaceRequest{
			GameId: c.game, Square: square, Kind: kind, Color: color,
			RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(), Trace: c.trace,
		}))
	case "done":
		response, err := c.squares.Done(ctx, &boarddv1.DoneRequest{GameId: c.game, Square: square, Trace: c.trace})
		return c.print(response, err, func() { c.printf("%s has stopped, and the supervisor has started a fresh one\n", square) })
	default:
		_, err := c.squares.SendUnknown(ctx, &boarddv1.SendUnknownRequest{GameId: c.game, Square: square, Name: name, Trace: c.trace})
		if info, _ := errorDetails(status.Convert(err)); info.GetReason() == "LAB_ONLY" {
			return fmt.Errorf("%q is not one of a square's messages (%s), and only a lab board takes others", name, strings.Join(messageNames, ", "))
		}
		return err
	}
}

func (c *client) sendMove(ctx context.Context, name, from string, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs the square to go to, as in \"%s f4\"", name, name)
	}
	to, castle, promotion := args[0], false, boarddv1.Kind_KIND_UNSPECIFIED
	for _, word := range args[1:] {
		switch kind, ok := piece.ParseKind(word); {
		case strings.EqualFold(word, "castle") || strings.EqualFold(word, "castling"):
			castle = true
		case ok && name == "moveto":
			promotion = boarddv1.Kind_KIND_NONE + boarddv1.Kind(kind)
		default:
			return fmt.Errorf("%s does not take %q", name, word)
		}
	}
	switch name {
	case "testmove":
		return c.printVerdict(from)(c.squares.TestMove(ctx, &boarddv1.TestMoveRequest{
			GameId: c.game, FromSquare: from, ToSquare: to, Castle: castle, Trace: c.trace,
		}))
	case "testcapture":
		return c.printVerdict(from)(c.squares.TestCapture(ctx, &boarddv1.TestCaptureRequest{
			GameId: c.game, FromSquare: from, ToSquare: to, Castle: castle, Trace: c.trace,
		}))
	default:
		return c.printChange(c.squares.MoveTo(ctx, &boarddv1.MoveToRequest{
			GameId: c.game, FromSquare: from, ToSquare: to, Castle: castle, Promotion: promotion,
			RequestId: c.newRequestID(), ExpectedVersion: c.expectedVersion(), Trace: c.trace,
		}))
	}
}

// parsePiece reads "blank", a FEN letter, or a colour and a kind in either order.
func parsePiece(args []string) (kind boarddv1.Kind, color boarddv1.Color, err error) {
	text := strings.Join(args, " ")
	if letters := []rune(text); len(letters) == 1 {
		if p, ok := piece.FromRune(letters[0]); ok {
			text = p.String()
		}
	}
	if strings.EqualFold(text, "blank") || strings.EqualFold(text, "none") {
		return boarddv1.Kind_KIND_NONE, color, nil
	}
	given := strings.Fields(text)
	for _, word := range given {
		if k, ok := piece.ParseKind(word); ok {
			kind = boarddv1.Kind_KIND_NONE + boarddv1.Kind(k)
		} else {
			color = parseColor(word)
		}
	}
	if len(given) != 2 || kind == 0 || color == 0 {
		err = fmt.Errorf("replace needs a piece, such as \"white bishop\", \"B\" or \"blank\", not %q", text)
	}
	return kind, color, err
}

func (c *client) printSquare(square string, response *boarddv1.WhatAmIResponse) {
	var steps []string
	for _, step := range response.History {
		text := step.FromSquare + "-" + step.ToSquare
		if step.Captured != boarddv1.Kind_KIND_UNSPECIFIED {
			text += " taking a " + words(step.Captured)
		}
		steps = append(steps, text)
	}
	c.printf("%s: %s\n", square, pieceName(response.Kind, response.Color))
	if len(steps) > 0 {
		c.printf("history, newest first: %s\n", strings.Join(steps, ", "))
	}
}

type verdict interface {
	proto.Message
	GetYes() bool
	GetTraversed() []string
	GetKind() boarddv1.Kind
	GetColor() boarddv1.Color
	GetObjection() *boarddv1.Objection
}

func (c *client) printVerdict(square string) func(verdict, error) error {
	return func(v verdict, err error) error {
		return c.print(v, err, func() {
			answer := "no"
			if v.GetYes() {
				answer = "yes"
			}
			if passed := v.GetTraversed(); len(passed) > 0 {
				answer += ", passing " + strings.Join(passed, " ")
			}
			c.printf("%s (%s) says %s\n", square, pieceName(v.GetKind(), v.GetColor()), answer)
			if objection := v.GetObjection(); objection != nil {
				c.printf("the coordinator would say no: %s\n", objection.Message)
				c.printf("%s knows only how its own piece moves; the coordinator sees the whole board\n", square)
			}
		})
	}
}
