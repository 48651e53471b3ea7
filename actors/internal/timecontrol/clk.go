package timecontrol

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// In PGN, a comment such as [%clk 1:29:58] gives the mover's clock after a move.

// UnknownClock keeps the place of a move that has no clock, in a game whose other moves have one.
const UnknownClock = -time.Second

// clkPattern takes few enough digits that no time overflows.
var clkPattern = regexp.MustCompile(`\[\s*%clk\s*(?:(\d{1,6}):)?(\d{1,4}):([0-5]?\d)(?:[.,](\d*))?\s*\]`)

// ParseClk returns the first clock that can be read in a move's comments, or UnknownClock.
func ParseClk(comments []string) time.Duration {
	parts := clkPattern.FindStringSubmatch(strings.Join(comments, " "))
	if parts == nil {
		return UnknownClock
	}
	hours, minutes, seconds, fraction := cmp.Or(parts[1], "0"), parts[2], parts[3], parts[4]
	left, _ := time.ParseDuration(hours + "h" + minutes + "m" + seconds + "." + fraction + "s") // The pattern admits only valid durations.
	return left
}

// FormatClk writes a clock, rounded down. Many programs read only whole seconds, so a fraction is written only on request.
func FormatClk(left time.Duration, withFraction bool) string {
	seconds, milliseconds := int64(left/time.Second), left.Milliseconds()%1000
	text := fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	if withFraction && milliseconds > 0 {
		text += strings.TrimRight(fmt.Sprintf(".%03d", milliseconds), "0")
	}
	return "[%clk " + text + "]"
}
