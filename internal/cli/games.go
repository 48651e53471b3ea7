package cli

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// creation is the flags of a new game.
type creation struct {
	fen, white, black           string
	time, control, blackControl string
	firstMove                   time.Duration
	forfeit                     bool
	tags                        []string
	chess960, lab, seated       bool
}

func creationFlags(flags *pflag.FlagSet, c *client) {
	f := &c.creation
	flags.StringVar(&f.fen, "fen", "", "start from this `position`")
	flags.BoolVar(&f.chess960, "chess960", false, "play Chess960, from a random start unless --fen is given")
	flags.BoolVar(&f.lab, "lab", false, "make a lab board, which has no referee")
	flags.BoolVar(&f.seated, "seated", false, "give each side a token, without which nobody acts for it")
	refuseEmpty(flags, "seated")
	flags.StringVar(&f.time, "time", "", "the time `control`: minutes+seconds, as 5+3, or with units, as 30s+500ms")
	flags.StringVar(&f.control, "time-control", "", "the time `control` as in PGN, in seconds: 300+3, 40/5400+30:1800+30, 300d5 (delay), 300b5 (Bronstein), 1/86400 (per move)")
	flags.StringVar(&f.blackControl, "black-time-control", "", "Black's time `control`, if it is another")
	f.firstMove = 0
	flags.Func("first-move-timeout", "abort the game if a side takes longer than this `time` for its first move: 10m, 2d", func(text string) (err error) {
		f.firstMove, err = parseSpan(text)
		return err
	})
	flags.BoolVar(&f.forfeit, "forfeit-no-show", false, "let that side lose instead")
	flags.StringVar(&f.white, "white", "", "White's `name`")
	flags.StringVar(&f.black, "black", "", "Black's `name`")
	flags.StringArrayVar(&f.tags, "tag", nil, "a PGN tag, as `NAME=VALUE`")
}

func parseTags(given []string) (tags []*boarddv1.Tag, err error) {
	for _, text := range given {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fmt.Errorf("--tag wants NAME=VALUE, not %q", text)
		}
		tags = append(tags, &boarddv1.Tag{Name: name, Value: value})
	}
	return tags, nil
}

func (c *client) create(ctx context.Context, args []string) error {
	f := &c.creation
	tags, tagsErr := parseTags(f.tags)
	control, controlErr := f.timeControl()
	if err := errors.Join(tagsErr, controlErr); err != nil {
		return err
	}
	request := &boarddv1.CreateGameRequest{
		GameId: optional(args), RequestId: c.newRequestID(), Fen: f.fen, Chess960: f.chess960, Lab: f.lab,
		Seated: f.seated, TimeControl: control, White: f.white, Black: f.black, Tags: tags, ForfeitNoShow: f.forfeit,
	}
	if f.firstMove != 0 {
		request.FirstMoveTimeout = durationpb.New(f.firstMove)
	}
	if request.Chess960 && request.Fen == "" {
		// Drawn from the request id, so that a repeat asks for the same position.
		request.Chess960Position = proto.Uint32(crc32.ChecksumIEEE([]byte(request.RequestId)) % 960)
	}
	response, err := c.games.CreateGame(ctx, request)
	if err == nil {
		c.game = response.Game.Id
	}
	return c.print(response, err, func() {
		c.printGame(response.Game)
		if c.printControl(response.Game); f.seated {
			c.printf("White plays with --token %s\nBlack plays with --token %s\n", response.WhiteToken, response.BlackToken)
		}
	})
}
