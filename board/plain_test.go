package board

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/boardd/boardd/piece"
)

// plainPrefixes returns what may stand before a target square, sensible or not.
func plainPrefixes() (prefixes []string) {
	for _, letter := range []string{"", "N", "B", "R", "Q", "K"} {
		for _, hint := range append(strings.Split("abcdefgh12345678B", ""), "", "e1") {
			prefixes = append(prefixes, letter+hint, letter+hint+"x")
		}
	}
	return prefixes
}

func TestThePlainPathAgreesWithTheGeneralOne(t *testing.T) {
	random, prefixes, taken := rand.New(rand.NewPCG(64, 0)), plainPrefixes(), 0
	for range 500 {
		p := randomPosition(random)
		for to := range anywhere.Squares() {
			for _, prefix := range prefixes {
				text := prefix + to.String()
				plain, ok := p.plainMove(text)
				if !ok {
					continue
				}
				taken++
				intent, unread := p.readIntent(text)
				if general, err := p.Judge(intent); unread != nil || err != nil || general != plain {
					t.Fatalf("%s in %v: the plain path gives %v, the general one %v, %v, %v", text, p, plain, general, unread, err)
				}
			}
		}
	}
	if taken == 0 {
		t.Fatal("the plain path took no move")
	}
}

func TestThePlainPathTakesEveryOrdinaryMove(t *testing.T) {
	random := rand.New(rand.NewPCG(64, 1))
	for range 500 {
		p := randomPosition(random)
		for _, m := range p.Moves() {
			san := p.SAN(m)
			special := m.IsCastling() || m.IsEnPassant() || m.Promotion() != piece.None || strings.Contains(san, m.From().String())
			if plain, ok := p.plainMove(san); !special && (!ok || plain != m) {
				t.Fatalf("%s in %v: got %v, %v", san, p, plain, ok)
			}
		}
	}
}
