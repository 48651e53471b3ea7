// Package timecontrol reads and writes a game's times: its time control, as fields
// or in PGN's notation, and the %clk comments of its moves. It runs no clock.
package timecontrol

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxIncrement = 24 * time.Hour // This also limits a delay.
	maxStages    = 8              // The first stage is not counted.
)

// Read checks a request's time control, which may be nil, and returns a copy. The copy
// is built field by field, since a request may carry unknown fields of any size.
func Read(given *boarddv1.TimeControl) (*boarddv1.TimeControl, error) {
	if given == nil {
		return nil, nil
	}
	control, err := readSide(given)
	if err != nil || given.Black == nil {
		return control, err
	}
	if given.Black.Black != nil {
		return nil, badControl("has one control for Black, and that has no other")
	}
	control.Black, err = readSide(given.Black)
	return control, err
}

func badControl(format string, args ...any) error {
	return api.BadField("time_control", format, args...)
}

// readSide checks and copies one side's control. It ignores the field Black.
func readSide(given *boarddv1.TimeControl) (*boarddv1.TimeControl, error) {
	staged := given.Moves != 0 || len(given.LaterStages) > 0 || given.Bronstein ||
		cmp.Or(given.Base.AsDuration(), given.Increment.AsDuration(), given.Delay.AsDuration()) != 0
	perMove, delay := given.PerMove.AsDuration(), given.Delay.AsDuration()
	switch {
	case given.Notation != "" && (staged || perMove != 0):
		return nil, badControl("is given by its notation or by its other fields, not both")
	case given.Notation != "":
		parsed, err := parse(given.Notation)
		if err != nil {
			return nil, err
		}
		return readSide(parsed)
	case given.PerMove != nil && staged:
		return nil, badControl("has a time per move, and so no base, increment, delay or stages")
	case given.PerMove != nil:
		return &boarddv1.TimeControl{PerMove: durationpb.New(perMove)}, api.CheckSpan("time_control", "a time per move", perMove)
	case len(given.LaterStages) > maxStages:
		return nil, badControl("has at most %d stages after the first", maxStages)
	case delay < 0 || delay > maxIncrement:
		return nil, badControl("needs a delay from 0 to 24 hours, not %v", delay)
	case given.Bronstein && delay == 0:
		return nil, badControl("is Bronstein's, and so needs a delay")
	}
	stages := stagesOf(given)
	for i, stage := range stages {
		base, increment := stage.GetBase().AsDuration(), stage.GetIncrement().AsDuration()
		err := api.CheckSpan("time_control", "a base", base)
		switch {
		case err != nil:
			return nil, err
		case increment < 0 || increment > maxIncrement:
			return nil, badControl("needs an increment from 0 to 24 hours, not %v", increment)
		case increment > 0 && delay > 0:
			return nil, badControl("has an increment or a delay, not both")
		case stage.Moves == 0 && i < len(stages)-1:
			return nil, badControl("needs a number of moves for stage %d, since another follows it", i+1)
		}
		stages[i] = &boarddv1.TimeStage{Base: durationpb.New(base), Increment: durationpb.New(increment), Moves: stage.Moves}
	}
	control := controlOf(stages)
	if delay > 0 {
		control.Delay, control.Bronstein = durationpb.New(delay), given.Bronstein
	}
	return control, nil
}

// stagesOf lists all of a control's stages, the first included.
func stagesOf(control *boarddv1.TimeControl) []*boarddv1.TimeStage {
	return append([]*boarddv1.TimeStage{{Base: control.Base, Increment: control.Increment, Moves: control.Moves}}, control.LaterStages...)
}

// controlOf is the inverse of stagesOf.
func controlOf(stages []*boarddv1.TimeStage) *boarddv1.TimeControl {
	return &boarddv1.TimeControl{Base: stages[0].Base, Increment: stages[0].Increment, Moves: stages[0].Moves, LaterStages: stages[1:]}
}
