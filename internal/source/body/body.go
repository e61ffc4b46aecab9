// Package body collects pages and output of unknown length, within a limit, and
// keeps all but a few large ones waiting so that they cannot exhaust memory.
package body

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// Limit is the most that one Buffer holds.
	Limit = 16 << 20
	// Large is the size past which a Buffer needs one of the Store's few slots.
	Large = 1 << 20

	slots = 4
	// patience is how long a source may take over the rest of a large body
	// before it gives its slot up, so that one that hangs holds up no other.
	patience = time.Second
	// firstSize fits many pages. Growing a buffer costs as much as fetching into it, so grown ones are reused too.
	firstSize    = 256 << 10
	largestSpare = 2 * Large
	maxSpare     = 32
)

// ErrTooLarge means that the source has more than Limit bytes.
var ErrTooLarge = errors.New("over the limit of 16 MiB")

// Store hands out buffers and reuses their memory.
type Store struct {
	slots chan struct{}
	spare chan []byte
}

// NewStore returns an empty Store.
func NewStore() *Store { return &Store{make(chan struct{}, slots), make(chan []byte, maxSpare)} }

// Buffer holds the bytes of one source. It must be Reset after use.
type Buffer struct {
	store *Store
	ctx   context.Context
	data  bytes.Buffer
	// release gives up the slot, and overdue does so in time. They are nil until there is one.
	release func()
	overdue *time.Timer

	mu           sync.Mutex
	waited       time.Duration
	waitingSince time.Time
}

// NewBuffer returns an empty Buffer, which stops waiting for a slot when ctx ends.
func (s *Store) NewBuffer(ctx context.Context) *Buffer { return &Buffer{store: s, ctx: ctx} }

// ReadFrom appends r to its end, or fails with ErrTooLarge as soon as that is known.
func (b *Buffer) ReadFrom(r io.Reader) (int64, error) {
	n, err := b.fill(r)
	if b.overdue != nil {
		b.overdue.Stop() // the body is in, and keeps its slot while it is in use
	}
	return n, err
}

// Write appends p, within the same limit.
func (b *Buffer) Write(p []byte) (int, error) {
	n, err := b.fill(bytes.NewReader(p))
	return int(n), err
}

func (b *Buffer) fill(r io.Reader) (total int64, err error) {
	if b.data.Cap() == 0 {
		select {
		case spare := <-b.store.spare:
			b.data = *bytes.NewBuffer(spare)
		default:
			b.data.Grow(firstSize)
		}
	}
	if b.release == nil {
		if total, err = b.readPast(Large, r); err != nil || b.data.Len() <= Large {
			return total, err
		}
		if err := b.acquire(); err != nil {
			return total, err
		}
	}
	n, err := b.readPast(Limit, r)
	if b.data.Len() > Limit {
		err = ErrTooLarge
	}
	return total + n, err
}

func (b *Buffer) readPast(size int, r io.Reader) (int64, error) {
	return b.data.ReadFrom(io.LimitReader(r, int64(size+1-b.data.Len())))
}

func (b *Buffer) acquire() error {
	b.setWaiting(time.Now())
	defer b.setWaiting(time.Time{})
	select {
	case b.store.slots <- struct{}{}:
		b.release = sync.OnceFunc(func() { <-b.store.slots })
		b.overdue = time.AfterFunc(patience, b.release)
		return nil
	case <-b.ctx.Done():
		return b.ctx.Err()
	}
}

func (b *Buffer) setWaiting(since time.Time) {
	waited := b.Waited()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waited, b.waitingSince = waited, since
}

// Waited is the time spent waiting for a slot, which is no fault of the source. Any goroutine may call it.
func (b *Buffer) Waited() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waitingSince.IsZero() {
		return b.waited
	}
	return b.waited + time.Since(b.waitingSince)
}

// Bytes returns all that is held, valid until Reset.
func (b *Buffer) Bytes() []byte { return b.data.Bytes() }

// Head returns at most the first n bytes.
func (b *Buffer) Head(n int) []byte { return b.Bytes()[:min(n, b.data.Len())] }

// Reset empties the buffer and gives its slot and its memory back to the Store.
func (b *Buffer) Reset() {
	if b.release != nil {
		b.overdue.Stop()
		b.release()
	}
	if size := b.data.Cap(); size > 0 && size <= largestSpare {
		select {
		case b.store.spare <- b.Head(0):
		default:
		}
	}
	b.data, b.release, b.overdue = bytes.Buffer{}, nil, nil
}
