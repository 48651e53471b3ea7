package board

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	castles  = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -"
	promotes = "1r5k/P7/8/8/8/8/8/4K3 w"
	passant  = "4k3/8/8/3pP3/8/8/8/4K3 w - d6"
	bFile    = "4k3/8/8/8/8/2n5/1P1B4/4K3 w"
	queens   = "1k6/8/8/8/4Q2Q/8/8/K6Q w"
)

// typedMoves has, for a position, each move's SAN and other ways to type it.
var typedMoves = map[string]map[string][]string{
	"": {
		"e4":  {"e2e4", "e2-e4", "E2E4", "E4", " e2 e4 ", "Pe4", "Pe2e4", "Pe2-e4", "e2–e4", "1. e4", "1.e4!?", "e4+", "♙e4", "ee4"},
		"f3":  {"♙f3", "Pf2f3"},
		"b4":  {"B4", "b2b4", "B2B4", "b2-b4"},
		"Nc3": {"b1c3", "nc3", "Nbc3", "N1c3", "Nb1c3", "Nb1-c3", "♘c3", "♞\ufe0ec3", "NC3"},
	},
	castles: {
		"O-O":   {"0-0", "o-o", "OO", "e1g1", "e1h1", "Ke1-g1", "O–O", "0-0+", "12. 0-0"},
		"O-O-O": {"0-0-0", "OOO", "e1c1", "e1a1"},
		"Rxa8+": {"Ra8", "a1a8", "a1xa8", "R:a8", "R×a8", "Raxa8#"},
	},
	promotes: {
		"a8=Q":    {"a8Q", "a8q", "a7a8q", "a8(Q)", "a8/Q", "a7-a8=Q", "a8=♕"},
		"axb8=B":  {"ab8B", "a7b8b", "axb8=b"},
		"axb8=R+": {"xb8R"},
	},
	passant:                     {"exd6": {"ed6", "exd6 e.p.", "exd6ep", "exd6e.p.+", "exd6+ e.p.", "exd6 (ep)", "e5d6", "EXD6", "♙xd6"}},
	bFile:                       {"bxc3": {"bc3", "b2c3"}, "Bxc3": {"Bc3", "B2c3", "bdc3"}, "Be3": {"be3"}},
	queens:                      {"Qh4e1": {"h4e1"}, "Q1e1": {"Qh1e1"}, "Qee1": {"e4e1"}},
	"4k3/8/8/8/8/8/8/RK5R w HA": {"O-O": {"b1h1", "b1g1"}, "O-O-O": {"b1a1"}, "Kc1": {"b1c1"}},
	"4k3/8/8/8/8/8/8/6KR w H":   {"O-O": {"g1h1", "g1g1"}},
}

func TestMovesAsPeopleTypeThem(t *testing.T) {
	for fen, moves := range typedMoves {
		p := mustFEN(t, fen)
		for san, spellings := range moves {
			for _, text := range append(spellings, san) {
				if m, err := p.ParseMove(text); err != nil || p.SAN(m) != san {
					t.Errorf("%q in %v: got %v, %v; want %s", text, p, m, err, san)
				}
			}
		}
	}
}

func TestUnreadableMoves(t *testing.T) {
	for _, text := range []string{"", "e", "e9", "hello", "O", "O-O-O-O", "1-0", "--", "Zf3", "e2e4e5", "e2e4 e7e5", strings.Repeat(" ", 70) + "e4"} {
		_, err := StartPosition().ParseMove(text)
		if unreadable := new(NotationError); !errors.As(err, &unreadable) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestForeignPieceLettersAreRefusedByName(t *testing.T) {
	// Nearly each would be legal, as a pawn's move or that of the piece on the square that it seems to name.
	p := mustFEN(t, "4k3/P7/8/4p3/3P2N1/8/2P2P2/1NB1K1N1 w")
	for _, text := range []string{
		"Cc3", "Ff4", "Dxe5", "De5", "D:e5+", "C1d2", "CC3", "cc3", "pf3", "Pf3", "Pdxe5", "1. Cc3!", "Sf3", "Lg5", "Td1", "Фd4", "Крe2", "a8=D", "a8T",
	} {
		_, err := p.ParseMove(text)
		if unreadable := new(NotationError); !errors.As(err, &unreadable) || !strings.Contains(err.Error(), "piece letters are English") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestIllegalMovesAreExplained(t *testing.T) {
	for _, c := range []struct {
		fen, move string
		rule      Rule
		why       string
	}{
		{"", "e4e5", NoPiece, "there is no piece on e4"},
		{"", "Ne2e4", NoPiece, "e2 holds a pawn, not a knight"},
		{"", "e7e5", WrongTurn, "it is White's move, and the pawn on e7 is black"},
		{"", "e5", CannotReach, "it is White's move, and no white pawn can go to e5"},
		{"", "g1g3", CannotReach, "a knight cannot go from g1 to g3"},
		{"", "Bf4", Blocked, "the bishop on c1 is blocked by the pawn on d2"},
		{"", "Nd2", OwnPiece, "the knight on b1 cannot capture its own side's pawn on d2"},
		{"", "exd3", NothingToCapture, "the pawn on e2 has nothing to capture on d3"},
		{"", "O-O", Blocked, "castling is blocked by the bishop on f1 and the knight on g1"},
		{"", "e2e4q", BadPromotion, "only a pawn that reaches the last rank promotes"},
		{"4k3/8/8/4p3/3PP3/8/8/4K3 w", "e5", Blocked, "the pawn on e4 is blocked by the pawn on e5"},
		{"4k3/8/8/8/1b6/2N5/8/4K3 w", "Ne4", Pinned, "the knight on c3 is pinned by the bishop on b4"},
		{"4r1k1/8/8/8/8/8/P7/4K3 w", "a3", KingInCheck, "the king on e1 would still be in check from the rook on e8"},
		{"4r1k1/8/8/8/8/8/4K3/8 w", "Ke1", IntoCheck, "the king would be in check on e1 from the rook on e8"},
		{"4kr2/8/8/8/8/8/8/4K2R w K", "O-O", CastlingThroughCheck, "castling passes through f1, which the rook on f8 attacks"},
		{"4k1r1/8/8/8/8/8/8/4K2R w K", "O-O", IntoCheck, "the king would be in check on g1 from the rook on g8"},
		{"3kr3/8/8/8/8/8/8/4K2R w K", "e1g1", KingInCheck, "the king cannot castle out of check from the rook on e8"},
		{"4k3/8/8/8/8/8/8/R3K2R w K", "e1a1", NoCastlingRight, "White has no right to castle queenside"},
		{"4k3/8/8/8/8/8/8/RR2K3 w B", "e1a1", NoCastlingRight, "the rook on a1 has no right to castle"},
		{"4k3/8/8/8/8/8/8/qRK5 w B", "O-O-O", IntoCheck, "the king would be in check on c1 from the queen on a1"},
		{"8/8/8/8/k1Pp3R/8/8/4K3 b - c3", "dxc3", Pinned, "capturing en passant would expose the king on a4 to the rook on h4"},
		{"4k3/8/8/3pP3/8/8/8/4K3 w", "exd6", NothingToCapture, "the pawn on d5 can be taken en passant only straight after a double step"},
		{promotes, "a8", PromotionRequired, "the promotion names no piece: write a8=Q, a8=R, a8=B or a8=N"},
		{promotes, "a8=K", BadPromotion, "a pawn cannot become a king: write a8=Q, a8=R, a8=B or a8=N"},
		{"4k3/8/8/8/8/5N2/8/1N2K3 w", "Nd2", AmbiguousMove, "the move is ambiguous, as the knight on b1 and the knight on f3 can go to d2: write Nbd2 or Nfd2"},
		{"4k3/8/8/8/8/8/8/4KB2 w", "bc4", CannotReach, "it is White's move, and no white pawn can go to c4 from there (for the bishop, write Bc4)"},
	} {
		_, err := mustFEN(t, c.fen).ParseMove(c.move)
		if why := new(IllegalMoveError); !errors.As(err, &why) || why.Rule != c.rule || why.Error() != c.why {
			t.Errorf("%s in %q: got %s: %v", c.move, c.fen, why.Rule, err)
		}
	}
}

func FuzzParseMove(f *testing.F) {
	for fen, moves := range typedMoves {
		for _, spellings := range moves {
			for _, text := range spellings {
				f.Add(fen, uint64(len(text)), text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, fen string, seed uint64, text string) {
		p, err := ParseFEN(fen)
		if err != nil {
			p = randomPosition(rand.New(rand.NewPCG(seed, 0)))
		}
		m, err := p.ParseMove(text)
		if err != nil {
			if unreadable, why := new(NotationError), new(IllegalMoveError); !errors.As(err, &unreadable) && !errors.As(err, &why) {
				t.Fatalf("an error of type %T", err)
			}
			return
		}
		if again, err := p.ParseMove(p.SAN(m)); !p.IsLegal(m) || err != nil || again != m {
			t.Fatalf("%q in %v gives %v, whose SAN gives %v, %v", text, p, m, again, err)
		}
	})
}
