package process

import "sync"

// Tail is a writer that keeps the end of a child's output, where it says why it failed.
// It is safe for concurrent use.
type Tail struct {
	// Size is how many bytes are kept at least. At most twice as many are.
	Size int

	mu   sync.Mutex
	kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kept = append(t.kept, p...); len(t.kept) > 2*t.Size {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.Size:]...)
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
