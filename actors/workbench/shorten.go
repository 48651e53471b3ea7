package workbench

import (
	"errors"
	"slices"
)

const shortenTurns = 200_000

// shorten leaves steps out of the bad run, and makes slow ones prompt, for as long as it stays bad.
func (s *search) shorten() {
	end := s.turns + shortenTurns
	try := func(script []pathStep) bool {
		path, bad := s.followLoosely(script, len(s.bad))
		better := bad && (len(path) < len(s.bad) || count(path, isSlow) < count(s.bad, isSlow))
		if better {
			s.bad = path
		}
		return better
	}
	for improved := true; improved; {
		improved = false
		for size := len(s.bad) / 2; size > 0; size /= 2 {
			for i := 1; i+size <= len(s.bad) && s.turns < end && s.pause() == nil; i += size {
				improved = try(slices.Delete(slices.Clone(s.bad), i, i+size)) || improved
			}
		}
		for i := 0; i < len(s.bad) && s.turns < end; i++ {
			if s.bad[i].slowly {
				script := slices.Clone(s.bad)
				script[i].slowly = false
				improved = try(script) || improved
			}
		}
	}
}

func isSlow(s pathStep) bool { return s.slowly }

func count(path []pathStep, is func(pathStep) bool) (n int) {
	for _, s := range path {
		if is(s) {
			n++
		}
	}
	return n
}

// followLoosely takes those steps of a script that can be taken, and then goes on in order.
// It reports whether a check breaks within so many steps.
func (s *search) followLoosely(script []pathStep, steps int) (path []pathStep, bad bool) {
	path, script = []pathStep{{move: script[0].move}}, script[1:]
	path, err := s.walk(path, func(b *Bench, path []pathStep) (*pathStep, error) {
		if s.judgeLive(b, false).broken {
			return nil, errBadRun
		}
		options := b.options(nil, b.faults < s.maxFaults)
		if len(path) == steps || len(options) == 0 {
			return nil, nil
		}
		for len(script) > 0 {
			wanted := script[0].move
			script = script[1:]
			if wanted.verb == wait && wanted.fault != 0 && b.faults < s.maxFaults && b.checkable() {
				return &pathStep{move: wanted}, nil
			}
			for _, o := range options {
				if o.sameAs(wanted) {
					o.slowly = wanted.slowly
					return &pathStep{move: o.move}, nil
				}
			}
		}
		if options[0].fault != 0 {
			return nil, nil
		}
		return &pathStep{move: options[0].move}, nil
	})
	return path, errors.Is(err, errBadRun)
}
