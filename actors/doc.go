// Package actors plays games of chess on square actors.
//
// [Games] is the set of live games. Each is a supervisor with 65 children, the
// 64 squares and a coordinator, behind a queue of calls. A call is a request
// message of the public API, and its answer is the matching response.
//
// To follow one move, read in this order:
//
//   - games.go, live.go and game.go: the call finds its game and waits its turn;
//   - coordinator.go: what the coordinator does with each message;
//   - move.go: the move, from testmove to the answer;
//   - commit.go: the journal append that makes it real;
//   - recover.go: what happens when any of that fails.
//
// The ledger (ledger.go) is the coordinator's knowledge as plain data, and
// knows nothing of actors.
package actors
