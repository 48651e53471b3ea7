package view

import (
	"slices"
	"strings"
	"time"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/timecontrol"
)

// clocksAfter returns the mover's clock after each of the game's plies, or nil if none is known.
func (g Game) clocksAfter(plies []*game.Action) []time.Duration {
	if g.Clocks.Control() == nil {
		return g.importedClocks(plies)
	}
	return g.Clocks.Readings()
}

// importedClocks reads the score afresh, so that a game holds nothing for a question that is seldom asked.
func (g Game) importedClocks(plies []*game.Action) []time.Duration {
	if !strings.Contains(g.Score, "%clk") {
		return nil
	}
	record, kept, err := g.readScore(plies)
	if err != nil {
		return nil // The moves can still be listed, and an export reports the error.
	}
	readings := slices.Repeat([]time.Duration{timecontrol.UnknownClock}, len(plies))
	for i, move := range record.Moves[:kept] {
		comments := move.After
		if len(move.Variations) > 0 && i+1 < len(record.Moves) {
			// The reader gives a comment that follows a variation to the next move.
			comments = slices.Concat(comments, record.Moves[i+1].Before)
		}
		readings[i] = timecontrol.ParseClk(comments)
	}
	if !slices.ContainsFunc(readings, func(clock time.Duration) bool { return clock != timecontrol.UnknownClock }) {
		return nil
	}
	return readings
}
