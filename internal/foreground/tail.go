package foreground

import (
	"strings"
	"sync"

	"apollobar/internal/plain"
)

const (
	keptBytes = 16 << 10
	keptLines = 10
	lineWidth = 200
)

// tail keeps the end of what is written to it.
type tail struct {
	mu    sync.Mutex
	bytes []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bytes = append(t.bytes, p...); len(t.bytes) > 2*keptBytes {
		t.bytes = append(t.bytes[:0], t.bytes[len(t.bytes)-keptBytes:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for line := range strings.Lines(string(t.bytes)) {
		// Of a progress bar, only its last state stays on the screen.
		shown := ""
		for state := range strings.SplitSeq(plain.Text(line), "\n") {
			if state = strings.TrimRight(state, " \t"); state != "" {
				shown = state
			}
		}
		if shown != "" {
			lines = append(lines, plain.Shorten(plain.Redact(shown), lineWidth))
		}
	}
	return strings.Join(lines[max(0, len(lines)-keptLines):], "\n")
}
