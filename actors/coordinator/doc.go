// Package coordinator is the protocol of one game. It turns a call into messages
// to the squares, an entry in the journal, and a reply.
//
// Like a square, the coordinator is a pure function, [State.Step], from a state and
// a message to a state and letters. It never waits. It sends its letters, notes in
// its [Phase] what it is waiting for, and returns. Package plain runs it in an actor.
//
// Read the files in this order:
//
//   - messages.go: what comes in, and what goes out;
//   - step.go: the state, and what is done with each message;
//   - ignore.go: which messages are late or repeated;
//   - move.go: testing, moving, verifying and appending;
//   - recover.go: the rollback, and starting from the journal.
//
// The rest can wait for a second reading: castling.go, replace.go, series.go, questions.go, check.go and wrapper.go.
//
// The files use the words of packages square and game, and these:
//
//   - A call is a request on its way through the game. One is served at a time.
//     The client is the actor that hands the calls over, whoever has made the requests.
//   - The journal is the stored list of the game's changes. A change is committed once it
//     is appended there, so that is called the commit point. The version of a game is the number of its entries.
//   - An attempt is one try at a call. It works on a draft, which is a copy of the committed game.
//   - A refusal ends a call, and nothing has changed. A failure ends only an
//     attempt, because an actor or a message has gone wrong, and the call is tried again.
//   - An exchange is one round of messages and their answers. They all carry one stamp.
//   - A square is stale if it may not hold its committed piece. It is then synced.
//   - The supervisor is the actor that restarts one that has crashed. A square or
//     a coordinator then has lost its state. The journal and the client keep theirs.
//   - Each coordinator of a game has a higher incarnation, which is a number, than the one before it.
//     Its stamps are therefore higher too, and squares ignore what the old one has sent.
//   - An epoch does the same for the journal. Opening the journal raises its epoch,
//     and the journal does not store an append that shows an older one.
package coordinator
