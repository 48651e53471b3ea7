package bubble

import (
	"bytes"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// Goroutine returns the number of the calling goroutine, which heads its stack trace.
func Goroutine() uint64 {
	var buffer [32]byte
	number, _, _ := bytes.Cut(buffer[len("goroutine "):runtime.Stack(buffer[:], false)], []byte(" "))
	id, _ := strconv.ParseUint(string(number), 10, 64)
	return id
}

// Origin tells apart goroutines that began in different functions, and is many times cheaper than [Goroutine].
func Origin() uintptr {
	var calls [64]uintptr
	for skip := 2; ; skip += len(calls) - 2 {
		n := runtime.Callers(skip, calls[:])
		if n < len(calls) {
			return calls[n-2] // The last is the runtime's own, and is the same for all.
		}
	}
}

// Where says what a goroutine is doing and at which line, such as "chan receive, at main.go:12".
func Where(goroutine uint64) string { return describe(stackOf(goroutine, stacks(true))) }

// Obstacle is [Where] for the goroutine that keeps another's bubble from coming to rest. It also reports whether that is the same one.
func Obstacle(goroutine uint64) (where string, same bool) {
	all := stacks(true)
	own := stackOf(goroutine, all)
	bubble := bubbleLabel.FindString(own)
	for stack := range strings.SplitSeq(own+"\n\n"+all, "\n\n") {
		header, _, _ := strings.Cut(stack, "\n")
		if bubble != "" && strings.Contains(header, bubble) && !strings.Contains(header, "(durable)") {
			return describe(stack), stack == own
		}
	}
	return describe(""), false
}

var bubbleLabel = regexp.MustCompile(`synctest bubble \d+[],]`)

func stackOf(goroutine uint64, all string) string {
	for stack := range strings.SplitSeq(all, "\n\n") {
		if strings.HasPrefix(stack, fmt.Sprintf("goroutine %d ", goroutine)) {
			return strings.TrimSpace(stack)
		}
	}
	return ""
}

func describe(stack string) string {
	_, state, found := strings.Cut(stack, "[")
	if !found {
		return "at an unknown line"
	}
	return fmt.Sprintf("%s, at %s", strings.TrimSpace(state[:strings.IndexAny(state, ",(]")]), culprit(stack))
}

// Culprit returns the innermost line of the caller's stack that is the program's own.
func Culprit() string { return culprit(stacks(false)) }

func stacks(all bool) string {
	for size := 1 << 14; ; size *= 4 {
		buffer := make([]byte, size)
		n := runtime.Stack(buffer, all)
		if n < size {
			return string(buffer[:n])
		}
	}
}

var (
	stackFrame = regexp.MustCompile(`(?m)^(\S.*)\n\t(?:.*/)?([^/\s]+:\d+)`)
	notTheirs  = regexp.MustCompile(`^(panic\(|runtime|sync|time\.|internal/|github.com/asynkron/|.*/actors/workbench(/internal/\w+)?\.)`)
)

func culprit(stack string) string {
	for _, frame := range stackFrame.FindAllStringSubmatch(stack, -1) {
		if !notTheirs.MatchString(frame[1]) {
			return frame[2]
		}
	}
	return "an unknown line"
}
