package piece

import (
	"fmt"
	"strings"
)

// Square is one of the 64 squares: a1 is 0, b1 is 1 and h8 is 63.
type Square uint8

// The squares, rank by rank.
const (
	A1, B1, C1, D1, E1, F1, G1, H1 Square = 8 * iota, 8*iota + 1, 8*iota + 2, 8*iota + 3, 8*iota + 4, 8*iota + 5, 8*iota + 6, 8*iota + 7
	A2, B2, C2, D2, E2, F2, G2, H2
	A3, B3, C3, D3, E3, F3, G3, H3
	A4, B4, C4, D4, E4, F4, G4, H4
	A5, B5, C5, D5, E5, F5, G5, H5
	A6, B6, C6, D6, E6, F6, G6, H6
	A7, B7, C7, D7, E7, F7, G7, H7
	A8, B8, C8, D8, E8, F8, G8, H8
)

// At returns the square on a file and a rank, both counted from 0.
func At(file, rank int) Square { return Square(rank<<3 | file) }

// File returns the square's file: 0 for a, 7 for h.
func (s Square) File() int { return int(s & 7) }

// Rank returns the square's rank: 0 for the first, 7 for the eighth.
func (s Square) Rank() int { return int(s >> 3) }

const squareNames = "a1b1c1d1e1f1g1h1a2b2c2d2e2f2g2h2a3b3c3d3e3f3g3h3a4b4c4d4e4f4g4h4" +
	"a5b5c5d5e5f5g5h5a6b6c6d6e6f6g6h6a7b7c7d7e7f7g7h7a8b8c8d8e8f8g8h8"

// String returns the square's name, such as "e4".
func (s Square) String() string {
	if s > H8 {
		return "??"
	}
	return squareNames[2*s : 2*s+2]
}

// ParseSquare reads a name such as "e4" or "E4". Spaces around it are ignored.
func ParseSquare(text string) (Square, error) {
	if name := strings.TrimSpace(text); len(name) == 2 {
		file, rank := (name[0]|0x20)-'a', name[1]-'1'
		if file < 8 && rank < 8 {
			return At(int(file), int(rank)), nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a square: write a file a-h and a rank 1-8, such as e4", text)
}
