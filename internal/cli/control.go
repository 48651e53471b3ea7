package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// timeControl leaves PGN's notation for the server to read.
func (f *creation) timeControl() (control *boarddv1.TimeControl, err error) {
	switch {
	case f.time != "" && f.control != "":
		return nil, errors.New("give --time or --time-control, not both")
	case f.time != "":
		control, err = parseTime(f.time)
	case f.control != "":
		control = &boarddv1.TimeControl{Notation: f.control}
	case f.blackControl != "":
		return nil, errors.New("--black-time-control needs --time-control, for White")
	}
	if err == nil && f.blackControl != "" {
		control.Black = &boarddv1.TimeControl{Notation: f.blackControl}
	}
	return control, err
}

func parseTime(text string) (*boarddv1.TimeControl, error) {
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
		return nil, fmt.Errorf("--time wants minutes+seconds, as 5+3, or units, as 30s+500ms, not %q; --time-control takes PGN's notation", text)
	}
	return &boarddv1.TimeControl{Base: base, Increment: increment}, nil
}

// printControl says what the server has understood, since "300+3" is minutes to some and seconds to others.
func (c *client) printControl(game *boarddv1.Game) {
	switch control := game.Clocks.GetControl(); {
	case control.GetBlack() != nil:
		c.printf("White's time: %s\nBlack's time: %s\n", describeControl(control), describeControl(control.Black))
	case control != nil:
		c.printf("Each side's time: %s\n", describeControl(control))
	}
	if game.FirstMoveTimeout != nil {
		c.printf("A side that makes no first move within %s %s\n", spell(game.FirstMoveTimeout), map[bool]string{true: "loses", false: "aborts the game"}[game.ForfeitNoShow])
	}
}

func describeControl(control *boarddv1.TimeControl) string {
	if control.PerMove != nil {
		return spell(control.PerMove) + " for each move"
	}
	var parts []string
	stages := append([]*boarddv1.TimeStage{{Base: control.Base, Increment: control.Increment, Moves: control.Moves}}, control.LaterStages...)
	for _, stage := range stages {
		part := spell(stage.Base)
		if stage.Moves > 0 {
			part += " for " + count(int64(stage.Moves), "move")
		}
		if stage.Increment.AsDuration() > 0 {
			part += " plus " + spell(stage.Increment) + " a move"
		}
		parts = append(parts, part)
	}
	if stages[len(stages)-1].Moves > 0 {
		parts = append(parts, "that again")
	}
	switch text := strings.Join(parts, ", then "); {
	case control.Bronstein:
		return text + ", with a Bronstein delay of " + spell(control.Delay)
	case control.Delay != nil:
		return text + ", with a delay of " + spell(control.Delay)
	default:
		return text
	}
}

const day = 24 * time.Hour

// spell gives a time in the largest unit that players would use for it.
func spell(span *durationpb.Duration) string {
	switch d := span.AsDuration(); {
	case d%day == 0:
		return count(int64(d/day), "day")
	case d%time.Minute == 0:
		return count(int64(d/time.Minute), "minute")
	case d%time.Second == 0:
		return count(int64(d/time.Second), "second")
	default:
		return d.String()
	}
}

func count(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// parseSpan is time.ParseDuration, but also takes days: "30d", "1d12h".
func parseSpan(text string) (time.Duration, error) {
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		return time.ParseDuration(text)
	}
	n, daysErr := strconv.ParseUint(days, 10, 16)
	more, err := time.ParseDuration(cmp.Or(rest, "0"))
	if more < 0 || more > day {
		err = errors.New("more than a day after the days")
	}
	return time.Duration(n)*day + more, cmp.Or(daysErr, err)
}
