package body

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"
)

// noise repeats with a prime period, so that a misplaced block shows.
func noise(n int) []byte {
	period := make([]byte, 1009)
	_, _ = rand.NewChaCha8([32]byte{}).Read(period)
	return bytes.Repeat(period, n/len(period)+1)[:n]
}

func TestBuffersGiveBackWhatTheyRead(t *testing.T) {
	store := NewStore()
	for _, size := range []int{0, 1, firstSize, firstSize + 1, Large, Large + 1, Limit, 5<<20 + 1, 7} {
		want, b := noise(size), store.NewBuffer(t.Context())
		if n, err := b.ReadFrom(bytes.NewReader(want)); err != nil || int(n) != size {
			t.Fatalf("read %d of %d: %v", n, size, err)
		}
		if !bytes.Equal(b.Bytes(), want) || !bytes.Equal(b.Head(1000), want[:min(size, 1000)]) {
			t.Errorf("%d bytes came back changed", size)
		}
		if b.Reset(); len(store.slots) != 0 {
			t.Errorf("%d bytes kept their slot", size)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessSource(t *testing.T) {
	if _, err := NewStore().NewBuffer(t.Context()).ReadFrom(endless{}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestLargeBodiesWaitForEachOtherButNotForOneThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := NewStore()
		read := func(r io.Reader) *Buffer {
			b := store.NewBuffer(t.Context())
			_, _ = b.ReadFrom(r)
			return b
		}
		large := func() io.Reader { return io.LimitReader(endless{}, 2*Large) }
		never, end := io.Pipe()
		defer end.Close()
		for range slots {
			go read(io.MultiReader(large(), never))
		}
		synctest.Wait()
		if waited := read(bytes.NewReader(noise(Large))).Waited(); waited != 0 {
			t.Errorf("a small body waited %v", waited)
		}
		first := read(large())
		if first.Waited() != patience {
			t.Errorf("waited %v behind those that hang", first.Waited())
		}
		for range slots - 1 {
			read(large())
		}
		time.AfterFunc(time.Minute, first.Reset)
		if waited := read(large()).Waited(); waited != time.Minute {
			t.Errorf("waited %v behind those that are in use", waited)
		}
	})
}
