package cluster

import "sync"

// A memo loads each key once, however many ask for it at the same time. Failures are not kept.
type memo[K comparable, V any] struct {
	loads sync.Map // of K to *func() (V, error)
}

func (m *memo[K, V]) get(key K, load func() (V, error)) (V, error) {
	once := sync.OnceValues(load)
	entry, _ := m.loads.LoadOrStore(key, &once)
	v, err := (*entry.(*func() (V, error)))()
	if err != nil {
		m.loads.CompareAndDelete(key, entry)
	}
	return v, err
}

func (m *memo[K, V]) forget(match func(K) bool) {
	m.loads.Range(func(key, _ any) bool {
		if match(key.(K)) {
			m.loads.Delete(key)
		}
		return true
	})
}
