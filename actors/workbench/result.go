package workbench

import (
	"fmt"
	"strings"
)

// Result is what a search found.
type Result struct {
	// Holds says that the search was complete, and that no run breaks a check.
	Holds bool `json:"holds"`
	// Complete says that every run was tried. It is false after a bound, and after a bad run.
	Complete bool `json:"complete"`
	States   int  `json:"states"`
	// Broken is a check that Run breaks at its last step, or that no way on from there can meet.
	// If it is a check of [Bench.Sometimes], Run is empty.
	Broken *Verdict   `json:"broken,omitempty"`
	Run    []Decision `json:"run,omitzero"`
	// Shortest says that no shorter run breaks a check. It is false of a run that was found at random.
	Shortest bool `json:"shortest,omitempty"`
	// Faults names the kinds that were tried.
	Faults []string `json:"faults,omitempty"`
	// Panics has the first few different panics of actors, each after its actor's name.
	Panics []string `json:"panics,omitempty"`
	// Remarks say where the workbench could not follow this program as far as the real runtime goes.
	Remarks []string `json:"remarks,omitempty"`
	Trace   *Trace   `json:"-"`

	maxFaults   int
	interrupted bool // by the end of its context
	unreached   bool // Broken is a check of Sometimes.
}

// String says what was found, and tells a bad run.
func (r Result) String() string {
	switch {
	case r.unreached:
		return fmt.Sprintf("%q is broken: %s.\nThe search was complete, with %d states.%s", r.Broken.Name, r.Broken.Detail, r.States, r.tried())
	case r.Broken != nil:
		text := fmt.Sprintf("%v\nStep %d breaks %q: %s.", r.Trace, len(r.Run), r.Broken.Name, r.Broken.Detail)
		return text + when(r.Shortest, fmt.Sprintf("\nNo shorter run breaks a check (%d states searched).", r.States)) + r.tried()
	case r.Holds:
		return fmt.Sprintf("Every check holds. The search was complete, with %d states.%s", r.States, r.tried())
	case r.interrupted:
		return fmt.Sprintf("The search was not complete: it was stopped after %d states. None of those breaks a check.%s", r.States, r.tried())
	default:
		return fmt.Sprintf("The search was not complete: it stopped at its bound, after %d states. None of those breaks a check.%s", r.States, r.tried())
	}
}

func (r Result) tried() string {
	lines := []string{"", "No fault was tried."}
	if len(r.Faults) > 0 {
		lines[1] = "Faults tried" + when(r.maxFaults > 0, fmt.Sprintf(", up to %d in a run", r.maxFaults)) + ": " + strings.Join(r.Faults, ", ") + "."
	}
	if len(r.Panics) > 0 {
		lines = append(lines, "Panics seen: "+strings.Join(r.Panics, "; ")+".")
	}
	return strings.Join(append(lines, r.Remarks...), "\n")
}

func (s *search) result() Result {
	r := Result{States: s.states(), Faults: s.tried.names(), Panics: s.panics, maxFaults: s.maxFaults}
	if s.assumed&sharesMemory != 0 {
		r.Remarks = append(r.Remarks, "Actors seem to share variables. A Receive that does not wait is one step, so races inside it were not searched.")
	}
	if s.hasGoroutines {
		r.Remarks = append(r.Remarks, "Actors seem to use goroutines. What those send was delayed in every way, but their writes to memory were not.")
	}
	if s.hasClosures && !s.triedAll && s.assumed&unmerged == 0 {
		r.Remarks = append(r.Remarks, "Actors hold closures, and have too many runs to try singly. If they share a variable there, a rare order may have been missed.")
	}
	if s.longestWait != 0 && s.maxFaults > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("A timer repeats, so no message was delayed beside it for more than %v.", s.longestWait))
	}
	if s.pollingHorizon != 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("A goroutine polls for ever, so the actors' own timers were followed only for %v ahead.", s.pollingHorizon))
	}
	return r
}
