// Package memo remembers the answers to costly questions.
package memo

import "sync"

// A Memo loads each key once, however many ask for it at the same time. Failures are not kept.
type Memo[K comparable, V any] struct {
	loads sync.Map // of K to *func() (V, error)
}

// Get returns the key's value, calling load if nobody has.
func (m *Memo[K, V]) Get(key K, load func() (V, error)) (V, error) {
	once := sync.OnceValues(load)
	entry, _ := m.loads.LoadOrStore(key, &once)
	v, err := (*entry.(*func() (V, error)))()
	if err != nil {
		m.loads.CompareAndDelete(key, entry)
	}
	return v, err
}

// Forget drops the keys that match.
func (m *Memo[K, V]) Forget(match func(K) bool) {
	m.loads.Range(func(key, _ any) bool {
		if match(key.(K)) {
			m.loads.Delete(key)
		}
		return true
	})
}
