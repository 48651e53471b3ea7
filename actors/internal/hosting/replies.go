package hosting

import (
	"errors"
	"strings"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// onReply takes the coordinator's reply to an order. If that does not end the call, Step goes on with it.
func (s *step) onReply(m *coordinator.Reply) error {
	if errors.Is(m.Err, coordinator.ErrGaveUp) && s.game != nil && s.game.Timed() {
		s.game = s.game.Refund(s.call.Arrived, s.now().Uptime) // Nobody could have moved in that time.
	}
	switch {
	case m.Err != nil:
		return m.Err
	case s.entry != nil:
		return s.answerChange()
	case s.entries != nil:
		return s.onEntries()
	}
	switch result := m.Result.(type) {
	case *coordinator.Entry:
		return nil // The order was only waiting.
	case *actorv1.IAm:
		return s.answerWhatAmI(result)
	case coordinator.Tested:
		return s.answerTest(result)
	default:
		return s.onRelayed()
	}
}

// refusalOf puts an error of the coordinator's or of the game's in the API's terms.
func refusalOf(err error) error {
	if refusal, ok := errors.AsType[*game.Refusal](err); ok {
		return refusalByRules(refusal)
	}
	if bad, ok := errors.AsType[*square.BadOrder](err); ok {
		refuse := api.NotNow
		if bad.Reason == square.UnknownMessage {
			refuse = api.Invalid
		}
		return refuse(strings.ToUpper(bad.Reason), "%v", err).With("refused_by", bad.Square.String())
	}
	if errors.Is(err, coordinator.ErrGaveUp) {
		return api.Unavailable("ATTEMPTS_EXHAUSTED", "%v", err)
	}
	return err
}

func refusalByRules(r *game.Refusal) *api.Error {
	refuse := api.NotNow
	if r.Reason == game.UnreadableMove || len(r.Choices) > 0 {
		refuse = api.Invalid // It is the request that falls short, and not the position.
	}
	refusal := refuse(r.Reason, "%s", r.Message)
	if r.By != "" {
		refusal = refusal.With("refused_by", r.By).With("squares", strings.Join(game.SquareNames(r.Squares), ","))
	}
	if len(r.Choices) > 0 {
		var choices []string
		for _, m := range r.Choices {
			choices = append(choices, m.String())
		}
		refusal = refusal.With("choices", strings.Join(choices, ","))
	}
	return refusal
}
