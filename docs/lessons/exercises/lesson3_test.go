//go:build exercise

package exercises

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

func TestLesson3(t *testing.T) {
	withActors(t, func(t *testing.T, root *actor.RootContext) {
		var reports []string
		pid := spawn(root, &scout{name: "scout", report: func(label, name string) { reports = append(reports, label+" is "+name) }})

		// A neighbour keeps its question, for the test to answer when it likes.
		neighbour := func(name string) (*actor.PID, func()) {
			answer := func() { t.Errorf("the scout never asked the %s", name) }
			return spawn(root, actor.ReceiveFunc(func(ctx actor.Context) {
				if question, ok := ctx.Message().(whoAreYou); ok {
					asker := ctx.Sender()
					answer = func() { root.Send(asker, iAm{question.token, name}) }
				}
			})), func() { answer() }
		}
		rook, rookAnswers := neighbour("rook")
		knight, knightAnswers := neighbour("knight")
		root.Send(pid, look{at: rook, label: "left"})
		root.Send(pid, look{at: knight, label: "right"})

		if _, err := root.RequestFuture(pid, whoAreYou{}, time.Second).Result(); err != nil {
			t.Fatal("while the scout waits for an answer, it gives none: two scouts that looked at each other would deadlock")
		}
		synctest.Wait()
		knightAnswers()
		knightAnswers()
		rookAnswers()
		synctest.Wait()
		if want := []string{"right is knight", "left is rook"}; !slices.Equal(reports, want) {
			t.Errorf("the knight answered twice and then the rook: the scout reports %q, want %q", reports, want)
		}
	})
}
