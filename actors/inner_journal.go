package actors

import (
	"cmp"
	"slices"

	"google.golang.org/grpc/codes"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// innerJournal is a Journal in the types of the internal packages, which cannot
// import this one. Entries are never rewritten, so it upgrades old ones as they are read.
type innerJournal struct{ Journal }

func (j innerJournal) Create(first *journalv1.Entry, done func(*journalv1.Entry, error)) {
	j.Journal.Create(first, func(stored *journalv1.Entry, err error) { done(upgrade([]*journalv1.Entry{stored})[0], err) })
}

func (j innerJournal) Open(id string, done func(uint64, []*journalv1.Entry, error)) {
	j.Journal.Open(id, func(epoch uint64, entries []*journalv1.Entry, err error) { done(epoch, upgrade(entries), err) })
}

func (j innerJournal) Read(id string, from uint64, limit int, done func([]*journalv1.Entry, error)) {
	j.Journal.Read(id, from, limit, func(entries []*journalv1.Entry, err error) { done(upgrade(entries), err) })
}

// upgrade leaves what it is given as it was. Only a read from version 1 has the tags.
func upgrade(entries []*journalv1.Entry) []*journalv1.Entry {
	old := func(entry *journalv1.Entry) bool { return api.LacksResult(entry.GetEvent().GetGame()) }
	if !slices.ContainsFunc(entries, old) {
		return entries
	}
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if old(entry) {
			entries[i] = proto.CloneOf(entry)
			entries[i].Event.Game = api.Upgrade(entry.Event.Game, entries[0].GetTags())
		}
	}
	return entries
}

func (j innerJournal) List(cursor uint64, limit int, search *api.Search, done func([]*boarddv1.Game, uint64, error)) {
	upgraded := map[string]*boarddv1.Game{}
	keep := func(game *boarddv1.Game, tags func() []*boarddv1.Tag) bool {
		if !api.LacksResult(game) {
			return search.Matches(game, tags)
		}
		created := tags()
		game = api.Upgrade(game, created)
		if !search.Matches(game, func() []*boarddv1.Tag { return created }) {
			return false
		}
		upgraded[game.Id] = game
		return true
	}
	finish := func(games []*boarddv1.Game, next uint64, err error) {
		for i, game := range games {
			games[i] = cmp.Or(upgraded[game.Id], game)
		}
		done(games, next, err)
	}
	if searcher, ok := j.Journal.(Searcher); ok {
		searcher.Search(cursor, limit, search.Likely, keep, finish)
	} else {
		j.Journal.List(cursor, limit, keep, finish)
	}
}

func (j innerJournal) Delete(deletion api.Deletion, done func(bool, error)) {
	j.Journal.Delete(Deletion(deletion), done)
}

var errNoFeed = api.Refuse(codes.Unimplemented, "NO_FEED", "this journal is no Feeder, and keeps no order of its changes")

func (j innerJournal) Changes(after uint64, limit int, done func(*journalv1.Changes, error)) {
	feeder, ok := j.Journal.(Feeder)
	if !ok {
		done(nil, errNoFeed)
		return
	}
	feeder.Changes(after, limit, func(page *journalv1.Changes, err error) {
		upgradeChanges(page.GetChanges())
		done(page, err)
	})
}

// Latest is called only once Changes has succeeded.
func (j innerJournal) Latest(ids []string, done func([]*journalv1.Change, error)) {
	j.Journal.(Feeder).Latest(ids, func(changes []*journalv1.Change, err error) {
		upgradeChanges(changes)
		done(changes, err)
	})
}

func upgradeChanges(changes []*journalv1.Change) {
	for _, change := range changes {
		change.Event.Game = api.Upgrade(change.Event.Game, change.Tags)
	}
}
