package lessons

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	loneBishop = "8/8/8/8/8/8/8/2B5"
	canCastle  = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
)

func lab(placement string) *boarddv1.CreateGameRequest {
	return &boarddv1.CreateGameRequest{Lab: true, Fen: placement}
}

func calls(requests ...any) []any { return requests }

func moveTo(from, to piece.Square) coordinator.MoveTo {
	return coordinator.MoveTo{Intent: board.Intent{From: from, To: to}}
}

func move(text string) coordinator.MakeMove { return coordinator.MakeMove{Move: text} }

// Scenes are in the order of the course.
var Scenes = []Scene{{
	Name: "ask", Lesson: 1, Title: "Ask two squares",
	game:  lab(loneBishop),
	calls: calls(coordinator.WhatAmI{Square: piece.C1}, coordinator.WhatAmI{Square: piece.F4}),
}, {
	Name: "become", Lesson: 2, Title: "A bishop becomes a knight",
	game: lab("8/8/8/8/8/8/3P4/2B5"),
	calls: calls(
		coordinator.TestMove{Intent: board.Intent{From: piece.C1, To: piece.F4}},
		coordinator.Put{Square: piece.C1, Piece: piece.Of(piece.White, piece.Knight)},
		coordinator.TestMove{Intent: board.Intent{From: piece.C1, To: piece.F4}},
	),
	script: []cue{{at: "coordinator>c1 replace"}, {at: "client>coordinator call", say: "The same question goes to the same actor."}},
}, {
	Name: "handover", Lesson: 3, Title: "A square passes its piece on",
	game: lab(loneBishop), calls: calls(moveTo(piece.C1, piece.F4)),
}, {
	Name: "standoff", Lesson: 3, Title: "Two squares ask each other",
	Safeguard: "the rule against waiting inside Receive", actors: standoff,
}, {
	Name: "pin", Lesson: 4, Title: "A pinned knight",
	game: &boarddv1.CreateGameRequest{Fen: "4k3/8/8/8/1b6/2N5/8/4K3 w - - 0 1"}, calls: calls(move("Nd5")),
}, {
	Name: "fold", Lesson: 4, Title: "Reports out of order",
	game: &boarddv1.CreateGameRequest{Fen: "4k3/8/8/8/5r2/8/P7/2B1K3 w - - 0 1"}, calls: calls(move("Bxf4")),
	script: []cue{{at: "c1>coordinator changed", do: delay, say: "The report from c1 is delayed, so the one from f4 arrives first."}, {do: release}},
}, {
	Name: "crash", Lesson: 5, Title: "A bad move",
	game: lab(loneBishop), calls: calls(moveTo(piece.C1, piece.C2)),
}, {
	Name: "hang", Lesson: 5, Title: "A square hangs",
	game: lab(loneBishop), calls: calls(moveTo(piece.C1, piece.F4)),
	script: []cue{{at: "c1>f4 what_am_i", do: "hang"}, {say: "f4 is stuck inside Receive. Time passes, until the watchdog acts."}},
}, {
	Name: "late", Lesson: 5, Title: "A late message",
	Safeguard: "stamps", sabotage: restamp,
	game: lab("8/8/8/8/8/8/8/R7"), calls: calls(moveTo(piece.A1, piece.A4), moveTo(piece.A4, piece.H4)),
	script: []cue{
		{at: "a1>a4 replace", do: delay, say: "The replace that carries the rook to a4 is delayed."},
		{do: "fire coordinator", say: "No actor has anything to do. Time passes, until the watchdog acts."},
		{at: "client>coordinator call", say: "The second attempt has worked. The rook moves on."},
		{do: release, say: "The first replace arrives at last."},
	},
}, {
	Name: "castle", Lesson: 6, Title: "A crash before the commit",
	Safeguard: "rollback", sabotage: emptySyncs,
	game: &boarddv1.CreateGameRequest{Fen: canCastle}, calls: calls(move("O-O")),
	script: []cue{{at: "coordinator>g1 replace", do: "crash"}},
}, {
	Name: "commit", Lesson: 6, Title: "A crash after the commit",
	game: &boarddv1.CreateGameRequest{Fen: canCastle}, calls: calls(move("O-O")),
	script: []cue{{at: "journal>coordinator appended", do: "crash"}},
}, {
	Name: "cost", Lesson: 7, Title: "What one move costs",
	game: &boarddv1.CreateGameRequest{}, calls: calls(move("e4")),
}, {
	Name: "noughts", Lesson: 8, Title: "A square forgets",
	Commands: []string{"b2", "crash b2", "b2", "a1", "undo"},
}, {
	Name: "transfer", Lesson: 9, Title: "A receipt is lost",
	Safeguard: "remembering what was done", actors: transfer,
	script: []cue{{at: "savings>checking receipt", do: "drop"}, {say: "No receipt comes. Time passes, until the payer's timer fires."}},
}}
