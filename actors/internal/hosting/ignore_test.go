package hosting_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

// storm is a game in which any message may be late, lost or repeated, and any actor may
// crash. At each step it requires that Ignores gives a reason just if the step does nothing.
type storm struct {
	*table
	random  *rand.Rand
	hosted  bool
	bare    coordinator.State
	entry   *coordinator.Entry // the bare coordinator's journal
	lives   uint32
	flying  []square.Letter
	past    []square.Letter
	reasons map[string]bool
}

var stormMoves = []string{"e4", "d5", "exd5", "Qxd5", "Nf3", "Nc6", "Be2", "e5", "O-O"}

var particulars = regexp.MustCompile(`\d+\.\d+|\b[a-h][1-8]\b`)

func TestIgnoresGivesAReasonJustIfAStepDoesNothing(t *testing.T) {
	reasons := map[string]bool{}
	for seed := range uint64(testkit.Size(40, 400)) {
		s := &storm{table: newTable(t, &boarddv1.CreateGameRequest{}, ""), random: rand.New(rand.NewPCG(seed, 0)), hosted: seed%2 == 0, reasons: reasons}
		s.entry, s.lives = &coordinator.Entry{Version: 1, Game: *game.New(board.StartPosition(), board.Rules{})}, 1
		s.replaceCoordinator()
		s.nextCall()
		for range 3000 {
			s.act()
		}
		if t.Failed() {
			t.Fatalf("with the seed %d", seed)
		}
	}
	for _, want := range []string{
		"its stamp, _, is older than _, which _ has already seen",
		"the square is new, and the coordinator has not synced it yet",
		"the square has already changed once under this stamp",
		"the square has already begun this move",
		"the square is not waiting for an answer",
		coordinator.CallAnswered,
		coordinator.CallInHand,
		"the new coordinator has already begun its work",
		"the coordinator already knows that it must sync _",
		"_ has already answered under this stamp",
		"the coordinator is not waiting for any answer",
		"its stamp is _, but the coordinator now waits for answers with the stamp _",
		"the coordinator is not replaying the journal any more",
	} {
		if !reasons[want] {
			t.Errorf("no run has the reason %q", want)
		}
	}
}

func (s *storm) tell(message any) {
	s.flying = append(s.flying, square.Letter{To: coordinator.Self, Message: message})
}

func (s *storm) core() *coordinator.State {
	if s.hosted {
		return s.coordinator.Coordinator()
	}
	return &s.bare
}

func (s *storm) replaceCoordinator() {
	s.lives++
	config := coordinator.Config{Incarnation: s.lives, MaxAttempts: 1000}
	s.bare, s.coordinator = coordinator.New(config), hosting.New(hosting.Config{Config: config, GameID: "g", MaxVersion: 1 << 20})
	s.tell(&coordinator.Restarted{Address: coordinator.Self})
}

func (s *storm) replaceSquare(at square.Address) {
	s.squares[at] = square.New(piece.Square(at))
	s.tell(&coordinator.Restarted{Address: at, Exit: "crashed"})
}

func (s *storm) nextCall() {
	made := max(len(s.journal), int(s.entry.Version)) - 1
	text := stormMoves[made%len(stormMoves)]
	call := s.newCall(move(text))
	if s.hosted {
		s.tell(call)
	} else {
		s.tell(&coordinator.Call{ID: call.ID, Request: coordinator.MakeMove{Move: text}})
	}
}

func (s *storm) act() {
	switch n := s.random.IntN(1000); {
	case n < 1:
		s.replaceCoordinator()
	case n < 6:
		s.replaceSquare(s.random.IntN(64))
	case n < 8:
		s.tell(hosting.Continue{})
	case n < 10, len(s.flying) == 0 && s.core().Awaits() != nil:
		s.tell(&coordinator.Deadline{Exchange: coordinator.Exchange{Stamp: s.core().Awaits()}})
	case len(s.flying) == 0:
		s.nextCall()
	case n < 200 && len(s.past) > 0:
		s.deliver(s.past[len(s.past)-1-s.random.IntN(1+s.random.IntN(min(len(s.past), 1<<(n%8))))])
	default:
		i := s.random.IntN(min(len(s.flying), 3))
		letter := s.flying[i]
		s.flying, s.past = slices.Delete(s.flying, i, i+1), append(s.past, letter)
		if n < 990 {
			s.deliver(letter)
		}
	}
}

func (s *storm) deliver(letter square.Letter) {
	var reason string
	var out []square.Letter
	var acted bool
	switch {
	case letter.To < coordinator.Self:
		reason, out, acted = s.toSquare(letter.To, letter.Message)
	case letter.To == coordinator.Self && s.hosted:
		reason, out, acted = s.toHosted(letter.Message)
	case letter.To == coordinator.Self:
		reason, out, acted = s.toBare(letter.Message)
	case letter.To == coordinator.Journal:
		s.tell(s.toJournal(letter.Message))
		return
	default:
		return
	}
	if acted == (reason != "") {
		s.Errorf("%s acts on %T %v: %t, but Ignores says %q", coordinator.Name(letter.To), letter.Message, letter.Message, acted, reason)
	}
	s.reasons[particulars.ReplaceAllString(reason, "_")] = true
	s.flying = append(s.flying, out...)
}

func (s *storm) toSquare(at square.Address, message any) (reason string, out []square.Letter, acted bool) {
	holds := func() string {
		_, answers, _ := s.squares[at].Step(&actorv1.WhatAmI{Stamp: &actorv1.Stamp{Incarnation: s.lives + 1}}, nil)
		return fmt.Sprint(answers)
	}
	reason, before := s.squares[at].Ignores(message), holds()
	next, out, err := s.squares[at].Step(message, nil)
	s.squares[at] = next
	if err != nil {
		s.replaceSquare(at)
	}
	return reason, out, err != nil || len(out) > 0 || holds() != before
}

// toBare does not count it as acting that a new coordinator begins on any message, except on the news of a restart.
func (s *storm) toBare(message any) (reason string, out []square.Letter, acted bool) {
	reason = s.bare.Ignores(message)
	woken, waking, _ := s.bare.Step("nothing", nil)
	out, err := s.bare.StepInPlace(message, nil)
	_, restarted := message.(*coordinator.Restarted)
	return reason, out, err != nil || !reflect.DeepEqual(s.bare, woken) || len(out) != len(waking) || restarted && len(waking) > 0
}

func (s *storm) toHosted(message any) (reason string, out []square.Letter, acted bool) {
	reason = s.coordinator.Ignores(message)
	before, woken := s.coordinator, s.coordinator
	waking, _ := woken.Step(stoppedClock, "nothing", nil)
	out, err := s.coordinator.Step(stoppedClock, message, nil)
	_, restarted := message.(*coordinator.Restarted)
	onlyWoke := !restarted && len(out) == len(waking) && reflect.DeepEqual(s.coordinator, woken)
	return reason, out, err != nil || !onlyWoke && (len(out) > 0 || !reflect.DeepEqual(s.coordinator, before))
}

func (s *storm) toJournal(request any) any {
	outdated := errors.New("outdated")
	switch r := request.(type) {
	case *coordinator.Open:
		if !s.hosted {
			return &coordinator.Opened{Exchange: r.Exchange, Last: s.entry}
		}
	case *coordinator.Append:
		if r.Entry.Version != s.entry.Version+1 {
			return &coordinator.Appended{Exchange: r.Exchange, Err: outdated}
		}
		s.entry = &r.Entry
		return &coordinator.Appended{Exchange: r.Exchange}
	case *hosting.Append:
		if r.Entry.Event.Game.Version != uint64(len(s.journal)+1) {
			return &coordinator.Appended{Exchange: r.Exchange, Err: outdated}
		}
	}
	return s.consult(request)
}
