package resolve

import "sync"

// memory holds what has been derived from one resolved cluster. A copy of that cluster shares the pointer, but may have
// been changed, so only the original uses it.
type memory struct {
	of      *Resolved
	mutex   sync.RWMutex
	entries map[string]any
}

type entry[A comparable, T any] struct {
	argument A
	value    T
	err      error
}

// Memo returns the result of derive, which must depend on nothing but the cluster. It is worked out once for a cluster
// that [Cluster] has returned, and each time for a copy. The name says what it is.
//
// Other goroutines and later calls get the same value. Nobody may change it, and a user may get only a copy.
func Memo[T any](c *Resolved, name string, derive func(*Resolved) (T, error)) (T, error) {
	return MemoFor(c, name, struct{}{}, func() (T, error) { return derive(c) })
}

// MemoFor is [Memo] for a result that also depends on an argument. It keeps only the result for the latest one.
func MemoFor[A comparable, T any](c *Resolved, name string, argument A, derive func() (T, error)) (T, error) {
	m := c.memory
	if m == nil || m.of != c {
		return derive()
	}
	m.mutex.RLock()
	known, found := m.entries[name].(*entry[A, T])
	m.mutex.RUnlock()
	if found && known.argument == argument {
		return known.value, known.err
	}
	// This runs outside the lock, since it may need another entry. Two goroutines that meet here come to the same result.
	value, err := derive()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.entries[name] = &entry[A, T]{argument, value, err}
	return value, err
}

// MemoValue is [Memo] for a result that cannot fail.
func MemoValue[T any](c *Resolved, name string, derive func(*Resolved) T) T {
	value, _ := MemoFor(c, name, struct{}{}, func() (T, error) { return derive(c), nil })
	return value
}
