// Package board is the rules of chess and Chess960. It has no actors and does
// no I/O, and can be imported by itself.
//
// It has three layers, each usable without the next:
//
//   - [Bitboard] and [Quad] hold pieces. Quads form a monoid under XOR in
//     which each value is its own inverse, so a [Move] is a delta and undoing
//     it is the same delta.
//   - A [Position] is a valid arrangement with a side to move. It generates,
//     makes and unmakes legal moves without allocating, reads and writes FEN,
//     SAN and UCI, and says in chess terms why a move is illegal.
//   - A [Game] adds the past: repetition, undo and redo, and the outcome. Its
//     state is its type ([New], [InPlay] or [Finished]), so moving in a finished
//     game does not compile.
package board
