package timecontrol

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file reads and writes time controls in PGN's notation. The standard has no delays
// and no time per move, so the forms "300d5" and "1/86400" follow other programs.

// stagePattern captures the moves, the base, the sign of an increment or a delay, and its seconds.
var stagePattern = regexp.MustCompile(`^(?:([1-9]\d{0,9}) ?/ ?)?(\d{1,9}(?:\.\d{1,9})?)(?: ?([+db]) ?(\d{1,9}(?:\.\d{1,9})?))?$`)

func parse(text string) (*boarddv1.TimeControl, error) {
	seconds := func(number string) *durationpb.Duration {
		d, _ := time.ParseDuration(cmp.Or(number, "0") + "s") // The pattern admits only valid numbers.
		return durationpb.New(d)
	}
	var stages []*boarddv1.TimeStage
	var kind, delay string
	unreadable := badControl("is in PGN's notation, in seconds, such as 300+3, 40/5400+30:1800+30, 300d5 or 1/86400, not %.60q", text)
	for i, field := range strings.SplitN(strings.ToLower(text), ":", maxStages+2) {
		parts := stagePattern.FindStringSubmatch(strings.TrimSpace(field))
		if parts == nil {
			return nil, unreadable
		}
		moves, err := strconv.ParseUint(cmp.Or(parts[1], "0"), 10, 32) // Zero means the rest of the game.
		if err != nil {
			return nil, unreadable
		}
		stage := &boarddv1.TimeStage{Moves: uint32(moves), Base: seconds(parts[2])}
		if parts[3] == "+" {
			stage.Increment, parts[3], parts[4] = seconds(parts[4]), "", ""
		}
		if i > 0 && (parts[3] != kind || seconds(parts[4]).AsDuration() != seconds(delay).AsDuration()) {
			return nil, badControl("must have the same delay in every stage, which %.60q has not", text)
		}
		stages = append(stages, stage)
		kind, delay = parts[3], parts[4]
	}
	first := stages[0]
	if len(stages) == 1 && first.Moves == 1 && first.Increment == nil && kind == "" {
		return &boarddv1.TimeControl{PerMove: first.Base}, nil
	}
	control := controlOf(stages)
	control.Delay, control.Bronstein = seconds(delay), kind == "b"
	return control, nil
}

// formatSeconds writes a time exactly, with a fraction only if it has one.
func formatSeconds(span *durationpb.Duration) string {
	text := fmt.Sprintf("%d.%09d", span.GetSeconds(), span.GetNanos())
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// HasFractions reports whether any time in either side's control is not a whole number of seconds.
func HasFractions(control *boarddv1.TimeControl) bool {
	return control != nil && (strings.Contains(Format(control), ".") || HasFractions(control.Black))
}

// Format writes one side's control in the notation that [Read] turns back into the same control.
func Format(control *boarddv1.TimeControl) string {
	if control.PerMove != nil {
		return "1/" + formatSeconds(control.PerMove)
	}
	var fields []string
	for _, stage := range stagesOf(control) {
		field := formatSeconds(stage.Base)
		switch {
		case control.Bronstein:
			field += "b" + formatSeconds(control.Delay)
		case control.Delay != nil:
			field += "d" + formatSeconds(control.Delay)
		case stage.Increment.AsDuration() > 0 || control.Moves <= 1: // Without "+0", "1/60" would mean a time per move.
			field += "+" + formatSeconds(stage.Increment)
		}
		if stage.Moves > 0 {
			field = fmt.Sprint(stage.Moves, "/", field)
		}
		fields = append(fields, field)
	}
	return strings.Join(fields, ":")
}
