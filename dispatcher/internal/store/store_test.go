package store

import (
	"errors"
	"os"
	"strconv"
	"testing"

	"apollobar/internal/system/home"
)

type serial int

func (s serial) NewerThan(other serial) bool { return s > other }

func decode(content []byte) (serial, error) {
	n, err := strconv.Atoi(string(content))
	return serial(n), err
}

func TestLoadTakesTheNewerSoundCopy(t *testing.T) {
	for _, c := range []struct {
		state, mirror string
		want          serial
		damage, err   bool
	}{
		{"2", "2", 2, false, false},
		{"2", "1", 2, false, false},
		{"2", "?", 2, false, false},
		{"1", "2", 2, true, false},
		{"?", "1", 1, true, false},
		{"?", "?", 0, false, true},
	} {
		dir := home.Dir(t.TempDir())
		if err := errors.Join(os.WriteFile(dir.State(), []byte(c.state), 0o600), os.WriteFile(dir.Mirror(), []byte(c.mirror), 0o600)); err != nil {
			t.Fatal(err)
		}
		if got, damage, err := Load(New(dir, RealDisk{}), decode); got != c.want || (damage != nil) != c.damage || (err != nil) != c.err {
			t.Errorf("%+v: got %v, %v, %v", c, got, damage, err)
		}
	}
}

type fullDisk struct{ RealDisk }

func (fullDisk) Replace([]byte, ...string) error { return errors.New("full") }

func TestAPieceStaysUntilAStateWithoutItIsSaved(t *testing.T) {
	dir := home.Dir(t.TempDir())
	s := New(dir, RealDisk{})
	old := s.Texts.Put([]byte("old"))
	if err := s.Save([]byte("1"), Names{old: true}, nil); err != nil {
		t.Fatal(err)
	}

	s = New(dir, fullDisk{})
	next := s.Texts.Put([]byte("next"))
	if err := s.Save([]byte("2"), Names{next: true}, nil); err == nil || !s.Texts.Has(old) {
		t.Fatalf("after a failed save (%v), the old piece is there: %v", err, s.Texts.Has(old))
	}
	s.disk = RealDisk{}
	if err := s.Save([]byte("2"), Names{next: true}, nil); err != nil || s.Texts.Has(old) {
		t.Fatalf("after a save (%v), the old piece is there: %v", err, s.Texts.Has(old))
	}
	if content, err := New(dir, nil).Texts.Get(next); string(content) != "next" {
		t.Errorf("got %q, %v", content, err)
	}
}
