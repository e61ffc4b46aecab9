// Package importing turns the jobs of urlwatch and the watches of changedetection.io into
// drafts. It fetches and runs nothing, and nothing that it reports holds a credential.
package importing

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// The limits, in bytes. A backup is mostly history and screenshots, which are never unpacked.
const (
	MaxBackup = 1 << 30
	maxJSON   = 32 << 20
	maxYAML   = 4 << 20
)

// File is another tool's list of what it watches.
type File struct {
	// Tool is urlwatch or changedetection.io.
	Tool string
	jobs []*job
}

// Open reads the file at path, or the folder that a browser has unpacked a backup into.
// The error is a *problem.Problem.
func Open(path string) (*File, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	var file *os.File
	switch {
	case err != nil:
	case info.IsDir():
		return checked(name)(readBackup(os.DirFS(path)))
	case !info.Mode().IsRegular():
		err = errors.New("it is a pipe or a device")
	default:
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, problem.Errorf(yamlfile.FileClass, "cannot read %s: %v; give the path of urls.yaml, url-watches.json or a backup", path, problem.WithoutPath(err))
	}
	defer file.Close()
	return checked(name)(read(io.NewSectionReader(file, 0, info.Size()), os.DirFS(filepath.Dir(path))))
}

// Read is Open for a file's contents, by which alone it tells the format.
func Read(name string, contents *io.SectionReader) (*File, error) {
	return checked(name)(read(contents, nil))
}

// checked puts the file's name before an error, each of which goes on from it.
func checked(name string) func(*File, *problem.Problem) (*File, error) {
	return func(f *File, mistake *problem.Problem) (*File, error) {
		switch {
		case mistake != nil:
		case len(f.jobs) == 0:
			mistake = badFile("holds nothing that %s watches; check that it is the file which that uses", f.Tool)
		case len(f.jobs) > yamlfile.MaxItems:
			mistake = tooMany()
		default:
			return f, nil
		}
		return nil, problem.New(mistake.Class, "%s %s", plain.Line(name, 100), mistake.Cause).WithCure("%s", mistake.Cure)
	}
}

var jsonStart = plain.Pattern(`^\s*\{\s*(?:"|$)`)

// read takes the folder that the file is in, or nil.
func read(contents *io.SectionReader, folder fs.FS) (*File, *problem.Problem) {
	start := make([]byte, 2)
	if _, _ = contents.ReadAt(start, 0); string(start) == "PK" && contents.Size() <= MaxBackup {
		backup, err := zip.NewReader(contents, contents.Size())
		if err != nil {
			return nil, badFile("is a zip that is cut off or damaged; download the backup again")
		}
		return readBackup(backup)
	}
	if contents.Size() > maxJSON {
		return nil, tooLarge()
	}
	text, err := readText(contents, maxJSON)
	switch {
	case err != nil:
		return nil, badFile("cannot be read (%v); check the disk", problem.WithoutPath(err))
	case bytes.IndexByte(text, 0) >= 0:
		return nil, wrongFile("it is not text")
	case jsonStart().Match(text):
		return (&store{folder: folder, room: maxJSON}).readIndex(text)
	case len(text) > maxYAML:
		return nil, tooLarge()
	}
	return readURLWatch(text, folder)
}

// readText returns up to one byte past limit, in UTF-8.
func readText(r io.Reader, limit int) ([]byte, error) {
	return io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
}

func badFile(format string, args ...any) *problem.Problem {
	return problem.Errorf(yamlfile.FileClass, format, args...)
}

func wrongFile(why string) *problem.Problem {
	return badFile("is not a list of urlwatch or changedetection.io: %s; choose urls.yaml, url-watches.json or a backup", why)
}

func tooLarge() *problem.Problem {
	return badFile("is past the limit of %d MiB of YAML, %d MiB of JSON or %d GiB for a backup; import it in parts", maxYAML>>20, maxJSON>>20, MaxBackup>>30)
}

func tooMany() *problem.Problem {
	return badFile("goes past the limit of 20,000 watches; delete those that you no longer need")
}
