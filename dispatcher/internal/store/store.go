// Package store keeps the state on disk: a small file, its mirror, and the
// larger pieces that they name. It knows nothing of what is in them.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

// ErrNewer is for a decoder to wrap when a later release wrote the state.
var ErrNewer = errors.New("written by a newer Apollo Bar")

var errOlder = errors.New("older than its mirror")

// Store is the stored files of one home folder.
type Store struct {
	dir  home.Dir
	disk Disk
	// Texts holds baselines, and History what else of a watch is too large for the state.
	Texts, History *Folder
}

// New returns the Store of dir.
func New(dir home.Dir, disk Disk) *Store {
	return &Store{dir: dir, disk: disk, Texts: newFolder(dir.File("texts")), History: newFolder(dir.File("history"))}
}

// Load returns the newer of the state and its mirror, or the zero value if there
// are neither. It never takes a damaged file for an empty one. If the mirror
// had to stand in, damage says what was wrong with the state file.
func Load[S interface{ NewerThan(S) bool }](s *Store, decode func([]byte) (S, error)) (state S, damage, err error) {
	var mirror, none S
	// Read first, since a save that is under way writes the mirror last.
	mirrorBytes, mirrorErr := readFile(s.dir.Mirror())
	stateBytes, damage := readFile(s.dir.State())
	if errors.Is(damage, fs.ErrNotExist) && errors.Is(mirrorErr, fs.ErrNotExist) {
		return none, nil, nil
	}
	if damage == nil {
		state, damage = decode(stateBytes)
	}
	if damage == nil && bytes.Equal(stateBytes, mirrorBytes) {
		return state, nil, nil
	}
	if mirrorErr == nil {
		mirror, mirrorErr = decode(mirrorBytes)
	}
	switch {
	case errors.Is(damage, ErrNewer):
		return none, nil, needsUpgrade(s.dir.State(), damage)
	case errors.Is(mirrorErr, ErrNewer):
		return none, nil, needsUpgrade(s.dir.Mirror(), mirrorErr)
	case damage != nil && mirrorErr != nil:
		return none, nil, problem.New("state", "%s is damaged (%v) and so is its mirror (%v), so nothing is checked or sent", s.dir.State(), damage, mirrorErr).
			WithCure("restore either from a backup, or move it and %s away to start afresh, which may tell you old news again", filepath.Base(s.dir.Mirror()))
	case damage != nil:
		return mirror, damage, nil
	case mirrorErr == nil && mirror.NewerThan(state):
		return mirror, errOlder, nil
	}
	return state, nil, nil
}

func needsUpgrade(path string, err error) error {
	return problem.New("state", "%s was %v, so nothing is checked or sent", path, err).WithCure("upgrade Apollo Bar")
}

func readFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	return content, problem.WithoutPath(err)
}

// Describe says in words what Load did about damage.
func Describe(damage error) string {
	what := fmt.Sprintf("damaged (%v)", damage)
	if errors.Is(damage, fs.ErrNotExist) {
		what = "missing"
	} else if errors.Is(damage, errOlder) {
		what = damage.Error()
	}
	return "watches_state.json was " + what + ", so its mirror is used instead"
}

// SetAside keeps a state file that was passed over, and says what happened.
func (s *Store) SetAside(damage error, now time.Time) (string, error) {
	if errors.Is(damage, fs.ErrNotExist) {
		return Describe(damage), nil
	}
	aside := s.dir.State() + ".damaged-" + now.Format("20060102-150405")
	if err := os.Rename(s.dir.State(), aside); err != nil {
		return "", problem.New("state", "the state is damaged and cannot be set aside (%v)", err).WithCure("make %s writable", s.dir)
	}
	return Describe(damage) + ", and the file is kept as " + filepath.Base(aside), nil
}

// Save writes the new pieces, then the state, then its mirror, and only then
// deletes the pieces that are not named. So a crash at any point leaves both
// copies with all that they refer to.
func (s *Store) Save(state []byte, texts, history Names) error {
	if err := errors.Join(s.Texts.write(s.disk, texts), s.History.write(s.disk, history)); err != nil {
		return problem.WithoutPath(err)
	}
	if err := s.disk.Replace(state, s.dir.State(), s.dir.Mirror()); err != nil {
		return problem.WithoutPath(err)
	}
	s.Texts.keepOnly(texts)
	s.History.keepOnly(history)
	return nil
}

// Sweep deletes the temporary files of a dispatcher that was killed while saving.
func (s *Store) Sweep() {
	files, _ := os.ReadDir(string(s.dir)) // what is not swept now is harmless
	for _, file := range files {
		for _, path := range []string{s.dir.State(), s.dir.Mirror()} {
			digits, ok := strings.CutPrefix(file.Name(), "."+filepath.Base(path))
			if ok && strings.Trim(digits, "0123456789") == "" {
				_ = os.Remove(s.dir.File(file.Name()))
			}
		}
	}
}
