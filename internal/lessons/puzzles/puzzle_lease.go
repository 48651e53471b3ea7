package puzzles

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

const leaseTime = 10 * time.Second

// The messages about a lease.
type (
	acquire   struct{}
	granted   struct{ Token int }
	leaseEnds struct{}
	isValid   struct{ Token int }
	valid     struct{ Token int }
	expired   struct{ Token int }
)

// The messages about the file.
type (
	load   struct{ Token int }
	loaded struct{ Text string }
	save   struct {
		Token int
		Text  string
	}
	refused struct{}
)

// lock gives a lease to one writer at a time. A lease ends only when its time is up.
type lock struct {
	holder  *actor.PID // or nil
	token   int
	waiting []*actor.PID
}

func (l lock) String() string {
	if l.holder == nil {
		return "free"
	}
	return fmt.Sprintf("%s holds lease %d", l.holder.Id, l.token)
}

func (l *lock) receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case acquire:
		l.waiting = append(slices.Clip(l.waiting), ctx.Sender())
	case leaseEnds:
		l.holder = nil
	case isValid:
		if l.holder != nil && m.Token == l.token {
			ctx.Respond(valid(m))
		} else {
			ctx.Respond(expired(m))
		}
	}
	if l.holder == nil && len(l.waiting) > 0 {
		l.holder, l.waiting = l.waiting[0], l.waiting[1:]
		l.token++
		ctx.Send(l.holder, granted{l.token})
		workbench.SendAfter(ctx, leaseTime, ctx.Self(), leaseEnds{})
	}
}

// writer adds its name to the file. If it is refused, it begins again under a new lease.
type writer struct {
	lock, store *actor.PID
	token       int // or 0
}

func (w writer) String() string {
	if w.token == 0 {
		return "waits for a lease"
	}
	return fmt.Sprintf("got lease %d", w.token)
}

func (w *writer) receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case granted:
		w.token = m.Token
		ctx.Request(w.store, load(m))
	case loaded:
		ctx.Request(w.store, save{w.token, strings.TrimSpace(m.Text + " " + ctx.Self().Id)})
	case refused:
		w.token = 0
		ctx.Request(w.lock, acquire{})
	}
}

// store holds the file.
type store struct {
	lock    *actor.PID
	text    string
	highest int
	held    []heldSave // while the lock is asked about them, the oldest first
}

type heldSave struct {
	text   string
	writer *actor.PID
}

func (s store) String() string {
	if s.highest == 0 {
		return fmt.Sprintf("file %q", s.text)
	}
	return fmt.Sprintf("file %q, highest token %d", s.text, s.highest)
}

func (s *store) hold(text string, writer *actor.PID) {
	s.held = append(slices.Clip(s.held), heldSave{text, writer})
}

func (s *store) takeHeld() heldSave {
	oldest := s.held[0]
	s.held = s.held[1:]
	return oldest
}

const bothNamesSaved = "Both names are in the file"

func sharedFile(receive func(*store, actor.Context)) (workbench.Program, error) {
	return func(b *workbench.Bench) {
		admitOnlyDeadlines(b)
		idle := writer{lock: b.PID("lock"), store: b.PID("store")}
		spawnRuled(b, "store", store{lock: idle.lock}, receive)
		ana := spawnRuled(b, "ana", idle, (*writer).receive)
		ben := spawnRuled(b, "ben", idle, (*writer).receive)
		spawnRuled(b, "lock", lock{waiting: []*actor.PID{ana, ben}}, (*lock).receive)
		b.AtRest(bothNamesSaved, func() error {
			if text := stateOf[store](b, "store").text; text != "ana ben" && text != "ben ana" {
				return fmt.Errorf("both writers have finished, but the file holds %q", text)
			}
			return nil
		})
	}, nil
}

func lease() Puzzle {
	version := versionsOf("receive", sharedFile)
	return Puzzle{
		Name: "lease", Title: "The lease runs out", Level: hard, Lesson: 9, Check: bothNamesSaved, Faults: 1,
		Story: "Ana and Ben each load a file from the `store`, add their own name, and save it. They take turns by a lease, which is a lock that ends by itself after some time. " +
			"Each lease has a number, its token, which is higher than the one before. A writer that is refused asks for a new lease, and begins again. " +
			"The store runs this function on each message.\n\n" +
			"You may fire the lock's timer early once, as if a writer or the network were very slow. The timer only sends a message, which you then deliver. Make the file lose a name.",
		Version: version(func(s *store, ctx actor.Context) {
			// Only the writer with the lease sends these.
			switch m := ctx.Message().(type) {
			case load:
				ctx.Respond(loaded{s.text})
			case save:
				s.text = m.Text
			}
		}),
		Hints: []string{
			"When Ana's lease ends, who tells Ana? And what happens to a message that she has already sent?",
			"A name is lost if both writers load the file before either has saved it.",
			"Hold back Ana's `save`, and fire the lock's timer. Let Ben load the file, and only then deliver both saves.",
		},
		Fixes: []Fix{{
			Label: "Before each save, ask the lock whether the lease is still valid.",
			Version: version(func(s *store, ctx actor.Context) {
				switch m := ctx.Message().(type) {
				case load:
					ctx.Respond(loaded{s.text})
				case save:
					s.hold(m.Text, ctx.Sender())
					ctx.Request(s.lock, isValid{m.Token})
				case valid:
					s.text = s.takeHeld().text
				case expired:
					ctx.Send(s.takeHeld().writer, refused{})
				}
			}),
			Why: "The answer is true when the lock sends it, but the lease can end while it is on its way. Ben then loads the old file, just before Ana's text is stored.",
		}, {
			Label: "Refuse a save whose token is lower than that of an earlier save.",
			Version: version(func(s *store, ctx actor.Context) {
				switch m := ctx.Message().(type) {
				case load:
					ctx.Respond(loaded{s.text})
				case save:
					if m.Token < s.highest {
						ctx.Respond(refused{})
						return
					}
					s.highest, s.text = m.Token, m.Text
				}
			}),
			Why: "That stops Ana's late save only if it arrives after Ben's. If it arrives between Ben's load and Ben's save, the store accepts it, and Ben then writes over it.",
		}, {
			Label: "Refuse a save whose token is lower than that of any load or save.",
			Version: version(func(s *store, ctx actor.Context) {
				switch m := ctx.Message().(type) {
				case load:
					s.highest = max(s.highest, m.Token)
					ctx.Respond(loaded{s.text})
				case save:
					if m.Token < s.highest {
						ctx.Respond(refused{})
						return
					}
					s.highest, s.text = m.Token, m.Text
				}
			}),
			Why: "Once Ben has loaded the file, the store refuses Ana's old token. So her save is either in the text that Ben loads, or is refused and made again.",
		}},
		Moral: "A writer cannot know that its lease will still hold when its message arrives. So the store itself must refuse an old token, from the first moment that it sees a newer one. " +
			"This is called fencing. boardd's journal fences an old coordinator in the same way, in `actors/plain/journal.go`.",
	}
}
