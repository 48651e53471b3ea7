// Package actors plays games of chess on square actors.
//
// [Games] is the set of live games. Each is a supervisor with 65 children, the
// 64 squares and a coordinator, behind a queue of calls. A call is a request
// message of the public API, and its answer is the matching response.
//
// This package is only the face that the server sees. The design itself is in four
// packages that know nothing of a server: square, actors/game, actors/coordinator and
// actors/plain. The server's parts are under actors/internal, where each imports only those above it:
//
//   - api: what a request is, and how it is refused;
//   - access: who may send a request;
//   - timecontrol: time controls and clock comments, read and written;
//   - tags: a game's PGN tags, and their edits;
//   - search: finding stored games;
//   - storage: what a journal must do;
//   - clocks: a game's two clocks as a value;
//   - imports: how an imported game stands to its file;
//   - view: a game in the API's terms, and as PGN;
//   - state: a hosted game as a value, with its changes and their replay;
//   - hosting: the pure step around the coordinator;
//   - stepper: recording, holding and stepping messages, with no chess;
//   - live: which games are awake and which must sleep, with no chess;
//   - host: each live game's queue, and carrying out effects;
//   - watch, feed, archive and inspect: one game's changes, those of all games, imports, and the debugger and traces.
//
// Package actors/workbench replays and searches runs of any actors, and of these.
package actors
