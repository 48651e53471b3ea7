package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// creation is the flags of a new game.
type creation struct {
	fen, white, black, time string
	tags                    []string
	chess960, lab, seated   bool
}

func creationFlags(flags *pflag.FlagSet, c *client) {
	f := &c.creation
	flags.StringVar(&f.fen, "fen", "", "start from this `position`")
	flags.BoolVar(&f.chess960, "chess960", false, "play Chess960, from a random start unless --fen is given")
	flags.BoolVar(&f.lab, "lab", false, "make a lab board, which has no referee")
	flags.BoolVar(&f.seated, "seated", false, "give each side a token, without which nobody acts for it")
	flags.StringVar(&f.time, "time", "", "the time `control`: minutes+seconds, as 5+3, or with units, as 30s+500ms")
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

func parseTimeControl(text string) (*boarddv1.TimeControl, error) {
	if text == "" {
		return nil, nil
	}
	parse := func(part, usualUnit string) (*durationpb.Duration, error) {
		if part = strings.TrimSpace(part); strings.Trim(part, "0123456789.") == "" {
			part += usualUnit
		}
		d, err := time.ParseDuration(part)
		return durationpb.New(d), err
	}
	first, second, _ := strings.Cut(strings.ReplaceAll(text, "|", "+"), "+")
	base, baseErr := parse(first, "m")
	increment, incrementErr := parse(cmp.Or(second, "0"), "s")
	if baseErr != nil || incrementErr != nil {
		return nil, fmt.Errorf("--time wants minutes+seconds, as 5+3, or units, as 30s+500ms, not %q", text)
	}
	return &boarddv1.TimeControl{Base: base, Increment: increment}, nil
}

func (c *client) create(ctx context.Context, args []string) error {
	f := &c.creation
	tags, tagsErr := parseTags(f.tags)
	control, controlErr := parseTimeControl(f.time)
	if err := errors.Join(tagsErr, controlErr); err != nil {
		return err
	}
	request := &boarddv1.CreateGameRequest{
		GameId: optional(args), RequestId: c.newRequestID(), Fen: f.fen, Chess960: f.chess960, Lab: f.lab,
		Seated: f.seated, TimeControl: control, White: f.white, Black: f.black, Tags: tags,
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
		if c.printGame(response.Game); f.seated {
			c.printf("White plays with --token %s\nBlack plays with --token %s\n", response.WhiteToken, response.BlackToken)
		}
	})
}

// filter is the flags that choose games.
type filter struct {
	player       string
	status, tags []string
}

func filterFlags(flags *pflag.FlagSet, c *client) {
	flags.StringVar(&c.filter.player, "player", "", "only games in which a name contains this `text`")
	flags.StringSliceVar(&c.filter.status, "status", nil, "only games in this `state`: ongoing, checkmate, timeout, ...")
	flags.StringArrayVar(&c.filter.tags, "tag", nil, "only games with this tag, as `NAME=VALUE`")
}

// eachPage lists the games that the filter flags choose.
func (c *client) eachPage(ctx context.Context, visit func(*boarddv1.ListGamesResponse) error) error {
	tags, err := parseTags(c.filter.tags)
	request := &boarddv1.ListGamesRequest{PageSize: 1000, Player: c.filter.player, Tags: tags}
	for _, word := range c.filter.status {
		status := boarddv1.Status_value["STATUS_"+strings.ToUpper(strings.NewReplacer(" ", "_", "-", "_").Replace(word))]
		if request.Status = append(request.Status, boarddv1.Status(status)); status == 0 {
			return fmt.Errorf("--status wants a state such as ongoing, checkmate or fifty-moves, not %q", word)
		}
	}
	for err == nil {
		var page *boarddv1.ListGamesResponse
		if page, err = c.games.ListGames(ctx, request); err == nil {
			err = visit(page)
		}
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			break
		}
	}
	return err
}

func (c *client) list(ctx context.Context, _ []string) error {
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	if !c.json {
		fmt.Fprintln(table, "GAME\tCREATED\tPLIES\tSTATE\tPLAYERS")
	}
	return c.eachPage(ctx, func(page *boarddv1.ListGamesResponse) error {
		err := c.print(page, nil, func() {
			for _, game := range page.Games {
				created := game.CreateTime.AsTime().Local().Format(time.DateTime)
				if game.CreateTime == nil {
					created = "?" // a damaged game
				}
				fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", game.Id, created, game.Ply, state(game), players(game))
			}
		})
		return errors.Join(err, table.Flush())
	})
}
