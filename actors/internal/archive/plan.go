package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

const (
	// Some files have thousands of games of one pairing. A game is compared with so many, the oldest and the newest.
	maxCandidates = 64
	// What one import remembers of its candidates, counted in plies and earlier scores.
	maxRemembered  = 1 << 20
	entriesPerRead = 256
)

// plan is what is to be done with a game of a file.
type plan struct {
	id      string
	action  action
	known   *uint32 // for a creation: how many games of the pairing it was chosen among
	warning string
}

type action int

const (
	create action = iota // unless the id is taken
	keep
	update
)

// planner makes the plans of one file, in the file's order. No two of its games get the same id.
type planner struct {
	journal    storage.Journal
	pairings   map[search.Pairing]*pairedGames
	taken      map[string]bool // by the file's earlier games
	candidates map[string]*candidate
	remembered int
}

// pairedGames is the games of one pairing.
type pairedGames struct {
	all  map[string]bool // stored, or being created
	free []string        // those that are not taken, oldest first
}

func newPlanner(journal storage.Journal, earlierIDs []string) *planner {
	p := &planner{journal: journal, pairings: map[search.Pairing]*pairedGames{}, taken: map[string]bool{}, candidates: map[string]*candidate{}}
	for _, id := range earlierIDs {
		p.taken[id] = true
	}
	return p
}

// takeCopies is for a caller who names no ids, and says only how many games just like a score were in earlier parts.
func (p *planner) takeCopies(s *score, earlier uint32) {
	for n := range min(earlier, maxCandidates/2) {
		p.taken[s.id(n)] = true
		p.taken[s.id(earlier-1-n)] = true
	}
}

// lookUp finds the stored games of some scores' pairings, with one call of the journal.
func (p *planner) lookUp(ctx context.Context, scores []*score) error {
	var pairings []search.Pairing
	for _, s := range scores {
		if s.paired && p.pairings[s.pairing] == nil {
			p.pairings[s.pairing] = &pairedGames{all: map[string]bool{}}
			pairings = append(pairings, s.pairing)
		}
	}
	return p.read(ctx, pairings)
}

func (p *planner) read(ctx context.Context, pairings []search.Pairing) error {
	if len(pairings) == 0 {
		return nil
	}
	found, err := host.Wait(ctx, func(done func([][]string, error)) { p.journal.Imports(pairings, done) })
	if err != nil {
		return cmp.Or[error](ctx.Err(), storage.ReadError("", err))
	}
	for i, ids := range found {
		games := p.pairings[pairings[i]]
		for _, id := range ids {
			games.all[id] = true
		}
		games.free = slices.DeleteFunc(ids, func(id string) bool { return p.taken[id] })
	}
	return nil
}

// replan makes a new plan in place of one that somebody else's change has overtaken.
func (p *planner) replan(ctx context.Context, s *score, failed plan) (plan, error) {
	if !s.paired {
		return failed, nil
	}
	delete(p.taken, failed.id)
	delete(p.pairings[s.pairing].all, failed.id)
	clear(p.candidates)
	if err := p.read(ctx, []search.Pairing{s.pairing}); err != nil {
		return plan{}, err
	}
	return p.plan(ctx, s, nil)
}

// plan needs the score to have been looked up. The next scores of its file help where a pairing has several games.
func (p *planner) plan(ctx context.Context, s *score, next []*score) (plan, error) {
	id := s.id(s.copy)
	if !s.paired {
		return plan{id: id}, nil
	}
	games := p.pairings[s.pairing]
	// A game that was created with a result has had no other score, so it need not be read.
	if s.recorded && games.all[id] && !p.taken[id] {
		return p.take(games, plan{id: id, action: keep}), nil
	}
	candidates, err := p.load(ctx, games.free)
	if err != nil {
		return plan{}, err
	}
	later := slices.DeleteFunc(slices.Clone(next), func(other *score) bool { return !other.paired || other.pairing != s.pairing })
	var warning string
	switch c := match(s, candidates, later); {
	case c == nil:
	case c.isSparedFrom(s):
		warning = fmt.Sprintf("%s stays as it is, since the file's game has no result or * after its moves, and may be cut off", c.id)
		return p.take(games, plan{id: c.id, action: keep, warning: warning}), nil
	case c.canUpdateTo(s) && (c.behind || c.content != s.content):
		return p.take(games, plan{id: c.id, action: update}), nil
	case c.covers(s):
		if c.content != s.content && !c.agreesWith(s) {
			warning = fmt.Sprintf("%s has ended with other moves, and stays as it is", c.id)
		}
		return p.take(games, plan{id: c.id, action: keep, warning: warning}), nil
	case c.changedOnServer:
		warning = fmt.Sprintf("%s has been changed on the server, so the file's game is stored beside it", c.id)
	case c.isPrefixOf(&s.outline) || s.isPrefixOf(&c.outline):
		warning = fmt.Sprintf("%s has the same tags and has ended, so the file's game is stored beside it", c.id)
	}

	// An id is made from a game's first score, so one that has grown since may still have this one.
	for copies := s.copy + 1; games.all[id]; copies++ {
		id = s.id(copies)
	}
	creation := plan{id: id, warning: warning}
	if len(games.all) < maxCandidates { // the journal counts them again for each creation
		creation.known = new(uint32(len(games.all)))
	}
	return p.take(games, creation), nil
}

func (p *planner) take(games *pairedGames, chosen plan) plan {
	p.taken[chosen.id], games.all[chosen.id] = true, true
	if i := slices.Index(games.free, chosen.id); i >= 0 {
		games.free = slices.Delete(games.free, i, i+1)
	}
	return chosen
}

// load leaves out the games that are damaged, or have just been deleted.
func (p *planner) load(ctx context.Context, ids []string) (candidates []*candidate, err error) {
	if len(ids) > maxCandidates {
		ids = slices.Concat(ids[:maxCandidates/2], ids[len(ids)-maxCandidates/2:])
	}
	if p.remembered > maxRemembered {
		clear(p.candidates)
		p.remembered = 0
	}
	for _, id := range ids {
		c := p.candidates[id]
		if c == nil {
			c, err = readCandidate(ctx, p.journal, id)
			if errors.Is(err, storage.ErrNotFound) || errors.Is(err, storage.ErrDamaged) {
				continue
			}
			if err != nil {
				return nil, cmp.Or[error](ctx.Err(), storage.ReadError(id, err))
			}
			p.candidates[id] = c
			p.remembered += len(c.moves) + len(c.earlier)
		}
		candidates = append(candidates, c)
	}
	return candidates, nil
}

// readCandidate reads the journal and does not wake the game, which would be a write.
func readCandidate(ctx context.Context, journal storage.Journal, id string) (*candidate, error) {
	source := &imports.Source{}
	var scores []api.Digest
	for from, more := uint64(1), true; more && !source.ChangedOnServer; from += entriesPerRead {
		entries, err := host.Wait(ctx, func(done func([]*journalv1.Entry, error)) { journal.Read(id, from, entriesPerRead, done) })
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			source = source.After(entry)
			if entry.Score != "" {
				scores = append(scores, api.DigestOf([]byte(entry.Score)))
			} else if digest := entry.GetRevision().GetDigest(); len(digest) == len(api.Digest{}) {
				scores = append(scores, api.Digest(digest))
			}
		}
		more = len(entries) == entriesPerRead
	}
	latest, err := storedScore(source.Score())
	if err != nil {
		return nil, err
	}
	return &candidate{outline: latest.outline, id: id, earlier: scores, behind: source.Behind, changedOnServer: source.ChangedOnServer}, nil
}
