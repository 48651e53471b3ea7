package journal

import journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"

// Discard is a journal whose appends succeed at once and keep nothing, for
// perft and for benchmarks. A game that is woken a second time starts afresh.
type Discard struct{ *Store }

// Append implements [actors.Journal].
func (Discard) Append(_ uint64, _ *journalv1.Entry, done func(error)) { done(nil) }
