package plain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// Package workbench/chess searches these actors under a supervisor like the server's. This test has
// their own supervisor and timer, and crashes the receiver of each message of a castling in turn.
func TestTheStockSupervisorMendsACrashAtEveryMessage(t *testing.T) {
	testkit.RaceOnlyLong(t, "is slow there, and runs one actor at a time")
	crashes := 0
	for victim := 0; ; victim++ {
		messages := 0
		trace, err := workbench.Play(castling, func(trace *workbench.Trace) workbench.Decision {
			next := workbench.InOrder(trace)
			letter, delivers := strings.CutPrefix(string(next), "deliver ")
			if !delivers || !slices.ContainsFunc(mortal, func(name string) bool { return strings.Contains(letter, ">"+name+" ") }) {
				return next
			}
			messages++
			if messages-1 != victim {
				return next
			}
			crashes++
			return workbench.Decision("crash " + letter)
		})
		if err != nil || trace.Broken() != nil || !trace.Last().AtRest {
			t.Fatalf("with a crash at message %d: %v\n%v", victim, err, trace)
		}
		if messages <= victim {
			break
		}
	}
	if crashes != 12 {
		t.Errorf("%d runs had a crash, but a castling has 12 messages to the squares and the coordinator", crashes)
	}
}

var mortal = []string{"game/e1", "game/f1", "game/g1", "game/h1", "game/coordinator"}

func castling(b *workbench.Bench) {
	start, err := board.ParseFEN("4k3/8/8/8/8/8/8/4K2R w K - 0 1")
	if err != nil {
		panic(err)
	}
	pid := b.SpawnProps("game", plain.Props(game.New(start, board.Rules{})))
	b.Settle()
	b.Admit(workbench.Crash, mortal...)
	answer := b.Request(pid, coordinator.MakeMove{Move: "O-O"})
	b.AtRest("The move is made once, and answered", func() error {
		entries := b.Actor("game/journal").(*plain.Journal).Entries
		reply, _ := answer().(*coordinator.Reply)
		if len(entries) != 2 || reply == nil || reply.Err != nil {
			return fmt.Errorf("the journal has version %d, and the reply is %+v", len(entries), reply)
		}
		for at := range game.AllSquares.Squares() {
			question := &actorv1.WhatAmI{Stamp: &actorv1.Stamp{Incarnation: 99}}
			_, answers, _ := b.Actor("game/"+at.String()).(*plain.Square).State.Step(question, nil)
			if len(answers) != 1 || piece.Piece(answers[0].Message.(*actorv1.IAm).Piece) != entries[1].Game.Mirror().At(at) {
				return fmt.Errorf("%v says %v", at, answers)
			}
		}
		return nil
	})
}
