package state

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const white, black = boarddv1.Color_COLOR_WHITE, boarddv1.Color_COLOR_BLACK

// run is a game of 60+2 with its journal. It changes the game as package hosting does, but with no squares.
type run struct {
	*testing.T
	game    *Game
	entries []*journalv1.Entry
	uptime  time.Duration
}

func newRun(t *testing.T) *run {
	r := &run{T: t}
	first, err := FirstEntry("g", &boarddv1.CreateGameRequest{TimeControl: &boarddv1.TimeControl{Notation: "60+2"}}, nil, r.now())
	if err != nil {
		t.Fatal(err)
	}
	r.entries = append(r.entries, first)
	r.game = r.replay()
	return r
}

func (r *run) now() clocks.Instant {
	return clocks.Instant{Wall: time.Unix(0, 0).Add(r.uptime), Uptime: r.uptime}
}

func (r *run) replay() *Game {
	replayed, _, err := NewReplay(r.entries).Advance()
	if err != nil {
		r.Fatal(err)
	}
	return replayed
}

// try makes a request five seconds after the last. If a flag has fallen by then, it stores that instead.
func (r *run) try(request proto.Message) error {
	r.uptime += 5 * time.Second
	draft := *r.game
	change, err := changeDraft(&draft, &api.Call{Request: request, Arrived: r.uptime})
	if err != nil {
		return err
	}
	entry := draft.Entry(change, r.now())
	draft.Commit(entry)
	r.game = &draft
	r.entries = append(r.entries, entry)
	return nil
}

func changeDraft(draft *Game, call *api.Call) (Change, error) {
	if draft.FlagFell(call.Arrived) {
		return draft.TimeOut(), nil
	}
	next := *draft.Core
	switch request := call.Request.(type) {
	case *boarddv1.MakeMoveRequest:
		err := draft.CheckWrittenMove(call, request.Move)
		if err != nil {
			return Change{}, err
		}
		position := next.Chess().Position()
		m, err := position.ParseMove(request.Move)
		if err != nil {
			return Change{}, err
		}
		err = next.Play(game.LegalAction(position, m))
		draft.AdoptMoves(&next, call.Arrived)
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_MOVED}, err
	case *boarddv1.RedoRequest:
		err := draft.CheckRedo(1)
		if err != nil {
			return Change{}, err
		}
		err = next.Redo()
		draft.AdoptRedo(&next)
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_REDONE, Plies: 1}, err
	default:
		return draft.Apply(call)
	}
}

// describe gives what a game would store next, and what its entries do not show.
func (r *run) describe(g Game) string {
	entry := g.Entry(Change{}, r.now())
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(entry)
	if err != nil {
		r.Fatal(err)
	}
	return fmt.Sprintf("%q %v %v", encoded, g.clocks.Readings(), g.offers)
}

// checkReplay compares the game with the one that its entries give.
func (r *run) checkReplay() {
	r.Helper()
	live, replayed := r.describe(*r.game), r.describe(*r.replay())
	if live != replayed {
		r.Fatalf("after %v\nthe game is %s\nits replay is %s", r.game.LastEntry(), live, replayed)
	}
}

func move(text string) proto.Message { return &boarddv1.MakeMoveRequest{Move: text} }

func TestWhatEachChangeDoes(t *testing.T) {
	undo, redo := &boarddv1.UndoRequest{}, &boarddv1.RedoRequest{}
	offer := &boarddv1.OfferDrawRequest{Color: white}
	for _, test := range []struct {
		name     string
		requests []proto.Message // These follow 1. e4 e5 2. Nf3.
		want     string
	}{
		{"a move is timed", nil, "ply 3, *, [57s 1m0s]"},
		{"an undo gives the time back", []proto.Message{undo}, "ply 2, *, [1m0s 1m0s]"},
		{"a redo takes it again", []proto.Message{undo, redo}, "ply 3, *, [57s 1m0s]"},
		{"an offer outlasts its maker's move", []proto.Message{move("Nc6"), offer, move("d4")}, "ply 5, *, [49s 57s], draw offered"},
		{"an offer lapses with the other side's move", []proto.Message{offer, move("Nc6")}, "ply 4, *, [57s 52s]"},
		{"a takeback lapses with any move", []proto.Message{&boarddv1.OfferTakebackRequest{Color: black}, move("Nc6")}, "ply 4, *, [57s 52s]"},
		{"two offers agree", []proto.Message{offer, &boarddv1.OfferDrawRequest{Color: black}}, "ply 3, 1/2-1/2, [57s 50s]"},
		{"an undo takes an ending back", []proto.Message{&boarddv1.ResignRequest{}, undo}, "ply 2, *, [1m0s 1m0s]"},
		{"a redo brings it back", []proto.Message{&boarddv1.ResignRequest{}, undo, redo}, "ply 3, 1-0, [57s 55s]"},
		{"a new move forgets it", []proto.Message{&boarddv1.ResignRequest{}, undo, move("d4"), undo, redo}, "ply 3, *, [57s 1m0s]"},
		{"stopped clocks stand", []proto.Message{&boarddv1.StopClocksRequest{}, &boarddv1.RestartClocksRequest{}}, "ply 3, *, [57s 55s]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRun(t)
			for _, request := range append([]proto.Message{move("e4"), move("e5"), move("Nf3")}, test.requests...) {
				err := r.try(request)
				if err != nil {
					t.Fatal(err)
				}
				r.checkReplay()
			}
			shown := r.game.View()
			got := fmt.Sprintf("ply %d, %s, %v", shown.Ply, shown.Result, clocks.TimesOf(shown.Clocks))
			if shown.DrawOffer != api.Nobody {
				got += ", draw offered"
			}
			if shown.TakebackOffer != api.Nobody {
				got += ", takeback offered"
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAReplayGivesTheSameGameAfterRandomChanges(t *testing.T) {
	others := []proto.Message{
		&boarddv1.UndoRequest{}, &boarddv1.UndoRequest{Plies: 2}, &boarddv1.RedoRequest{}, &boarddv1.RedoRequest{},
		&boarddv1.OfferDrawRequest{}, &boarddv1.AnswerDrawRequest{}, &boarddv1.ResignRequest{},
		&boarddv1.OfferTakebackRequest{}, &boarddv1.AnswerTakebackRequest{Accept: true},
		&boarddv1.StopClocksRequest{}, &boarddv1.RestartClocksRequest{}, &boarddv1.RestartClocksRequest{},
		&boarddv1.CorrectResultRequest{Result: "0-1"},
		&boarddv1.AdjustClockRequest{Color: black, Adjustment: &boarddv1.AdjustClockRequest_Add{Add: durationpb.New(-20 * time.Second)}},
	}
	seen := map[boarddv1.EventKind]bool{}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := newRun(t)
		for range 60 {
			request := others[random.IntN(len(others))]
			legal := r.game.Core.Chess().Position().Moves()
			if random.IntN(3) == 0 && len(legal) > 0 {
				request = move(legal[random.IntN(len(legal))].String())
			}
			if r.try(request) == nil {
				seen[r.game.LastEntry().Event.Kind] = true
				r.checkReplay()
			}
		}
	}
	if len(seen) < 12 {
		t.Errorf("the runs made only these changes: %v", seen)
	}
}

func TestAReplayFindsAMissingEntry(t *testing.T) {
	r := newRun(t)
	err := errors.Join(r.try(move("e4")), r.try(move("e5")))
	if err != nil {
		t.Fatal(err)
	}
	_, _, err = NewReplay(slices.Delete(r.entries, 1, 2)).Advance()
	if !errors.Is(err, storage.ErrDamaged) {
		t.Errorf("the error is %v", err)
	}
}
