// Package conformance tests that what the workbench says is true of protoactor's
// real runtime. It has only tests, and they use only what the workbench exports.
//
// Most of them pair a faulty program, whose bad run a search must find, with a
// sound twin that must hold. The differential test runs small programs on stock
// protoactor, and requires that a search reaches every outcome that it sees there.
package conformance
