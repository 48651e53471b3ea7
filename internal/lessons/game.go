package lessons

import (
	"context"
	"strings"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const gameID = "scene"

// playGame runs the script on a real game, with all its 65 actors, and then audits it.
func (s *sandbox) playGame() {
	store, err := journal.New(&journal.Memory{}, journal.Options{Now: s.clock.Now, Go: s.clock.Schedule})
	if err != nil {
		s.fail(err)
		return
	}
	config := actors.DefaultConfig(store)
	config.System, config.Clock, config.Overloaded, config.MaxRecorded = s.system, s.clock, nil, 0
	config.Dispatcher = func() actor.Dispatcher { return dispatch.NewRunQueue(s.clock.Schedule) }
	config.OnWake = func(_ string, post *delivery.Post) { post.Hold(s.hold) }
	s.games = actors.New(config)
	defer s.closeGames()

	s.ask(s.run.Game)
	s.ask(&boarddv1.GetGameRequest{}) // wakes it
	if s.err == nil && s.run.Fault != nil {
		s.fail(s.games.InjectFault(context.Background(), addressed(s.run.Fault)))
	}
	if s.err != nil {
		return
	}
	s.stuck = s.inspectActors()
	if s.run.Broken {
		s.sabotage = s.run.sabotage
	}
	s.run.script(s)

	audit, _ := s.ask(&boarddv1.AuditRequest{}).(*boarddv1.AuditResponse)
	s.run.Damaged, s.run.Verdict = !audit.GetConsistent(), "The audit passes: the 64 squares, the mirror and the journal agree."
	if s.run.Damaged {
		s.run.Verdict = "The audit fails: " + strings.Join(audit.GetProblems(), "; ") + "."
	}
}

func (s *sandbox) closeGames() {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	_ = s.games.Close(now) // says only that it did not wait
	s.clock.settle()
}

// addressed returns a copy of a request, for the sandbox's game.
func addressed[R proto.Message](request R) R {
	request = proto.CloneOf(request)
	m := request.ProtoReflect()
	m.Set(m.Descriptor().Fields().ByName("game_id"), protoreflect.ValueOfString(gameID))
	return request
}

// ask makes a call that is no part of the story, and must succeed.
func (s *sandbox) ask(request proto.Message) (response proto.Message) {
	s.aside(func() {
		s.games.Submit(context.Background(), addressed(request), func(r proto.Message, err error) {
			response = r
			s.fail(err)
		})
	})
	return response
}

// call begins a call. Its first message is then in flight.
func (s *sandbox) call(request proto.Message) {
	s.take(actionCall, func() {
		s.step.Method, s.step.Request = strings.TrimSuffix(string(proto.MessageName(request).Name()), "Request"), request
		s.games.Submit(context.Background(), addressed(request), func(_ proto.Message, err error) {
			answer := &boarddv1.Message{Sender: "coordinator", Receiver: "client", Name: "answer", Detail: "ok"}
			if err != nil {
				answer.Detail = err.Error()
			}
			s.step.Seen = append(s.step.Seen, answer)
		})
	})
}

// complete makes a call, and delivers all that follows from it.
func (s *sandbox) complete(request proto.Message) {
	s.call(request)
	s.deliverAll()
}

// inspectActors returns a function that names the stuck actors. It also notes
// that a square which has been replaced holds nothing.
func (s *sandbox) inspectActors() func() []string {
	restarts := map[string]uint32{}
	return func() (stuck []string) {
		list, err := s.games.ListActors(context.Background(), &boarddv1.ListActorsRequest{GameId: gameID})
		s.fail(err)
		for _, a := range list.GetActors() {
			if a.State == boarddv1.ActorState_ACTOR_STATE_BUSY {
				stuck = append(stuck, a.Name)
			}
			if at, err := piece.ParseSquare(a.Name); err == nil && a.Restarts > restarts[a.Name] {
				s.squares, restarts[a.Name] = s.squares.With(at, piece.Blank), a.Restarts
			}
		}
		return stuck
	}
}
