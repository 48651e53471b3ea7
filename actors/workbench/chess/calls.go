package chess

import (
	"slices"

	"github.com/boardd/boardd/actors/internal/hosting"
)

// plannedCall is one of the calls that the client makes in a run. Its ID is its place, from 1.
type plannedCall struct {
	request any // as the coordinator's actor takes it
	isCopy  bool
	first   int // the place, from 0, of the call that it is a late copy of
}

// planCalls lists a game's calls. With Retry the late copies come before any audits at the
// end, so that to add an audit is to add to the end of the run.
func (g Game) planCalls() (calls []plannedCall, err error) {
	end := len(g.Calls)
	for end > 0 && isAudit(g.Calls[end-1]) {
		end--
	}
	for i, request := range g.Calls {
		switch {
		case g.Retry:
			request, err = hostedRequest(request, i)
		case isAudit(request):
			request = hosting.AskAll
		}
		if err != nil {
			return nil, err
		}
		calls = append(calls, plannedCall{request: request})
	}
	var copies []plannedCall
	for i, call := range calls {
		if g.Retry && !isAudit(call.request) {
			copies = append(copies, plannedCall{call.request, true, i})
		}
	}
	return slices.Insert(calls, end, copies...), nil
}
