// Package workbench runs ordinary protoactor-go actors one message at a time,
// so that a run can be watched, rewound, forked and searched. It knows no chess.
//
// A [Program] spawns actors, sends their opening messages and adds checks. A run
// of it is a list of [Decision]s: which message arrives next, when time passes,
// which [Fault] strikes.
//
//   - [Serve] shows a program in the browser.
//   - [Search] tries every run, and [Check] does so in a test.
//   - [Replay] plays one run again.
//
// The actors run on protoactor's own runtime, with a mailbox and a clock of the
// workbench's. docs/workbench.md is the manual, and docs/workbench-design.md
// says how the package works.
package workbench
