package sim

import (
	"maps"
	"slices"
)

// reads is how stale a run's observations are. A cache never goes back in time.
type reads uint64

const (
	current reads = iota
	// lagTogether serves every kind from one point in the past.
	lagTogether
	// lagByKindConfirmed lags each kind on its own, and reads again before acting, as the driver does.
	lagByKindConfirmed
	lagByKind
)

// allKinds is the cursor of the kinds that have none of their own.
const allKinds = ""

// cached returns the objects of a kind as the operator's cache has them.
func (s *Sim) cached(kind string) objects {
	return s.history[max(0, max(s.cursors[allKinds], s.cursors[kind])-s.setBack[kind])][kind]
}

// lag moves the cache on by chance.
func (s *Sim) lag() {
	later := func(kind string) {
		cursor := max(s.cursors[allKinds], s.cursors[kind])
		if s.cursors[kind] = s.head(); s.rand.IntN(2) == 0 {
			s.cursors[kind] = cursor + s.rand.IntN(s.head()-cursor+1)
		}
	}
	switch s.reads {
	case current:
		s.catchUp()
	case lagTogether:
		later(allKinds)
	case lagByKindConfirmed, lagByKind:
		for _, kind := range slices.Sorted(maps.Keys(s.history[s.head()])) {
			later(kind)
		}
	}
}

// catchUp brings the cache up to date, and returns true.
func (s *Sim) catchUp() bool {
	s.cursors[allKinds] = s.head()
	return true
}

func (s *Sim) fresh() bool {
	if len(s.setBack) > 0 {
		return false
	}
	for kind := range s.history[s.head()] {
		if max(s.cursors[allKinds], s.cursors[kind]) != s.head() {
			return false
		}
	}
	return true
}
