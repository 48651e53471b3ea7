package puzzles

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// The agent gives up on the votes before a participant gives up on the agent.
const (
	voteTimeout     = time.Second
	decisionTimeout = 2 * time.Second
)

// The messages of a two-phase commit.
type (
	prepare struct{}
	voteYes struct{}
	commit  struct{}
	abort   struct{}

	whatIsDecided struct{}
	notSure       struct{}
)

// booking is how far an actor has come in a two-phase commit.
type booking string

const (
	notAsked   booking = "not asked yet"
	collecting booking = "collects the votes"
	prepared   booking = "has voted yes, and waits"
	committed  booking = "committed"
	aborted    booking = "aborted"
)

// decision returns the message that tells of a decision, or nil if there is none yet.
func (b booking) decision() any {
	switch b {
	case committed:
		return commit{}
	case aborted:
		return abort{}
	default:
		return nil
	}
}

// agent is the coordinator. It commits if both participants vote yes in time.
type agent struct {
	participants [2]*actor.PID
	state        booking
	votes        int
}

func (a agent) String() string {
	if a.state == collecting {
		return fmt.Sprintf("has %d of 2 votes", a.votes)
	}
	return string(a.state)
}

func (a agent) Ignores(message any) string {
	switch {
	case message == (voteYes{}) && a.state != collecting:
		return "the agent has already decided"
	case message == (whatIsDecided{}) && a.state == collecting:
		return "the agent has not decided yet"
	default:
		return ""
	}
}

func (a *agent) receive(ctx actor.Context) {
	if a.Ignores(ctx.Message()) != "" {
		return
	}
	switch ctx.Message().(type) {
	case *actor.Started:
		a.tellBoth(ctx, prepare{})
		ctx.SetReceiveTimeout(voteTimeout)
	case voteYes:
		a.votes++
		if a.votes == len(a.participants) {
			a.decide(ctx, committed)
		}
	case *actor.ReceiveTimeout:
		a.decide(ctx, aborted)
	case whatIsDecided:
		ctx.Respond(a.state.decision())
	}
}

func (a *agent) decide(ctx actor.Context, decided booking) {
	if a.state != collecting { // The timer had fired before it was cancelled.
		return
	}
	a.state, a.votes = decided, 0
	ctx.CancelReceiveTimeout()
	a.tellBoth(ctx, decided.decision())
}

func (a *agent) tellBoth(ctx actor.Context, message any) {
	for _, pid := range a.participants {
		ctx.Request(pid, message)
	}
}

// participant makes one half of the booking.
type participant struct {
	agent, other *actor.PID
	state        booking
	asked        bool // is for a version of the function that asks only once
}

func (p participant) String() string { return string(p.state) }

func (p participant) Ignores(message any) string {
	if p.state.decision() != nil && message != (whatIsDecided{}) {
		return "it has already " + string(p.state)
	}
	return ""
}

func (p *participant) receive(ctx actor.Context, inDoubt func(*participant, actor.Context)) {
	if p.Ignores(ctx.Message()) != "" {
		return
	}
	switch ctx.Message().(type) {
	case prepare:
		p.state = prepared
		ctx.Respond(voteYes{})
	case commit:
		p.state = committed
	case abort:
		p.state = aborted
	case whatIsDecided:
		// Without this vote the agent cannot commit, so one that has not voted is free to abort.
		if p.state == notAsked {
			p.state = aborted
		}
		ctx.Respond(cmp.Or[any](p.state.decision(), notSure{}))
	case *actor.ReceiveTimeout, notSure:
		inDoubt(p, ctx)
	}
	if p.state == prepared {
		ctx.SetReceiveTimeout(decisionTimeout)
	} else {
		ctx.CancelReceiveTimeout()
	}
}

const oneDecision = "All three reach the same decision"

func travelAgency(inDoubt func(*participant, actor.Context)) (workbench.Program, error) {
	receive := func(p *participant, ctx actor.Context) { p.receive(ctx, inDoubt) }
	return func(b *workbench.Bench) {
		train := spawnRuled(b, "train", participant{agent: b.PID("agent"), other: b.PID("hotel"), state: notAsked}, receive)
		hotel := spawnRuled(b, "hotel", participant{agent: b.PID("agent"), other: train, state: notAsked}, receive)
		spawnRuled(b, "agent", agent{participants: [2]*actor.PID{train, hotel}, state: collecting}, (*agent).receive)
		b.Admit(workbench.Drop | workbench.Deadline)
		b.AtRest(oneDecision, func() error {
			decided := stateOf[agent](b, "agent").state
			for _, name := range []string{"train", "hotel"} {
				// One that was never asked has booked nothing, which is as good as an abort.
				state := stateOf[participant](b, name).state
				if state != decided && (state != notAsked || decided != aborted) {
					return fmt.Errorf("the agent has %s, but the %s has %s", decided, name, strings.TrimPrefix(string(state), "has "))
				}
			}
			return nil
		})
	}, nil
}

func trip() Puzzle {
	version := versionsOf("inDoubt", travelAgency)
	return Puzzle{
		Name: "trip", Title: "Two-phase commit", Level: hard, Lesson: 9, Check: oneDecision, Faults: 2,
		Story: "A travel `agent` must book both a `train` and a `hotel`, or neither. First it sends `prepare`, and each votes yes. " +
			"Then it decides: `commit` if both votes have come in time, and `abort` if not.\n\n" +
			"The train or the hotel runs this function if it has voted, and no decision comes before its timer fires. " +
			"It may ask the agent or the other one. One that knows the decision answers with `commit` or `abort`, and that is obeyed. " +
			"One that has voted and is waiting too answers `notSure`.\n\n" +
			"You may drop messages, or fire timers early. Make the three disagree.",
		Version: version(func(p *participant, ctx actor.Context) {
			switch ctx.Message().(type) {
			case *actor.ReceiveTimeout:
				ctx.Request(p.other, whatIsDecided{})
			case notSure:
				// Nobody has committed, so it is safe to abort.
				p.state = aborted
			}
		}),
		Hints: []string{
			"If only one `commit` is lost, the other one knows the decision and tells it. When does neither know?",
			"The agent has committed as soon as it has both votes, even if nobody has heard of it yet.",
			"Deliver both votes, and hold back both `commit` messages. Fire the train's timer. Deliver its timeout, its question and the answer before either `commit`.",
		},
		Fixes: []Fix{{
			Label: "Never decide alone. Keep asking the agent until it answers.",
			Version: version(func(p *participant, ctx actor.Context) {
				// The timer is set again after each time that it fires.
				ctx.Request(p.agent, whatIsDecided{})
			}),
			Why: "Only the agent decides, so there is only one decision. The price is the wait: if the agent stayed down, the seat and the room would stay reserved until it came back.",
		}, {
			Label: "If the other one is not sure either, both have voted yes. So commit.",
			Version: version(func(p *participant, ctx actor.Context) {
				switch ctx.Message().(type) {
				case *actor.ReceiveTimeout:
					ctx.Request(p.other, whatIsDecided{})
				case notSure:
					p.state = committed
				}
			}),
			Why: "Both votes were sent, but that does not mean that both arrived in time. If one was lost or late, the agent has aborted.",
		}, {
			Label: "Ask the agent, and abort only if it does not answer either.",
			Version: version(func(p *participant, ctx actor.Context) {
				if p.asked {
					p.state = aborted
					return
				}
				p.asked = true
				ctx.Request(p.agent, whatIsDecided{})
			}),
			Why: "A second silence says no more than the first. The agent may have committed, and its answer may only be slow or lost. No number of tries makes it safe to decide alone.",
		}},
		Moral: "A vote of yes is a promise: after it, only the coordinator may decide. If nobody who knows the decision can be reached, the only safe thing is to wait. " +
			"That is why two-phase commit is called a blocking protocol.",
	}
}
