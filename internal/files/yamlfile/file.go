package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

const (
	maxMiB   = 8
	maxBytes = maxMiB << 20
	maxLinks = 40
)

// FileClass is the class of a problem with a file as a whole.
const FileClass = "file"

// File is a file's text, and what it takes to save it again the same way.
type File struct {
	// Text has the file's own line endings and no byte order mark.
	Text string

	path     string
	raw      []byte
	mark     string
	encoding encoding.Encoding
}

// ReadOrNew is Read for a file that need not exist yet.
func ReadOrNew(path string) (*File, error) {
	f, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{path: path, encoding: encoding.Nop}, nil
	}
	return f, err
}

// Read loads a file. Its error wraps fs.ErrNotExist if there is none.
func Read(path string) (*File, error) {
	raw, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, raw: raw, encoding: encoding.Nop}
	// Bytes that are not UTF-8 pass through, to spoil one value and survive an edit.
	for mark, e := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": encoding.Nop,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(f.raw, []byte(mark)) {
			f.mark, f.encoding = mark, e
		}
	}
	text, err := f.encoding.NewDecoder().Bytes(f.raw[len(f.mark):])
	if err != nil {
		return nil, cannot("read", path, err, "save it as UTF-8")
	}
	f.Text = string(text)
	switch {
	case strings.HasPrefix(f.Text, `{\rtf`):
		return nil, problem.Errorf(FileClass, "%s is rich text; in TextEdit, choose Format > Make Plain Text and save it", path)
	case strings.Contains(f.Text[:min(len(f.Text), 4)], "\x00"):
		return nil, problem.Errorf(FileClass, "%s is not UTF-8 text; save it as plain text in UTF-8", path)
	}
	return f, nil
}

func readBytes(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, cannot("read", path, err, "restore or create it")
	}
	if err != nil {
		return nil, cannot("read", path, err, "check its permissions and those of its folder")
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, problem.Errorf(FileClass, "%s is a folder, pipe or device; put a text file in its place", path)
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), maxBytes)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxBytes+1)); err != nil {
		return nil, cannot("read", path, err, "check the disk")
	}
	if data.Len() > maxBytes {
		return nil, problem.Errorf(FileClass, "%s is larger than the limit of %d MiB; delete what it no longer needs", path, maxMiB)
	}
	return data.Bytes(), nil
}

func cannot(verb, path string, err error, cure string) error {
	err = problem.WithoutPath(err)
	return problem.Errorf(FileClass, "cannot %s %s: %v; %s", verb, path, err, cure).Wrapping(err)
}

// Newline is the line ending that text uses.
func Newline(text string) string {
	end, next := lineEnd(text, 0)
	if end == next {
		return "\n"
	}
	return text[end:next]
}

// Save replaces the file's text, atomically and durably. It keeps the encoding
// and the mode, and writes through a symbolic link.
func (f *File) Save(text string) error {
	if before, err := f.encode(f.Text); err != nil || !bytes.Equal(before, f.raw) {
		return problem.Errorf(FileClass, "%s is damaged UTF-16, which an edit would alter; save it as UTF-8", f.path)
	}
	data, err := f.encode(text)
	if err != nil {
		return cannot("write", f.path, err, "save it as UTF-8")
	}
	if len(data) > maxBytes {
		return problem.Errorf(FileClass, "%s would be larger than the limit of %d MiB; delete what it no longer needs", f.path, maxMiB)
	}
	target := followLinks(f.path)
	if info, err := os.Stat(target); err == nil && (info.Mode()&0o200 == 0 || unix.Access(target, unix.W_OK) != nil) {
		return problem.Errorf(FileClass, "%s is read-only; make it writable with chmod u+w", f.path)
	}
	// An editor takes no lock.
	if now, _ := readBytes(f.path); !bytes.Equal(now, f.raw) {
		return problem.Errorf(FileClass, "another program has just changed %s; try again", f.path)
	}
	if err := replace(target, data); err != nil {
		return cannot("write", f.path, err, "check the free space and the folder's permissions")
	}
	return nil
}

func (f *File) encode(text string) ([]byte, error) {
	data, err := f.encoding.NewEncoder().String(text)
	return []byte(f.mark + data), err
}

// followLinks is filepath.EvalSymlinks for a file that need not exist.
func followLinks(path string) string {
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

func replace(path string, data []byte) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(folder)); err != nil {
		return err
	}
	_ = home.SyncFolder(folder) // the file is in place even if this fails
	return nil
}
