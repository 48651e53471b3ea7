// Package chess puts the actors of package plain on the workbench, with boardd's
// guarantees as checks. Their journal is a slice, so no stored game is within reach.
package chess

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/plain"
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
	Calls    []any // the coordinator's requests, or an [Audit]
	// Retry gives the calls request ids, and sends each once more after the
	// last, as late copies would come from another node of a cluster.
	Retry bool
	// Faults are those that may strike, or nil for [AllFaults].
	Faults *Faults
	// Tamper cannot be combined with Retry.
	Tamper Tamper
	// Checks adds checks in place of boardd's guarantees, if it is set.
	Checks func(*workbench.Bench, Outcome)
}

// Faults are those that may strike each actor, and the messages to it.
type Faults struct {
	Squares     workbench.Fault // that the calls concern
	Bystander   workbench.Fault // one of the other squares, which stands for all of them
	Coordinator workbench.Fault
	Journal     workbench.Fault
}

const actorFaults = workbench.Drop | workbench.Repeat | workbench.Reorder | workbench.Crash | workbench.Hang

// AllFaults returns all that boardd is built to survive, of the given kinds.
func AllFaults(kinds workbench.Fault) *Faults {
	return &Faults{
		Squares: kinds & actorFaults, Bystander: kinds & actorFaults, Coordinator: kinds & (actorFaults | workbench.Deadline),
		Journal: kinds & (workbench.Drop | workbench.Fail | workbench.FailAfter),
	}
}

// AnyKind has every kind of fault.
const AnyKind = ^workbench.Fault(0)

// plan is what all runs of a game share.
type plan struct {
	Game
	first *journalv1.Entry
	start *game.Game
	calls []plannedCall
	// These are the squares whose messages are searched. The others do nothing
	// but answer a sync or an audit, so one bystander stands for all.
	concerned, bystander board.Bitboard
}

// Program returns the game as a program whose checks are boardd's guarantees.
func (g Game) Program() (workbench.Program, error) {
	first, err := state.FirstEntry(gameID, g.Creation, nil, clocks.Instant{})
	if err != nil {
		return nil, err
	}
	g.Faults = cmp.Or(g.Faults, AllFaults(AnyKind))
	p := &plan{Game: g, first: first}
	p.start, err = replay([]*journalv1.Entry{first})
	if err == nil {
		p.calls, err = g.planCalls()
	}
	if err != nil {
		return nil, err
	}
	return p.setUp, p.rehearse()
}

// rehearse makes the calls once with no fault, to learn which squares they concern.
func (p *plan) rehearse() error {
	trace, err := workbench.Play(func(b *workbench.Bench) {
		p.open(b, func(l workbench.Letter) bool {
			replace, _ := l.Message.(*actorv1.Replace)
			if at, err := piece.ParseSquare(l.To); err == nil && !replace.GetSeat() && !belongsToAudit(l.Message) {
				p.concerned.Set(at)
			}
			return true
		})
	}, workbench.InOrder)
	if err != nil || !trace.Last().AtRest {
		return errors.Join(errors.New("the calls do not come to an end"), err)
	}
	if p.Faults.Bystander != 0 {
		for at := range (game.AllSquares &^ p.concerned).Squares() {
			p.bystander = board.BitboardOf(at)
		}
	}
	return nil
}

// table is one run's actors.
type table struct {
	*plan
	bench *workbench.Bench
	pids  plain.PIDs
}

var addresses = func() map[string]square.Address {
	all := map[string]square.Address{}
	for address := range coordinator.Observer {
		all[coordinator.Name(address)] = address
	}
	return all
}()

func (p *plan) setUp(b *workbench.Bench) {
	t := p.open(b, p.isPrompt)
	for at := range p.concerned.Squares() {
		b.Admit(p.Faults.Squares, at.String())
	}
	for at := range p.bystander.Squares() {
		b.Admit(p.Faults.Bystander, at.String())
	}
	b.Admit(p.Faults.Coordinator, coordinator.Name(coordinator.Self))
	b.Admit(p.Faults.Journal, coordinator.Name(coordinator.Journal))
	// The workbench adds faults of its own to a program that admits no deadline, or nothing else.
	// These two prevent that. They never strike, since the supervisor has no timer and is told everything at once.
	b.Admit(workbench.Deadline|workbench.Reorder, coordinator.Name(coordinator.Supervisor))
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
	for address := range coordinator.Observer {
		t.pids[address] = b.Spawn(coordinator.Name(address), func() actor.Actor { return t.newActor(address) })
	}
	t.pids[coordinator.Observer] = t.pids[coordinator.Client]
	b.Send(t.pids[coordinator.Self], &coordinator.Restarted{Address: coordinator.Self})
	b.Settle()
	b.Send(t.pids[coordinator.Client], begin{})
	return t
}

func (t *table) newActor(address square.Address) actor.Actor {
	switch {
	case address < coordinator.Self:
		return &squareActor{Square: plain.Square{PIDs: &t.pids, State: square.New(piece.Square(address))}, at: address, tamper: t.Tamper.Square}
	case address == coordinator.Supervisor:
		return &supervisorActor{&t.pids}
	case address == coordinator.Client:
		return &clientActor{table: t, queue: plain.Queue{PIDs: &t.pids}}
	case address == coordinator.Self && t.Retry:
		return &hostedActor{table: t}
	case address == coordinator.Self:
		return &coordinatorActor{Coordinator: plain.Coordinator{PIDs: &t.pids, Timer: receiveTimer{}}, table: t}
	case t.Retry:
		return &hostedJournal{t, stored{entries: []*journalv1.Entry{t.first}}}
	default:
		return &journalActor{plain.Journal{Entries: []*coordinator.Entry{{Version: 1, Game: *t.start}}}, t.Tamper.Journal}
	}
}

// coordinatorConfig is for the coordinator that has just started.
func (t *table) coordinatorConfig() coordinator.Config {
	generation := t.bench.Generation(coordinator.Name(coordinator.Self))
	config := coordinator.Config{Incarnation: uint32(generation), MaxAttempts: plain.MaxAttempts}
	if t.Tamper.Config != nil {
		t.Tamper.Config(&config)
	}
	return config
}

// isPrompt is true of what a server does by a plain call, of an audit, and of the squares that are not searched.
func (p *plan) isPrompt(l workbench.Letter) bool {
	if _, timeout := l.Message.(*actor.ReceiveTimeout); timeout || addresses[l.To] == coordinator.Client || belongsToAudit(l.Message) {
		return true
	}
	return slices.ContainsFunc([]string{l.From, l.To}, func(name string) bool {
		address, known := addresses[name]
		return known && address < coordinator.Self && !(p.concerned | p.bystander).Test(piece.Square(address))
	})
}

// shield spares what passes no post. A call may be handed over twice, as a queue does when in doubt.
func shield(l workbench.Letter) workbench.Fault {
	switch l.Message.(type) {
	case *coordinator.Restarted:
		return workbench.Drop | workbench.Repeat | workbench.Reorder
	case *coordinator.Call:
		return workbench.Drop
	default:
		return 0
	}
}
