package sim

import (
	"slices"

	"github.com/podwright/podwright/plan"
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

func (s *Sim) lag(queries []plan.Query) {
	if !s.Storm || s.reads == current {
		s.restart(queries)
		return
	}
	together := s.later(s.cursors["Pod"])
	for _, query := range queries {
		if s.reads == lagTogether {
			s.cursors[query.Kind] = together
		} else {
			s.cursors[query.Kind] = s.later(s.cursors[query.Kind])
		}
	}
}

func (s *Sim) later(cursor int) int {
	if s.Rand.IntN(2) == 0 {
		return s.head()
	}
	return cursor + s.Rand.IntN(s.head()-cursor+1)
}

// restart brings the cache up to date.
func (s *Sim) restart(queries []plan.Query) {
	for _, query := range queries {
		s.cursors[query.Kind] = s.head()
	}
}

func (s *Sim) fresh(queries []plan.Query) bool {
	return !slices.ContainsFunc(queries, func(query plan.Query) bool { return s.cursors[query.Kind] != s.head() })
}
