// Package chess puts a game of boardd on the workbench: the coordinator's and the
// squares' own steps, with small actors in place of the caller, the supervisor
// and the journal. The journal is a slice, so no stored game is within reach.
package chess

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/coordinator"
	"github.com/boardd/boardd/actors/internal/inspect"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

const (
	gameID = "run"
	// The real watchdog sets no deadline while an actor is inside Receive, so here a hang is found first.
	hangTimeout  = 200 * time.Millisecond
	replyTimeout = 250 * time.Millisecond
)

// Game is a position, and the calls that are made in it, one after another.
type Game struct {
	Creation *boarddv1.CreateGameRequest
	Calls    []proto.Message
	// Retry gives the calls request ids, and sends each once more after the
	// last, as late copies would come from another node of a cluster.
	Retry bool
	// SoundJournal spares the journal its faults.
	SoundJournal bool
	// Tamper cancels a safeguard from outside, since the actors have no switch for
	// one. It returns what a square gets in place of a message and why, or nil.
	Tamper func(to Square, message any) (forged any, how string)
}

// Square is how a square stands.
type Square struct {
	Seated bool
	Piece  piece.Piece
	Newest *actorv1.Stamp // the highest that it has been sent
}

// plan is what all runs of a game share.
type plan struct {
	Game
	first *journalv1.Entry
	calls []*api.Call
	// The squares whose messages are searched. Each of the others only ever
	// takes a seat and reports it, so one of them is here to stand for all.
	searched board.Bitboard
}

// Program returns the game as a program whose checks are boardd's guarantees.
func (g Game) Program() (workbench.Program, error) {
	first, err := state.FirstEntry(gameID, g.Creation, nil, state.Instant{})
	if err != nil {
		return nil, err
	}
	p := &plan{Game: g, first: first}
	for i, request := range g.Calls {
		call := &api.Call{ID: uint64(i + 1), Request: request, Caller: api.Caller{Admin: true}}
		if api.KindOf(request).Changes() {
			if call.Fingerprint = api.Fingerprint(request); g.Retry {
				call.Key = fmt.Sprint("request-", call.ID)
			}
		}
		p.calls = append(p.calls, call)
	}
	return p.setUp, p.rehearse()
}

// rehearse makes the calls once with no fault, to learn which squares they concern.
func (p *plan) rehearse() error {
	var concerned board.Bitboard
	trace, err := workbench.Play(func(b *workbench.Bench) {
		p.open(b, func(l workbench.Letter) bool {
			seat, _ := l.Message.(*actorv1.Replace)
			if at, err := piece.ParseSquare(l.To); err == nil && !seat.GetSeat() {
				concerned.Set(at)
			}
			return true
		})
	}, workbench.InOrder)
	if err != nil || !trace.Last().AtRest {
		return errors.Join(errors.New("the calls do not come to an end"), err)
	}
	for at := range (state.AllSquares &^ concerned).Squares() {
		p.searched = board.BitboardOf(at)
	}
	p.searched |= concerned
	return nil
}

// table is one run's actors.
type table struct {
	*plan
	bench *workbench.Bench
	pids  [coordinator.Host]*actor.PID
}

var addresses = func() map[string]coordinator.Address {
	all := map[string]coordinator.Address{}
	for address := range coordinator.Host {
		all[coordinator.Name(address)] = address
	}
	return all
}()

func (p *plan) setUp(b *workbench.Bench) {
	t := p.open(b, p.isPrompt)
	const anyFault = workbench.Drop | workbench.Repeat | workbench.Reorder | workbench.Crash | workbench.Hang
	for at := range p.searched.Squares() {
		b.Admit(anyFault, at.String())
	}
	b.Admit(anyFault|workbench.Deadline, coordinator.Name(coordinator.Self))
	if !p.SoundJournal {
		b.Admit(workbench.Drop|workbench.Fail|workbench.FailAfter, coordinator.Name(coordinator.Journal))
	}
	b.Shield(shield)
	b.Draw("chess", func() string { return t.held().Placement() })
	t.addChecks()
}

// open wakes the game, and begins the first call.
func (p *plan) open(b *workbench.Bench, prompt func(workbench.Letter) bool) *table {
	t := &table{plan: p, bench: b}
	b.Prompt(prompt)
	b.Describe(Describe)
	b.Supervise(coordinator.Name(coordinator.Supervisor), hangTimeout)
	for address := range t.pids {
		t.pids[address] = b.Spawn(coordinator.Name(address), func() actor.Actor { return t.newActor(address) })
	}
	b.Send(t.pids[coordinator.Self], &coordinator.Restarted{Address: coordinator.Self})
	b.Settle()
	b.Send(t.pids[coordinator.Client], hand{})
	return t
}

func (t *table) newActor(address coordinator.Address) actor.Actor {
	switch address {
	case coordinator.Self:
		return &coordinatorActor{table: t}
	case coordinator.Supervisor:
		return &supervisorActor{table: t}
	case coordinator.Journal:
		return &journalActor{value[stored]{stored{Entries: []*journalv1.Entry{t.first}}}}
	case coordinator.Client:
		return &clientActor{table: t}
	default:
		return &squareActor{table: t, value: value[seat]{seat{step: square.New(piece.Square(address))}}}
	}
}

// isPrompt is true of what a server does by a plain call, and of the squares that are not searched.
func (p *plan) isPrompt(l workbench.Letter) bool {
	if _, timeout := l.Message.(*actor.ReceiveTimeout); timeout || addresses[l.To] == coordinator.Client {
		return true
	}
	return slices.ContainsFunc([]string{l.From, l.To}, func(name string) bool {
		address, known := addresses[name]
		return known && address < coordinator.Self && !p.searched.Test(piece.Square(address))
	})
}

// shield spares what passes no post. A call may be handed over twice, as the host does when in doubt.
func shield(l workbench.Letter) workbench.Fault {
	switch l.Message.(type) {
	case *coordinator.Restarted:
		return workbench.Drop | workbench.Repeat | workbench.Reorder
	case *api.Call:
		return workbench.Drop
	default:
		return 0
	}
}

// Describe words boardd's messages as its traces do, for [workbench.Bench.Describe].
func Describe(l workbench.Letter, m *workbench.Message) {
	switch message := l.Message.(type) {
	case hand, *coordinator.Publish, actor.SystemMessage, workbench.Replaced:
		m.Name = ""
	case *actor.ReceiveTimeout:
		*m = workbench.Message{Sender: coordinator.Name(coordinator.Supervisor), Receiver: l.To, Name: "deadline"}
	case *coordinator.Reply:
		if m.Name, m.Detail = "answer", "ok"; message.Err != nil {
			m.Detail = message.Err.Error()
		}
	default:
		words := inspect.Describe(delivery.Letter{Message: message}, delivery.Fate{})
		m.Name, m.Detail, m.Stamp = words.Name, words.Detail, words.Stamp
		if carrier, ok := message.(interface{ GetPiece() uint32 }); ok {
			m.Icon = icon(carrier.GetPiece())
		} else if changed, ok := message.(*actorv1.Changed); ok {
			m.Icon = icon(changed.After)
		}
	}
}

func icon(p uint32) string {
	if piece.Piece(p) == piece.Blank {
		return ""
	}
	return string(piece.Piece(p).Letter())
}
