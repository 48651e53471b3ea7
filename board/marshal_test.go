package board

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
)

type marshalled struct {
	Position Position
	Quad     Quad
	Moves    []Move
	Seen     map[Key]int
}

func TestJSONForms(t *testing.T) {
	p := mustFEN(t, "r3k3/1P6/8/3pP3/8/8/8/4K2R w K d6 0 9")
	value := marshalled{Position: p, Quad: p.Quad(), Moves: []Move{{}}, Seen: map[Key]int{p.Key(): 1}}
	for _, text := range []string{"e6", "exd6", "bxa8=N", "O-O", "Rh8"} {
		m, err := p.ParseMove(text)
		if value.Moves = append(value.Moves, m); err != nil {
			t.Fatal(err)
		}
	}
	const want = `{"Position":"r3k3/1P6/8/3pP3/8/8/8/4K2R w K d6 0 9","Quad":"r3k3/1P6/8/3pP3/8/8/8/4K2R",` +
		`"Moves":["0000","e5e6","e5xpd6ep","b7xra8n","Ke1xRh1","Rh1h8"],"Seen":{"r3k3/1P6/8/3pP3/8/8/8/4K2R w H d6":1}}`
	if got, err := json.Marshal(value); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	for _, bad := range []string{`{"Position":"8/8"}`, `{"Quad":"9"}`, `{"Moves":["Nf3"]}`, `{"Seen":{"x":1}}`} {
		if json.Unmarshal([]byte(bad), &value) == nil {
			t.Errorf("%s was read", bad)
		}
	}
}

func TestJSONReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 0))
	values := []marshalled{{}, {Position: mustFEN(t, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -")}}
	for number := 518; len(values) < 3000; number = random.IntN(960) {
		p, _ := Chess960Position(number)
		for moves := p.Moves(); len(moves) > 0 && p.MoveNumber() < 80; moves = p.Moves() {
			values = append(values, marshalled{p, p.Quad(), moves, map[Key]int{p.Key(): 1}})
			p.Make(moves[random.IntN(len(moves))])
		}
	}
	for _, want := range values {
		var got marshalled
		text, err := json.Marshal(want)
		if err == nil {
			err = json.Unmarshal(text, &got)
		}
		if want.Position.castling == 0 {
			want.Position.chess960 = false
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s reads back as %+v, %v", text, got, err)
		}
	}
}

func TestAKnightsMoveIsNoPawns(t *testing.T) {
	if m := new(Move); m.UnmarshalText([]byte("g1f3")) == nil {
		t.Errorf("it reads %v", m)
	}
}

func TestAKeyIgnoresOnlyTheCounters(t *testing.T) {
	key := mustFEN(t, "4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 9").Key()
	for fen, same := range map[string]bool{
		"4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 40": true,
		"4k3/8/8/3pP3/8/8/8/4K2R w K - 0 9":   false,
		"4k3/8/8/3pP3/8/8/8/4K2R w - d6 0 9":  false,
		"3k4/8/8/3pP3/8/8/8/4K2R w K d6 0 9":  false,
	} {
		if (mustFEN(t, fen).Key() == key) != same {
			t.Errorf("%s: want the same key: %v", fen, same)
		}
	}
	p := StartPosition()
	if passed := p.After(Move{}); passed.Key() == p.Key() || passed.After(Move{}).Key() != p.Key() {
		t.Errorf("a null move leads to %v", passed)
	}
}
