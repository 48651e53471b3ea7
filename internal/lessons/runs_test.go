package lessons

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

// follow takes some decisions, and goes on to rest.
func follow(t *testing.T, start string, decisions ...workbench.Decision) *workbench.Trace {
	t.Helper()
	trace, err := workbench.Play(find(t, start).Program, func(so *workbench.Trace) workbench.Decision {
		if len(so.Steps) <= len(decisions) {
			return decisions[len(so.Steps)-1]
		}
		return workbench.InOrder(so)
	})
	if err != nil {
		t.Fatalf("%s: %v\n%v", start, err, trace)
	}
	return trace
}

func scripted(t *testing.T, start string) *workbench.Trace {
	t.Helper()
	return follow(t, start, find(t, start).Script...)
}

// striking runs in order, but has a fault strike the first message of some name.
func striking(t *testing.T, start, fault, name string) *workbench.Trace {
	t.Helper()
	decisions := follow(t, start).Decisions()
	i := slices.IndexFunc(decisions, func(d workbench.Decision) bool { return strings.HasSuffix(string(d), " "+name) })
	return follow(t, start, append(decisions[:i], workbench.Decision(fault+strings.TrimPrefix(string(decisions[i]), "deliver")))...)
}

// atRandom takes a run to rest, with a few faults.
func atRandom(t *testing.T, start string, seed uint64) *workbench.Trace {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	trace, err := workbench.Play(find(t, start).Program, func(so *workbench.Trace) workbench.Decision {
		now := so.Last()
		var choices []workbench.Choice
		for _, pending := range slices.Concat(now.InFlight, now.Timers) {
			choices = append(choices, pending.Choices...)
		}
		spared := now.Faults == 3 || random.IntN(3) > 0
		choices = slices.DeleteFunc(choices, func(c workbench.Choice) bool { return c.Fault && spared })
		if len(choices) == 0 {
			return ""
		}
		return choices[random.IntN(len(choices))].Decision
	})
	if err != nil {
		t.Fatalf("%s with the seed %d: %v", start, seed, err)
	}
	return trace
}

func allSeen(trace *workbench.Trace) (seen []workbench.Message) {
	for _, step := range trace.Steps {
		seen = append(seen, step.Seen...)
	}
	return seen
}

// statusAt returns how an actor stands after a step.
func statusAt(trace *workbench.Trace, step int, name string) (latest workbench.Status) {
	for _, s := range trace.Steps[:step+1] {
		for _, status := range s.Actors {
			if status.Name == name {
				latest = status
			}
		}
	}
	return latest
}

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func outline(fields []workbench.Field) string {
	var parts []string
	for _, f := range fields {
		if f.Fields == nil {
			parts = append(parts, f.Name+": "+f.Value)
		} else {
			parts = append(parts, f.Name+": ["+outline(f.Fields)+"]")
		}
	}
	return strings.Join(parts, "; ")
}

func TestARunSaysWhatBecameOfAMessage(t *testing.T) {
	for _, c := range []struct{ start, fault, name, want string }{
		{"fen=&move=e4", "repeat", "replace", "[repeated] [ignored: the square has already changed once under this stamp]"},
		{"fen=&move=e4", "repeat", "call", "[ignored: the coordinator is already working on a call]"},
		{"fen=&move=e4&retry=1", "repeat", "call", "[ignored: the coordinator is already working on a call]"},
		{"fen=&move=e4&retry=1", "repeat", "changed", "has already answered under this stamp]"},
		{"fen=&move=e4", "drop", "appended", "appended [dropped]"},
		{"fen=&move=e4", "fail", "append", "append [fails]"},
		{"fen=&move=e4", "fail-after", "append", "appended failed: an injected fault"},
		{"fen=&move=e4&retry=1", "fail", "append", "appended failed: "},
		{"scene=crash", "deliver", "call", "i_am blank [makes its receiver panic]"},
		{"scene=standoff", "deliver", "moveto", "a1 -> a8  what_am_i [ignored: its stamp, 1.1, is older than 1.2, which a8 has already seen]"},
		{"tictactoe=1&say=b2", "repeat", "claim", "[ignored: its stamp, 10, is not higher than 10, which the square has already seen]"},
		{"tictactoe=1&say=b2", "repeat", "i_am", "[ignored: the referee is not waiting for any answer]"},
		{"scene=transfer", "repeat", "deposit", "[ignored: the coins have already come"},
		{"scene=transfer", "repeat", "receipt", "[ignored: the payment already has its receipt]"},
	} {
		if trace := striking(t, c.start, c.fault, c.name); !strings.Contains(trace.String(), c.want) {
			t.Errorf("%s, %s %s: %q is not in\n%v", c.start, c.fault, c.name, c.want, trace)
		}
	}
}

func TestALateMessageIsIgnoredOnlyWithItsSafeguard(t *testing.T) {
	const want = "replace white rook [delayed] [ignored: its stamp, 1.3, is older than 1.7, which a4 has already seen]"
	on, off := play(t, "late", false).Transcript(), play(t, "late", true).Transcript()
	if !strings.Contains(on, want) || strings.Count(on, "ignored") != 1 || !strings.Contains(off, "replace white rook [stamp forged]\n") {
		t.Errorf("%s\n%s", on, off)
	}
}

func TestEachFaultAtAMessageGivesItAFate(t *testing.T) {
	for _, start := range []string{"fen=&move=e4&move=undo", "fen=&move=e4&retry=1", "tictactoe=1&say=b2&say=undo", "scene=transfer"} {
		for seed := range uint64(testkit.Size(15, 200)) {
			for i, step := range atRandom(t, start, seed).Steps[1:] {
				verb, _, _ := strings.Cut(string(step.Decision), " ")
				if verb != "deliver" && verb != "fire" && (step.Seen[0].Fate == "" || verb != "repeat" && step.Seen[0].Ignored != "") {
					t.Errorf("%s with the seed %d: step %d, %s, shows %v", start, seed, i+1, step.Decision, step.Seen[0])
				}
			}
		}
	}
}

func TestTheCoursesActorsAreReadable(t *testing.T) {
	const capture = "fen=4k3/8/8/8/5r2/8/P7/2B1K3+w+-+-+0+1&move=Bxf4&move=Ke7&move=undo"
	for _, c := range []struct{ start, actor, want string }{
		{capture, "f4", "piece: white bishop; history: [1: c1 to f4, taking a black rook]; highest stamp: 1.4; synced: yes; order in hand: none"},
		{capture, "coordinator", "phase: idle; stamp: none; waits for: a call; version: 4"},
		{capture + "&retry=1", "coordinator", "phase: idle; stamp: none; waits for: a call; version: 4"},
		{capture, "journal", "epoch: 1; entries: [1: the game is created; 2: Bxf4; 3: Ke7; 4: undo 1 ply]"},
		{capture + "&retry=1", "journal", "epoch: 1; entries: [1: the game is created; 2: Bxf4; 3: Ke7; 4: undo 1 ply]"},
		{capture, "client", "call in hand: none; calls answered: 3; version seen: 4"},
		{"scene=become", "journal", "2: N@c1]"},
		{"scene=standoff", "a1", "piece: black rook"},
		{"scene=transfer", "checking", "Coins: 70; Owed: 0; payee: savings"},
		{"tictactoe=1&say=b2", "b2", "mark: X; stamp: 10; synced: true"},
		{"tictactoe=1&say=b2", "referee", "game: O to move; marks: [a1: nobody;"},
	} {
		trace := follow(t, c.start)
		if got := outline(statusAt(trace, len(trace.Steps)-1, c.actor).Fields); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s shows %s, want %s", c.start, c.actor, got, c.want)
		}
	}
}

func TestASquaresPicture(t *testing.T) {
	trace := follow(t, "lab=1&fen=8/8/8/8/3r4/8/2P5/8&move=c2c3&move=c3d4")
	for name, want := range map[string]string{
		"c2": `{"synced":true,"history":[],"moveReach":[],"captureReach":[]}`,
		"d4": `{"synced":true,"piece":"P","history":[{"fromSquare":"c3","toSquare":"d4","captured":"r"},{"fromSquare":"c2","toSquare":"c3"}],` +
			`"moveReach":["d5"],"captureReach":["c5","e5"]}`,
	} {
		if got := asJSON(statusAt(trace, len(trace.Steps)-1, name).Picture); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTheMirrorChangesOnlyWhenTheCoordinatorKnowsOfACommit(t *testing.T) {
	for _, retry := range []string{"", "&retry=1"} {
		trace := striking(t, "lab=1&fen=8/8/8/8/8/8/8/2B5&move=c1f4"+retry, "drop", "appended")
		var changes []string
		for i, before := 1, asJSON(statusAt(trace, 0, "coordinator").Picture); i < len(trace.Steps); i++ {
			now := asJSON(statusAt(trace, i, "coordinator").Picture)
			if now != before {
				changes = append(changes, trace.Steps[i].Seen[0].Name+" "+now)
			}
			before = now
		}
		if want := []string{"deadline null", `opened {"mirror":"8/8/8/8/5B2/8/8/8"}`}; !slices.Equal(changes, want) {
			t.Errorf("%s: got %q, want %q", retry, changes, want)
		}
	}
}

func TestABrokenSceneNamesItsSafeguard(t *testing.T) {
	if on, off := find(t, "scene=castle").Subtitle, find(t, "scene=castle&break=1").Subtitle; on != "" || off != "Safeguard off: rollback." {
		t.Errorf("got %q and %q", on, off)
	}
}

// auditAfter adds an audit to a run, and returns its answer. It requires that the run before it is unchanged.
func auditAfter(t *testing.T, start string, run *workbench.Trace) string {
	t.Helper()
	audited := follow(t, start+"&move=audit", run.Decisions()...)
	before, all := allSeen(run), allSeen(audited)
	if !slices.Equal(all[:len(before)], before) || !audited.Last().AtRest || (audited.Broken() == nil) != (run.Broken() == nil) {
		t.Fatalf("%s: the audit changes\n%v\ninto\n%v%v", start, run, audited, audited.Broken())
	}
	return all[len(all)-1].Detail
}

func TestAnAuditAsksAll64(t *testing.T) {
	for start, steps := range map[string]int{"fen=&move=e4": 1, "fen=&move=e4&retry=1": 3} {
		audited := follow(t, start+"&move=audit")
		audited.Steps = audited.Steps[len(follow(t, start).Steps):]
		count := map[string]int{}
		for _, m := range allSeen(audited) {
			count[m.Name]++
			count[m.Name+" "+m.Detail]++
			count["icons"] += len(m.Icon)
		}
		got := fmt.Sprint(len(audited.Steps), count["call Audit"], count["what_am_i"], count["i_am"], count["icons"], count["answer ok"])
		if want := fmt.Sprint(steps, 1, 64, 64, 32, 1); got != want {
			t.Errorf("%s: got %s, want %s in\n%v", start, got, want, audited)
		}
	}
}

func TestAnAuditFollowsEachSceneOfChess(t *testing.T) {
	answers := map[string]string{
		"scene=late&break=1":   "a4 is blank according to the mirror, but white rook according to its actor",
		"scene=castle&break=1": "e1 is white king according to the mirror, but blank according to its actor",
	}
	for _, scene := range Scenes {
		if scene.game != nil {
			answers["scene="+scene.Name] = "ok"
		}
	}
	for start, want := range answers {
		plain, audited := find(t, start), find(t, start+"&move=audit")
		if !slices.Equal(plain.Script, audited.Script) || asJSON(plain.Notes) != asJSON(audited.Notes) {
			t.Errorf("%s: the audit changes the script or its notes", start)
		}
		if got := auditAfter(t, start, scripted(t, start)); !strings.Contains(got, want) {
			t.Errorf("%s: the audit says %q, want %q", start, got, want)
		}
	}
}

func TestAnAuditFollowsAnyRun(t *testing.T) {
	for _, start := range []string{"fen=&move=e4", "fen=&move=e4&move=undo&retry=1", "fen=&move=audit&move=e4&move=audit&retry=1"} {
		for seed := range uint64(testkit.Size(5, 200)) {
			if got := auditAfter(t, start, atRandom(t, start, seed)); got != "ok" {
				t.Errorf("%s with the seed %d: the audit says %q", start, seed, got)
			}
		}
	}
}

func TestAnAuditAddsLittleToASearch(t *testing.T) {
	testkit.RaceOnlyLong(t, "is slow there, and runs one actor at a time")
	for _, start := range []string{"fen=&move=e4", "fen=&move=e4&retry=1", "scene=castle&break=1"} {
		var results [2]workbench.Result
		for i, audit := range []string{"", "&move=audit"} {
			var err error
			results[i], err = workbench.Search(t.Context(), find(t, start+audit).Program, workbench.Options{Faults: 1})
			if err != nil {
				t.Fatal(err)
			}
		}
		t.Log(results[0].States, results[1].States)
		if results[0].Holds != results[1].Holds || results[1].States > 3*results[0].States {
			t.Errorf("%s:\n%v\n%v", start, results[0], results[1])
		}
	}
}

func TestAuditsHaveALimitOfTheirOwn(t *testing.T) {
	most := "fen=&retry=1" + strings.Repeat("&move=e4&move=audit&move=undo&move=audit", maxMoves/2)
	if err := follow(t, most).Broken(); err != nil {
		t.Error(err)
	}
	for start, want := range map[string]string{most + "&move=audit": "at most 8 audits", "scene=transfer&move=audit": "no mirror to audit"} {
		if _, err := Find(start); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", start, err, want)
		}
	}
}
