package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	hashBytes = 12
	extension = ".json"
)

// Name is the hash of a piece. So a file never changes, damage shows, and a
// piece that is the same as before costs no write.
type Name string

// Names is the set of pieces that a state refers to.
type Names map[Name]bool

func nameOf(content []byte) Name {
	sum := sha256.Sum256(content)
	return Name(hex.EncodeToString(sum[:hashBytes]))
}

// Folder holds pieces, one to a file. It is safe for concurrent use.
type Folder struct {
	path string

	mu sync.Mutex
	// unsaved wait for the next Save; sound were written or read whole.
	unsaved map[Name][]byte
	sound   Names
}

func newFolder(path string) *Folder {
	return &Folder{path: path, unsaved: map[Name][]byte{}, sound: Names{}}
}

func (f *Folder) file(name Name) string {
	return filepath.Join(f.path, filepath.Base(string(name))+extension)
}

// Put names a piece, which the next Save writes if it refers to it.
func (f *Folder) Put(content []byte) Name {
	name := nameOf(content)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.sound[name] {
		f.unsaved[name] = content
	}
	return name
}

func (f *Folder) waiting(name Name) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.unsaved[name]
}

// Has reports, without reading it, whether a piece is there.
func (f *Folder) Has(name Name) bool {
	if f.waiting(name) != nil {
		return true
	}
	_, err := os.Stat(f.file(name))
	return err == nil
}

// Get fails for a piece that is missing or damaged.
func (f *Folder) Get(name Name) ([]byte, error) {
	if content := f.waiting(name); content != nil {
		return content, nil
	}
	content, err := readFile(f.file(name))
	if err == nil && nameOf(content) != name {
		err = errors.New("it is damaged")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sound[name] = err == nil
	return content, err
}

func (f *Folder) write(disk Disk, wanted Names) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.unsaved, func(name Name, _ []byte) bool { return !wanted[name] })
	if len(f.unsaved) == 0 {
		return nil
	}
	files := make(map[string][]byte, len(f.unsaved))
	for name, content := range f.unsaved {
		files[f.file(name)] = content
	}
	if err := disk.Add(f.path, files); err != nil {
		return err
	}
	for name := range f.unsaved {
		f.sound[name] = true
	}
	f.unsaved = map[Name][]byte{}
	return nil
}

func (f *Folder) keepOnly(wanted Names) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.sound, func(name Name, _ bool) bool { return !wanted[name] })
	files, _ := os.ReadDir(f.path) // what stays is harmless, and the next save tries again
	for _, file := range files {
		if name, ours := strings.CutSuffix(file.Name(), extension); ours && len(name) == 2*hashBytes && !wanted[Name(name)] {
			_ = os.Remove(f.file(Name(name)))
		}
	}
}
