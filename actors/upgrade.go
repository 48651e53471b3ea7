package actors

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/tags"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// upgradingJournal gives each game that format 1 stored the fields that it lacks.
// Entries are never rewritten, so that is done each time that they are read.
type upgradingJournal struct{ Journal }

func (j upgradingJournal) Create(first *journalv1.Entry, done func(*journalv1.Entry, error)) {
	j.Journal.Create(first, func(stored *journalv1.Entry, err error) { done(upgrade([]*journalv1.Entry{stored})[0], err) })
}

func (j upgradingJournal) Open(id string, done func(uint64, []*journalv1.Entry, error)) {
	j.Journal.Open(id, func(epoch uint64, entries []*journalv1.Entry, err error) { done(epoch, upgrade(entries), err) })
}

func (j upgradingJournal) Read(id string, from uint64, limit int, done func([]*journalv1.Entry, error)) {
	j.Journal.Read(id, from, limit, func(entries []*journalv1.Entry, err error) { done(upgrade(entries), err) })
}

// upgrade leaves what it is given as it was. Only a read from version 1 has the tags.
func upgrade(entries []*journalv1.Entry) []*journalv1.Entry {
	old := func(entry *journalv1.Entry) bool { return tags.LacksResult(entry.GetEvent().GetGame()) }
	if !slices.ContainsFunc(entries, old) {
		return entries
	}
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if old(entry) {
			entries[i] = proto.CloneOf(entry)
			entries[i].Event.Game = tags.Upgrade(entry.Event.Game, entries[0].GetTags())
		}
	}
	return entries
}

func (j upgradingJournal) List(cursor uint64, limit int, filter Filter, done func([]*boarddv1.Game, uint64, error)) {
	upgrading := upgradingFilter{filter, map[string]*boarddv1.Game{}}
	j.Journal.List(cursor, limit, upgrading, func(games []*boarddv1.Game, next uint64, err error) {
		for i, game := range games {
			games[i] = cmp.Or(upgrading.matched[game.Id], game)
		}
		done(games, next, err)
	})
}

// upgradingFilter shows a filter the upgraded games. It keeps those that match,
// since their tags can be read only while the filter is being asked.
type upgradingFilter struct {
	Filter
	matched map[string]*boarddv1.Game
}

func (f upgradingFilter) Matches(game *boarddv1.Game, readTags func() []*boarddv1.Tag) bool {
	if !tags.LacksResult(game) {
		return f.Filter.Matches(game, readTags)
	}
	created := readTags()
	game = tags.Upgrade(game, created)
	if !f.Filter.Matches(game, func() []*boarddv1.Tag { return created }) {
		return false
	}
	f.matched[game.Id] = game
	return true
}

func (j upgradingJournal) Changes(after Bookmark, limit int, done func(*journalv1.Changes, error)) {
	j.Journal.Changes(after, limit, func(page *journalv1.Changes, err error) {
		upgradeChanges(page.GetChanges())
		done(page, err)
	})
}

func (j upgradingJournal) Latest(ids []string, done func([]*journalv1.Change, error)) {
	j.Journal.Latest(ids, func(changes []*journalv1.Change, err error) {
		upgradeChanges(changes)
		done(changes, err)
	})
}

func upgradeChanges(changes []*journalv1.Change) {
	for _, change := range changes {
		// A journal may share its latest events with the games, so only an old one is written to.
		if tags.LacksResult(change.Event.Game) {
			change.Event.Game = tags.Upgrade(change.Event.Game, change.Tags)
		}
		Anonymize(change) // a node of format 2 may have stored it since the migration
	}
}

// Summarize returns a game's summary from its first and last entries, for a
// [Journal] that has lost it or never had it. It is nil if they hold no game.
func Summarize(first, last *journalv1.Entry) []byte {
	if first.GetEvent().GetGame() == nil || last.GetEvent().GetGame() == nil {
		return nil
	}
	return search.Summarize(last.Event.Game, first.Tags)
}
