package inspect

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/hosting"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/supervisor"
)

// receivers is a set of the kinds of actor that a message is sent to.
type receivers uint8

const (
	toSquare receivers = 1 << iota
	toCoordinator
	toJournal

	// The supervisor's signals have none, since no fault or pause can touch them.
	signal receivers = 0
)

// messageNames is the one list of what messages are called, in traces, faults and breakpoints.
var messageNames = []struct {
	name      string
	receivers receivers
	matches   func(message any) bool
}{
	{"call", toCoordinator, isEither[*api.Call, *operation]},
	{"testmove", toSquare, is[*actorv1.TestMove]},
	{"testcapture", toSquare, is[*actorv1.TestCapture]},
	{"yes", toCoordinator, isVerdict(true)},
	{"no", toCoordinator, isVerdict(false)},
	{"moveto", toSquare, is[*actorv1.MoveTo]},
	{"what_am_i", toSquare, is[*actorv1.WhatAmI]},
	{"i_am", toSquare | toCoordinator, is[*actorv1.IAm]},
	{"replace", toSquare, is[*actorv1.Replace]},
	{"changed", toCoordinator, is[*actorv1.Changed]},
	{"done", toSquare, is[*actorv1.Done]},
	{"unknown", toSquare, is[*actorv1.Unknown]},

	{"open", toJournal, is[*coordinator.Open]},
	{"opened", toCoordinator, isEither[*hosting.Opened, *coordinator.Opened]},
	{"append", toJournal, isEither[*hosting.Append, *coordinator.Append]},
	{"appended", toCoordinator, is[*coordinator.Appended]},
	{"read", toJournal, is[*hosting.Read]},
	{"entries", toCoordinator, is[*hosting.Entries]},

	{"started", signal, is[*coordinator.Restarted]},
	{"deadline", signal, is[*coordinator.Deadline]},
	{"fault", signal, is[*supervisor.Fault]},
}

func is[T any](message any) bool {
	_, ok := message.(T)
	return ok
}

func isEither[A, B any](message any) bool { return is[A](message) || is[B](message) }

func isVerdict(yes bool) func(any) bool {
	return func(message any) bool {
		verdict, ok := message.(*actorv1.Verdict)
		return ok && verdict.Yes == yes
	}
}

func messageName(message any) string {
	if kept, ok := message.(*remark); ok {
		return kept.name
	}
	for _, row := range messageNames {
		if row.matches(message) {
			return row.name
		}
	}
	return "unknown"
}

// namesSent lists the messages that any of some receivers is sent.
func namesSent(to receivers) (names []string) {
	for _, row := range messageNames {
		if row.receivers&to != 0 {
			names = append(names, row.name)
		}
	}
	return names
}
