package lessons

import boarddv1 "github.com/boardd/boardd/proto/boardd/v1"

const (
	loneBishop = "8/8/8/8/8/8/8/2B5"
	canCastle  = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
)

func lab(placement string) *boarddv1.CreateGameRequest {
	return &boarddv1.CreateGameRequest{Lab: true, Fen: placement}
}

func moveTo(from, to string) *boarddv1.MoveToRequest {
	return &boarddv1.MoveToRequest{FromSquare: from, ToSquare: to}
}

func move(text string) *boarddv1.MakeMoveRequest { return &boarddv1.MakeMoveRequest{Move: text} }

// Scenes are in the order of the course.
var Scenes = []Scene{{
	Name: "ask", Lesson: 1, Title: "Ask two squares",
	Game: lab(loneBishop),
	script: func(s *sandbox) {
		s.complete(&boarddv1.WhatAmIRequest{Square: "c1"})
		s.complete(&boarddv1.WhatAmIRequest{Square: "f4"})
	},
}, {
	Name: "become", Lesson: 2, Title: "A bishop becomes a knight",
	Game: lab("8/8/8/8/8/8/3P4/2B5"),
	script: func(s *sandbox) {
		question := &boarddv1.TestMoveRequest{FromSquare: "c1", ToSquare: "f4"}
		s.complete(question)
		s.complete(&boarddv1.ReplaceRequest{Square: "c1", Kind: boarddv1.Kind_KIND_KNIGHT, Color: boarddv1.Color_COLOR_WHITE})
		s.say("The same question goes to the same actor.")
		s.complete(question)
	},
}, {
	Name: "handover", Lesson: 3, Title: "One square hands over",
	Game:   lab(loneBishop),
	script: func(s *sandbox) { s.complete(moveTo("c1", "f4")) },
}, {
	Name: "standoff", Lesson: 3, Title: "Two squares ask each other",
	Safeguard: "not waiting inside Receive",
	script:    standoff,
}, {
	Name: "pin", Lesson: 4, Title: "A pinned knight",
	Game:   &boarddv1.CreateGameRequest{Fen: "4k3/8/8/8/1b6/2N5/8/4K3 w - - 0 1"},
	script: func(s *sandbox) { s.complete(move("Nd5")) },
}, {
	Name: "fold", Lesson: 4, Title: "Reports out of order",
	Game: &boarddv1.CreateGameRequest{Fen: "4k3/8/8/8/5r2/8/P7/2B1K3 w - - 0 1"},
	script: func(s *sandbox) {
		s.call(move("Bxf4"))
		s.deliverUntil("changed")
		s.say("c1's report is held back, so f4's overtakes it.")
		s.delay()
		s.deliverAll()
		s.release()
	},
}, {
	Name: "crash", Lesson: 5, Title: "A bad order",
	Game:   lab(loneBishop),
	script: func(s *sandbox) { s.complete(moveTo("c1", "c2")) },
}, {
	Name: "hang", Lesson: 5, Title: "A square hangs",
	Game:  lab(loneBishop),
	Fault: &boarddv1.InjectFaultRequest{Actor: "f4", Fault: boarddv1.Fault_FAULT_HANG, OnMessage: "what_am_i"},
	script: func(s *sandbox) {
		s.complete(moveTo("c1", "f4"))
		s.say("f4 is stuck inside Receive. Time passes, until the watchdog acts.")
		s.deadline()
		s.deliverAll()
	},
}, {
	Name: "late", Lesson: 5, Title: "A late message",
	Safeguard: "stamps", sabotage: restamp,
	Game: lab("8/8/8/8/8/8/8/R7"),
	script: func(s *sandbox) {
		s.call(moveTo("a1", "a4"))
		s.deliverUntil("replace")
		s.say("The replace that carries the rook to a4 is held back.")
		s.delay()
		s.deliverAll()
		s.say("Nobody has anything to do. Time passes, until the watchdog acts.")
		s.deadline()
		s.deliverAll()
		s.say("The second attempt has worked. The rook moves on.")
		s.complete(moveTo("a4", "h4"))
		s.say("The first replace arrives at last.")
		s.release()
	},
}, {
	Name: "castle", Lesson: 6, Title: "A crash before the commit",
	Safeguard: "rollback", sabotage: emptySeats,
	Game:   &boarddv1.CreateGameRequest{Fen: canCastle},
	Fault:  &boarddv1.InjectFaultRequest{Actor: "g1", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "replace"},
	script: func(s *sandbox) { s.complete(move("O-O")) },
}, {
	Name: "commit", Lesson: 6, Title: "A crash after the commit",
	Game:   &boarddv1.CreateGameRequest{Fen: canCastle},
	Fault:  &boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "appended"},
	script: func(s *sandbox) { s.complete(move("O-O")) },
}, {
	Name: "cost", Lesson: 7, Title: "What one move costs",
	Game:   &boarddv1.CreateGameRequest{},
	script: func(s *sandbox) { s.complete(move("e4")) },
}, {
	Name: "noughts", Lesson: 8, Title: "A square forgets",
	Commands: []string{"b2", "crash b2", "b2", "a1", "undo"},
}}
