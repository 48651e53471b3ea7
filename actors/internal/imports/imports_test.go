package imports

import (
	"math/rand/v2"
	"strings"
	"testing"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestPassagesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range random.IntN(12) {
			b.WriteString([]string{"a\n", "b\n", "ab\n", "\n", "a", "é"}[random.IntN(6)])
		}
		return b.String()
	}
	for range 5000 {
		previous, score := text(), text()
		got := joinPassages(previous, passagesOf(previous, score))
		if got != score {
			t.Fatalf("after %q, %q comes back as %q", previous, score, got)
		}
	}
}

func TestPassagesStoreOnlyNewLines(t *testing.T) {
	var stored string
	for _, passage := range passagesOf("a\nb\nc\n", "a\nx\nc\nb\ny\n") {
		stored += passage.Text
	}
	if stored != "x\ny\n" {
		t.Errorf("the passages store %q", stored)
	}
}

const (
	firstScore = "[Event \"?\"]\n[Result \"*\"]\n\n1. e4 *\n"
	laterScore = "[Event \"?\"]\n[Result \"*\"]\n\n1. e4 e5 *\n"
)

func entry(kind boarddv1.EventKind, revision *journalv1.Revision) *journalv1.Entry {
	return &journalv1.Entry{Event: &boarddv1.GameEvent{Kind: kind, Game: &boarddv1.Game{Result: "*"}}, Revision: revision}
}

func imported() *Source {
	first := entry(boarddv1.EventKind_EVENT_KIND_CREATED, nil)
	first.Score = firstScore
	return Source{}.After(first).After(entry(boarddv1.EventKind_EVENT_KIND_IMPORTED, nil))
}

func TestASourceFollowsItsEntries(t *testing.T) {
	type standing struct {
		score                      string
		behind, changed, asRevised bool
	}
	source := imported()
	for i, step := range []struct {
		entry *journalv1.Entry
		want  standing
	}{
		{entry(boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED, nil), standing{score: firstScore}},
		{entry(boarddv1.EventKind_EVENT_KIND_MOVED, &journalv1.Revision{}), standing{score: firstScore, behind: true}},
		{entry(boarddv1.EventKind_EVENT_KIND_EDITED, source.Revision(laterScore)), standing{score: laterScore, asRevised: true}},
		{entry(boarddv1.EventKind_EVENT_KIND_MOVED, nil), standing{score: laterScore, changed: true}},
	} {
		source = source.After(step.entry)
		got := standing{source.Score(), source.Behind, source.ChangedOnServer, source.IsAsRevised()}
		if got != step.want || source.Check() != nil {
			t.Errorf("step %d gives %+v and %v, want %+v", i, got, source.Check(), step.want)
		}
	}
}

func TestDamagedPassagesAreFoundOut(t *testing.T) {
	source := imported()
	revision := source.Revision(laterScore)
	revision.Passages[0].Offset = 1 << 30
	if source.After(entry(boarddv1.EventKind_EVENT_KIND_EDITED, revision)).Check() == nil {
		t.Error("the check passes")
	}
}

func TestTheLimitsOfAnUpdate(t *testing.T) {
	const maxVersion = 10
	for _, test := range []struct {
		cost, changes int
		ends, fits    bool
	}{
		{0, maxVersion, false, true},
		{0, maxVersion + 1, false, false},
		{0, maxVersion + 1, true, true},
		{maxUpdateBytes, 1, false, false},
		{maxUpdateBytes, 1, true, true},
		{2 * maxUpdateBytes, 1, true, false},
	} {
		source := imported()
		source.cost = test.cost
		err := source.checkRoom(test.changes, test.ends, maxVersion)
		if (err == nil) != test.fits {
			t.Errorf("%+v gives %v", test, err)
		}
	}
}
