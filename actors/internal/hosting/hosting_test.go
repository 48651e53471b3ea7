package hosting_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func set(t *testing.T, s testkit.Scene) (*table, proto.Message) {
	t.Helper()
	tb := newTable(t, &boarddv1.CreateGameRequest{Fen: s.FEN}, s.Before)
	switch {
	case s.Undone > 0:
		tb.must(&boarddv1.UndoRequest{Plies: s.Undone})
		tb.said = nil
		return tb, &boarddv1.RedoRequest{Plies: s.Undone}
	case s.Move == "":
		return tb, &boarddv1.UndoRequest{}
	default:
		return tb, move(s.Move)
	}
}

// The bare steps say word for word what the running actors say.
func TestEveryKindOfMove(t *testing.T) {
	var text string
	for _, s := range testkit.Scenes {
		tb, request := set(t, s)
		version := len(tb.journal)
		tb.must(request)
		text += tb.transcript(s.Name + " " + s.Move)
		tb.audit(version + 1)
	}
	testkit.Golden(t, "../../testdata/transcripts.txt", text)
}

func TestRollbacks(t *testing.T) {
	lose := func(any) any { return nil }
	var text string
	for _, c := range []struct {
		name, move string
		harm       func(*table)
	}{
		{"the piece is lost on its way", "Ra5", func(tb *table) { tb.once("a1 replace", lose) }},
		{"a square crashes with both pieces in the air", "O-O", func(tb *table) {
			tb.once("coordinator replace", func(any) any { tb.crash(int(piece.G1), errors.New("a bug")); return nil })
		}},
		{"a square takes the wrong piece", "Ra5", func(tb *table) {
			tb.once("a1 replace", func(m any) any {
				wrong := proto.CloneOf(m.(*actorv1.Replace))
				wrong.Piece = uint32(piece.Of(piece.White, piece.Queen))
				return wrong
			})
		}},
		{"a square takes the wrong history", "Ra5", func(tb *table) {
			tb.once("a1 replace", func(m any) any {
				wrong := proto.CloneOf(m.(*actorv1.Replace))
				wrong.History.Earlier = &actorv1.History{From: uint32(piece.A2), To: uint32(piece.A1)}
				return wrong
			})
		}},
	} {
		tb := newTable(t, &boarddv1.CreateGameRequest{Fen: testkit.Corners}, "")
		tb.verbose = true
		c.harm(tb)
		tb.must(move(c.move))
		text += tb.transcript(c.name)
		tb.audit(2)
	}
	testkit.Golden(t, "testdata/rollbacks.txt", text)
}

// Each message of each kind of move is lost, or comes again after the move and in the middle of the next call.
func TestAnyMessageMayBeLostOrRepeated(t *testing.T) {
	for _, s := range testkit.Scenes {
		for victim := 1; ; victim++ { // the call itself is 0, and the host hands that over again
			tb, request := set(t, s)
			version, sent := len(tb.journal), 0
			var all []delivery.Parcel
			tb.tamper = func(parcel delivery.Parcel) any {
				all = append(all, parcel)
				if sent++; sent-1 == victim {
					return nil
				}
				return parcel.Message
			}
			if tb.must(request); sent <= victim {
				break
			}
			tb.tamper, tb.replies, tb.inFlight = nil, nil, slices.Clone(all)
			if tb.run(); len(tb.replies) != 0 {
				t.Errorf("%s: answered again", s.Name)
			}
			tb.inFlight = append([]delivery.Parcel{{To: coordinator.Self, Message: tb.newCall(&boarddv1.AuditRequest{})}}, all...)
			if tb.run(); len(tb.replies) != 1 || !tb.replies[0].Response.(*boarddv1.AuditResponse).Consistent || len(tb.journal) != version+1 {
				t.Errorf("%s without message %d: %v at version %d", s.Name, victim, tb.replies, len(tb.journal))
			}
		}
	}
}

func TestARefusedCallStaysRefused(t *testing.T) {
	tb := newTable(t, &boarddv1.CreateGameRequest{}, "")
	early := tb.newCall(move("e7e5"))
	for _, call := range []any{early, tb.newCall(move("e4")), early} {
		tb.send(coordinator.Client, coordinator.Self, call)
		tb.run()
	}
	if len(tb.replies) != 2 || tb.replies[0].Err == nil {
		t.Errorf("got %v", tb.replies)
	}
	tb.audit(2)
}

func TestAStepIsPureAndIgnoresOtherExchanges(t *testing.T) {
	tb := newTable(t, &boarddv1.CreateGameRequest{Fen: testkit.Corners}, "")
	var stamps []*actorv1.Stamp
	tb.tamper = func(parcel delivery.Parcel) any {
		now := tb.coordinator
		stamps = slices.DeleteFunc(stamps, func(s *actorv1.Stamp) bool { return s == now.Coordinator().Awaits() })
		for _, old := range stamps {
			exchange := coordinator.Exchange{Stamp: old}
			for _, late := range []any{&coordinator.Deadline{Exchange: exchange}, &coordinator.Appended{Exchange: exchange}, &hosting.Opened{Exchange: exchange}} {
				next := now
				if effects, _ := next.Step(stoppedClock, late, nil); next != now || len(effects) > 0 {
					t.Errorf("while %s, a late %T causes %v", now.Coordinator().Phase(), late, effects)
				}
			}
		}
		stamps = append(stamps, now.Coordinator().Awaits())
		if parcel.To == coordinator.Self { // a step that is thrown away must leave no mark
			a, b := now, now
			first, _ := a.Step(stoppedClock, parcel.Message, nil)
			second, _ := b.Step(stoppedClock, parcel.Message, nil)
			if !reflect.DeepEqual(a, b) || !reflect.DeepEqual(first, second) {
				t.Errorf("while %s, one %T has two outcomes", now.Coordinator().Phase(), parcel.Message)
			}
		}
		return parcel.Message
	}
	tb.must(&boarddv1.MakeMoveRequest{Move: "O-O", RequestId: "r"})
	tb.audit(2)
}

func TestTheVerdictDecides(t *testing.T) {
	for _, c := range []struct {
		move, want string
		change     func(*actorv1.Verdict)
	}{
		{"a1a4", "BLOCKED coordinator", func(*actorv1.Verdict) {}},
		// The mirror's veto keeps the move out, but it gives no reason of its own.
		{"a1a4", "ATTEMPTS_EXHAUSTED", func(v *actorv1.Verdict) { v.Traversed = nil }},
		{"e1g1", "ATTEMPTS_EXHAUSTED", func(v *actorv1.Verdict) { v.Traversed = nil }},
		{"g1g3", "ATTEMPTS_EXHAUSTED", func(v *actorv1.Verdict) { v.Yes = true }},
		{"g1f3", "BLOCKED coordinator", func(v *actorv1.Verdict) { v.Traversed = []byte{byte(piece.G2)} }},
		{"g1f3", "CANNOT_REACH g1", func(v *actorv1.Verdict) { v.Yes = false }},
		{"e4e5", "NO_PIECE e4", func(*actorv1.Verdict) {}},
		{"g8g6", "WRONG_TURN coordinator", func(*actorv1.Verdict) {}},
		{"e2d3", "NOTHING_TO_CAPTURE coordinator", func(*actorv1.Verdict) {}},
	} {
		tb := newTable(t, &boarddv1.CreateGameRequest{}, "")
		tb.tamper = func(parcel delivery.Parcel) any {
			if verdict, ok := parcel.Message.(*actorv1.Verdict); ok {
				c.change(verdict)
			}
			return parcel.Message
		}
		if got := tb.refusal(move(c.move)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.move, got, c.want)
		}
		tb.audit(1)
	}
}

// With honest squares, every pair of squares gets the rules' own answer, and a
// square is named as the refuser only if it said no.
func TestSquaresAndMirrorAgreeOnEveryMove(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, creation := range []*boarddv1.CreateGameRequest{{}, {Fen: testkit.Corners}, {Chess960Position: new(uint32(7))}, {Fen: "1rk3r1/8/8/8/8/8/8/RK2B2R w HAgb", Chess960: true}} {
		tb := newTable(t, creation, "")
		for range 12 {
			game := tb.journal[len(tb.journal)-1].Event.Game
			position, err := map[bool]func(string) (board.Position, error){false: board.ParseFEN, true: board.ParseChess960FEN}[game.Chess960](game.Fen)
			if err != nil || game.Status != boarddv1.Status_STATUS_ONGOING {
				break
			}
			for from := range position.Quad().Occupied().Squares() {
				for to := range piece.Square(64) {
					tb.agrees(position, board.Intent{From: from, To: to})
					if position.Quad().At(from).Kind() == piece.King {
						tb.agrees(position, board.Intent{From: from, To: to, Castle: true})
					}
				}
			}
			moves := position.Moves()
			tb.must(move(position.UCI(moves[random.IntN(len(moves))])))
		}
	}
}

func (t *table) agrees(position board.Position, intent board.Intent) {
	t.Helper()
	scratch := *t
	scratch.said, scratch.journal = nil, slices.Clip(t.journal)
	got := scratch.refusal(&boarddv1.MoveToRequest{FromSquare: intent.From.String(), ToSquare: intent.To.String(), Castle: intent.Castle})
	want := "ok"
	_, err := position.Judge(intent)
	if illegal, ok := errors.AsType[*board.IllegalMoveError](err); ok {
		want = string(illegal.Rule) + " coordinator"
	}
	if saidNo := strings.Contains(scratch.said[2], "coordinator no"); saidNo && want != "ok" && got == "CANNOT_REACH "+intent.From.String() {
		return
	}
	if got != want {
		t.Errorf("%s: %+v gives %s, not %s", position.FEN(), intent, got, want)
	}
}

func TestALabBoardsBadOrderIsTheAnswer(t *testing.T) {
	tb := newTable(t, &boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/5B2/8/8/8"}, "")
	if got := tb.refusal(&boarddv1.MoveToRequest{FromSquare: "f4", ToSquare: "f5"}); got != "CANNOT_MOVETO f4" {
		t.Error(got)
	}
	tb.audit(1)
}

func TestALongJournalIsReplayedInSlices(t *testing.T) {
	tb := newTable(t, &boarddv1.CreateGameRequest{PlayOn: true}, "")
	tb.must(&actorv1.PlayScore{Moves: slices.Repeat([]string{"g1f3", "g8f6", "f3g1", "f6g8"}, 1200), Result: "*"})
	tb.said = nil
	tb.restart(2)
	if turns := strings.Count(fmt.Sprint(tb.said), "coordinator -> coordinator"); turns != 2 {
		t.Errorf("4,800 plies took %d more turns", turns)
	}
	tb.audit(2)
}
