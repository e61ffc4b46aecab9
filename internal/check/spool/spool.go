// Package spool collects pages and output of unknown length. Its buffers share a
// budget of memory and overflow to disk, so that many slow, large sources can
// neither exhaust memory nor make a small one wait.
package spool

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// Limit is the most that one Buffer holds.
const Limit = 16 << 20

const (
	// firstSize fits most pages, so that most buffers are reused as they are.
	firstSize = 256 << 10
	budget    = 48 << 20
	maxSpare  = 32
)

var (
	// ErrTooLarge means that the source has more than Limit bytes.
	ErrTooLarge = errors.New("over the limit of 16 MiB")
	// ErrDisk wraps a failure of the file that a Buffer overflows to.
	ErrDisk = errors.New("cannot use a temporary file")
)

// Store hands out buffers and reuses their memory. The zero value is ready.
type Store struct {
	mu    sync.Mutex
	spare [][]byte
	// grown is the memory of the buffers that have outgrown firstSize.
	grown int
}

// Buffer holds the bytes of one source. Several goroutines may call Bytes at once.
type Buffer struct {
	store *Store
	// file, if any, holds the first spilled bytes, and data the rest.
	file    *os.File
	spilled int
	data    []byte
	load    sync.Once
	loadErr error
	loaded  []byte
}

// NewBuffer returns an empty Buffer, which the caller must Reset when done with it.
func (s *Store) NewBuffer() *Buffer { return &Buffer{store: s} }

func (s *Store) take() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.spare) == 0 {
		return make([]byte, 0, firstSize)
	}
	last := len(s.spare) - 1
	data := s.spare[last]
	s.spare[last], s.spare = nil, s.spare[:last]
	return data
}

func (s *Store) putBack(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case cap(data) > firstSize:
		s.grown -= cap(data)
	case cap(data) == firstSize && len(s.spare) < maxSpare:
		s.spare = append(s.spare, data[:0])
	}
}

func (s *Store) reserve(size int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grown+size > budget {
		return false
	}
	s.grown += size
	return true
}

// ReadFrom appends r to its end, or fails with ErrTooLarge as soon as that is known.
func (b *Buffer) ReadFrom(r io.Reader) (int64, error) {
	before := b.Len()
	for {
		if err := b.makeRoom(); err != nil {
			return int64(b.Len() - before), err
		}
		n, err := r.Read(b.data[len(b.data):cap(b.data)])
		b.data = b.data[:len(b.data)+n]
		switch {
		case b.Len() > Limit:
			err = ErrTooLarge
		case err == nil:
			continue
		case err == io.EOF:
			err = nil
		}
		return int64(b.Len() - before), err
	}
}

// Write is ReadFrom for bytes at hand.
func (b *Buffer) Write(p []byte) (int, error) {
	n, err := b.ReadFrom(bytes.NewReader(p))
	return int(n), err
}

func (b *Buffer) makeRoom() error {
	if b.data == nil {
		b.data = b.store.take()
	}
	if len(b.data) < cap(b.data) {
		return nil
	}
	if size := min(4*cap(b.data), Limit+1); b.file == nil && b.store.reserve(size) {
		larger := append(make([]byte, 0, size), b.data...)
		b.store.putBack(b.data)
		b.data = larger
		return nil
	}
	if err := b.spill(); err != nil {
		return fmt.Errorf("%w: %w", ErrDisk, err)
	}
	return nil
}

func (b *Buffer) spill() error {
	if b.file == nil {
		file, err := os.CreateTemp("", "apollo-bar-*")
		if err != nil {
			return err
		}
		b.file = file
		// Without a name, the file goes when the process does, however that ends.
		if err := os.Remove(file.Name()); err != nil {
			return err
		}
	}
	if _, err := b.file.Write(b.data); err != nil {
		return err
	}
	b.spilled += len(b.data)
	b.data = b.data[:0]
	return nil
}

// Len is the number of bytes held.
func (b *Buffer) Len() int { return b.spilled + len(b.data) }

// Head returns at most the first n bytes, without loading the rest.
func (b *Buffer) Head(n int) ([]byte, error) {
	n = min(n, b.Len())
	if b.spilled == 0 {
		return b.data[:n], nil
	}
	head := make([]byte, n)
	fromFile := min(n, b.spilled)
	if _, err := b.file.ReadAt(head[:fromFile], 0); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDisk, err)
	}
	copy(head[fromFile:], b.data)
	return head, nil
}

// WriteTo copies all that is held to w, without loading it.
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	if b.spilled > 0 {
		if n, err := io.Copy(w, io.NewSectionReader(b.file, 0, int64(b.spilled))); err != nil {
			return n, fmt.Errorf("%w: %w", ErrDisk, err)
		}
	}
	n, err := w.Write(b.data)
	return int64(b.spilled + n), err
}

// Bytes returns all that is held, valid until Reset.
func (b *Buffer) Bytes() ([]byte, error) {
	b.load.Do(func() { b.loaded, b.loadErr = b.Head(b.Len()) })
	return b.loaded, b.loadErr
}

// Reset empties the buffer and gives its memory back to the Store.
func (b *Buffer) Reset() {
	if b.file != nil {
		b.file.Close()
	}
	b.store.putBack(b.data)
	*b = Buffer{store: b.store}
}
