package testkit

// Scene is one kind of move, with what it must leave on the squares.
type Scene struct {
	Name, FEN, Before, Move string
	Undone                  uint32 // plies taken back before the move, which is then a redo
	Squares                 map[string]string
}

// Corners is a position with castling, en passant and promotion to hand.
const Corners = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6"

// Scenes has every kind of move. One with no Move and nothing Undone is an undo.
var Scenes = []Scene{
	{Name: "move", Before: "d4 d5", Move: "Bf4", Squares: map[string]string{"c1": "blank", "f4": "WHITE BISHOP c1-f4"}},
	{Name: "capture", Before: "e4 d5", Move: "exd5", Squares: map[string]string{"e4": "blank", "d5": "WHITE PAWN e4-d5xPAWN e2-e4"}},
	{Name: "en passant", FEN: Corners, Move: "exd6", Squares: map[string]string{"e5": "blank", "d5": "blank", "d6": "WHITE PAWN e5-d6xPAWN"}},
	{Name: "promotion", FEN: Corners, Move: "bxa8=N", Squares: map[string]string{"b7": "blank", "a8": "WHITE KNIGHT b7-a8xROOK"}},
	{Name: "castling", FEN: Corners, Move: "O-O", Squares: map[string]string{"e1": "blank", "h1": "blank", "g1": "WHITE KING e1-g1", "f1": "WHITE ROOK h1-f1"}},
	{Name: "castling that swaps", FEN: "4k3/8/8/8/8/8/8/5KR1 w G", Move: "O-O", Squares: map[string]string{"g1": "WHITE KING f1-g1", "f1": "WHITE ROOK g1-f1"}},
	{Name: "castling where the king stays", FEN: "4k3/8/8/8/8/8/8/6KR w H", Move: "O-O", Squares: map[string]string{"g1": "WHITE KING", "f1": "WHITE ROOK h1-f1", "h1": "blank"}},
	{Name: "castling where the rook stays", FEN: "4k3/8/8/8/8/8/8/4KR2 w F", Move: "O-O", Squares: map[string]string{"g1": "WHITE KING e1-g1", "f1": "WHITE ROOK", "e1": "blank"}},
	{Name: "undo", Before: "e4 a6 e5 d5 exd6", Squares: map[string]string{"e5": "WHITE PAWN e4-e5 e2-e4", "d5": "BLACK PAWN d7-d5", "d6": "blank"}},
	{Name: "undo of castling", FEN: "4k3/8/8/8/8/8/8/5KR1 w G", Before: "O-O", Squares: map[string]string{"f1": "WHITE KING", "g1": "WHITE ROOK"}},
	{Name: "redo", Before: "e4 d5 exd5", Undone: 2, Squares: map[string]string{"e4": "blank", "d7": "blank", "d5": "WHITE PAWN e4-d5xPAWN e2-e4"}},
}
