package chess

import (
	"errors"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/hosting"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Audit is a call that asks all 64 squares what they hold, and compares that with the coordinator's mirror.
// The client makes it only when the actors are at rest, so the run up to there is the same as one without it.
type Audit struct{}

// auditDelay is the client's timer for an audit. No fault may fire it early, and all other timers are far shorter.
const auditDelay = time.Minute

// isAudit knows an audit's request in each of its forms.
func isAudit(request any) bool {
	switch r := request.(type) {
	case Audit:
		return true
	case coordinator.Relay:
		return r == hosting.AskAll
	case *api.Call:
		_, audits := r.Request.(*boarddv1.AuditRequest)
		return audits
	default:
		return false
	}
}

// belongsToAudit is true of an audit's call, its questions and their answers.
func belongsToAudit(message any) bool {
	switch m := message.(type) {
	case *coordinator.Call:
		return isAudit(m.Request)
	case interface{ GetXtra() string }:
		return m.GetXtra() == hosting.AuditXtra
	default:
		return false
	}
}

// problemsError is nil for an audit that has found nothing.
func problemsError(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "; "))
}

// auditing is a context that does for a plain coordinator what the server's hosting step
// does: it folds the answers that the coordinator passes on, and puts the result in the reply.
type auditing struct {
	actor.Context
	actor *coordinatorActor
}

func (c auditing) Request(to *actor.PID, message any) {
	a := c.actor
	switch m := message.(type) {
	case *actorv1.IAm:
		a.survey.Add(m, &a.State.Last().Game)
		return
	case *coordinator.Failed:
		a.survey = hosting.Survey{}
	case *coordinator.Reply:
		if isAudit(m.Call.Request) && m.Err == nil {
			m.Err = problemsError(a.survey.Problems(a.State.Last().Game.Mirror()))
		}
		a.survey = hosting.Survey{}
	}
	c.Context.Request(to, message)
}
