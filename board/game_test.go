package board

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardd/boardd/piece"
)

func play(t *testing.T, game Game, moves string) (Game, Effect) {
	t.Helper()
	var effect Effect
	for text := range strings.FieldsSeq(moves) {
		open, ok := game.(Unfinished)
		if !ok {
			t.Fatalf("the game ended before %s", text)
		}
		var err error
		if game, effect, err = open.PlayText(text, nil); err != nil {
			t.Fatal(err)
		}
	}
	return game, effect
}

func TestEffectsAndOutcomes(t *testing.T) {
	const shuffle = "Nf3 Nf6 Ng1 Ng8 "
	for _, c := range []struct {
		fen, moves string
		effect     Effect
		outcome    string
	}{
		{"", "e4", EffectOrdinary, ""},
		{"", "e4 f6 Qh5", EffectCheck, ""},
		{"", "f3 e5 g4 Qh4", EffectCheckmate, "Black wins by checkmate"},
		{"", shuffle, EffectOrdinary, ""},
		{"", shuffle + shuffle, EffectThreefold, ""},
		{"", strings.Repeat(shuffle, 4), EffectDraw, "draw by fivefold repetition"},
		{castles, "Rb1 Rb8 Ra1 Ra8 Rb1 Rb8 Ra1 Ra8", EffectOrdinary, ""}, // the first had more rights
		{"7k/8/8/6Q1/8/8/8/K7 w", "Qg6", EffectStalemate, "draw by stalemate"},
		{"7k/8/8/8/8/8/p7/K6N w", "Kxa2", EffectDraw, "draw by insufficient material"},
		{"6nk/8/8/8/8/8/p7/K6N w", "Kxa2", EffectOrdinary, ""},
		{"5b1k/8/8/8/8/8/p7/KB6 w", "Kxa2", EffectOrdinary, ""},
		{"6k1/8/6K1/8/8/8/8/R7 w - - 99 120", "Rb1", EffectFiftyMoves, ""},
		{"6k1/8/6K1/8/8/8/8/R7 w - - 149 120", "Rb1", EffectDraw, "draw by seventy-five moves"},
		{"6k1/8/6K1/8/8/8/8/R7 w - - 149 120", "Ra8", EffectCheckmate, "White wins by checkmate"},
		{"R5k1/8/6K1/8/8/8/8/8 b", "", EffectOrdinary, "White wins by checkmate"},
	} {
		game, effect := play(t, GameFrom(mustFEN(t, c.fen), Rules{}), c.moves)
		outcome := ""
		if over, ok := game.(Finished); ok {
			outcome = over.Outcome().String()
		}
		if effect != c.effect || outcome != c.outcome {
			t.Errorf("%+v: got %v, %q", c, effect, outcome)
		}
	}
}

func TestPlayOnPassesAutomaticDraws(t *testing.T) {
	start := mustFEN(t, "7k/8/8/8/8/8/8/K7 w - - 149 120")
	game, _ := play(t, GameFrom(start, Rules{PlayOn: true}), strings.Repeat("Kb1 Kg8 Ka1 Kh8 ", 6))
	if claims := game.(InPlay).Claims(); !slices.Equal(claims, []Ending{ThreefoldRepetition, FiftyMoves}) {
		t.Errorf("claims: %v", claims)
	}
}

func TestUndoAndRedo(t *testing.T) {
	mate, _ := play(t, NewGame(), "f3 e5 g4 Qh4")
	for _, plies := range []int{-1, 0, 5} {
		if _, err := mate.(Finished).Undo(plies); err == nil {
			t.Errorf("undid %d plies", plies)
		}
	}
	start, _ := mate.(Finished).Undo(4)
	if _, isNew := start.(New); !isNew || start.Position() != mate.Start() || start.Undone() != 4 {
		t.Fatalf("undone to a %T in %v", start, start.Position())
	}
	half, _ := start.Redo(2)
	if _, err := half.(InPlay).Redo(3); err == nil {
		t.Error("redid more than was undone")
	}
	if again, _ := half.(InPlay).Redo(2); again != mate {
		t.Errorf("redone to %v", again.Moves())
	}
	if other, _ := play(t, half, "g3"); other.Undone() != 0 || len(other.Moves()) != 3 {
		t.Errorf("a new move leaves %d plies to redo", other.Undone())
	}
}

func TestClaimsAndResignation(t *testing.T) {
	if _, err := NewGame().ClaimDraw(ThreefoldRepetition); err == nil {
		t.Error("claimed a draw at the start")
	}
	game, _ := play(t, NewGame(), "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8")
	if _, err := game.(InPlay).ClaimDraw(FiftyMoves); err == nil {
		t.Error("claimed fifty moves after four")
	}
	if over, err := game.(InPlay).ClaimDraw(ThreefoldRepetition); err != nil || over.Outcome().String() != "draw by threefold repetition" {
		t.Errorf("%v, %v", over.Outcome(), err)
	}
	if got := NewGame().Resign(piece.Black).Outcome().String(); got != "White wins by resignation" {
		t.Error(got)
	}
}

func TestAFallenFlagLosesUnlessTheOtherSideCouldNotMate(t *testing.T) {
	for fen, loses := range map[string]bool{
		"4k3/8/8/8/8/8/8/Q3K3":      false, // a bare king
		"4k1n1/8/8/8/8/8/8/QQ2K3":   false, // a knight against queens
		"4k1n1/8/8/8/8/8/8/R3K3":    true,
		"4k1n1/8/8/8/8/8/P7/Q3K3":   true,
		"1n2k1n1/8/8/8/8/8/8/Q3K3":  true,
		"1b2kb2/8/8/8/8/8/8/R1B1K3": false, // bishops on one colour
		"4kb2/8/8/8/8/8/8/R3KB2":    true,
		"2b1kb2/8/8/8/8/8/8/R3K3":   true,
		"4kb2/8/8/8/8/8/8/N3K3":     true,
		"4kb2/8/8/8/8/8/P7/4K3":     true,
		"4k3/p7/8/8/8/8/8/4K3":      true,
	} {
		outcome := GameFrom(mustFEN(t, fen), Rules{}).(New).TimeOut(piece.White).Outcome()
		if want := map[bool]string{true: "Black wins by timeout", false: "draw by timeout"}[loses]; outcome.String() != want {
			t.Errorf("%s: %v", fen, outcome)
		}
	}
}

func TestPlayRefusesAnotherPositionsMove(t *testing.T) {
	rook, _ := mustFEN(t, "3k4/8/8/8/8/8/4R3/4K3 w").ParseMove("Re4")
	for _, m := range []Move{rook, {}} {
		if _, _, err := NewGame().Play(m); err == nil {
			t.Errorf("played %v", m)
		}
	}
}

// Each marked line of the file must fail to compile, and no other.
func TestMisuseDoesNotCompile(t *testing.T) {
	source, err := os.ReadFile("testdata/misuse/misuse.go")
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for i, line := range strings.Split(string(source), "\n") {
		if strings.HasSuffix(line, "// must not compile") {
			want = append(want, strconv.Itoa(i+1))
		}
	}
	output, _ := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-e", "./testdata/misuse").CombinedOutput()
	for _, match := range regexp.MustCompile(`misuse\.go:(\d+):.*has no field or method`).FindAllSubmatch(output, -1) {
		got = append(got, string(match[1]))
	}
	if len(want) == 0 || !slices.Equal(got, want) || strings.Count(string(output), "misuse.go:") != len(want) {
		t.Errorf("want errors on lines %v, got:\n%s", want, output)
	}
}

func TestNewRulesHoldForNewMovesOnly(t *testing.T) {
	game := GameFrom(mustFEN(t, "k7/8/8/8/8/8/1r6/K7 w"), Rules{PlayOn: true})
	bare, _, _ := game.(New).PlayText("Kxb2", nil)
	undone, _ := WithRules(bare, Rules{}).(InPlay).Undo(1)
	if redone, _ := undone.Redo(1); redone.Position() != bare.Position() {
		t.Fatalf("redone to %v", redone.Position())
	} else if _, goesOn := redone.(InPlay); !goesOn {
		t.Error("the move that was redone has ended the game")
	}
	if again, effect, _ := undone.PlayText("Kxb2", nil); effect != EffectDraw || again.(Finished).Outcome().Result() != "1/2-1/2" {
		t.Errorf("the new move has the effect %v", effect)
	}
}

func TestPass(t *testing.T) {
	passed, err := GameFrom(mustFEN(t, "4k3/8/8/3pP3/8/8/8/R3K3 w Q d6 0 9"), Rules{}).(New).Pass()
	if err != nil || passed.Position().FEN() != "4k3/8/8/3pP3/8/8/8/R3K3 b Q - 1 9" || passed.Moves()[0] != (Move{}) {
		t.Fatalf("got %v, %v", passed, err)
	}
	if _, err := GameFrom(mustFEN(t, "4k3/8/8/8/8/8/8/r3K3 w"), Rules{}).(New).Pass(); err == nil {
		t.Error("a pass answered a check")
	}
	if _, _, err := NewGame().Play(Move{}); err == nil {
		t.Error("the null move is legal")
	}
}
