package importing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

// changedetection.io once kept everything in its index. It now has a file of settings, and a
// folder for each watch and each tag. It leaves the old index behind, and out of date.
const (
	indexFile    = "url-watches.json"
	settingsFile = "changedetection.json"
	watchFile    = "watch.json"
)

// store is what changedetection.io keeps.
type store struct {
	Settings detectionSettings `json:"settings"`
	Watching json.RawMessage   `json:"watching"`

	// folder is nil for an index alone, and room is how much more of it may be read.
	folder fs.FS
	room   int
	// mistake is the first trouble with one of its files.
	mistake *problem.Problem
	tags    map[string]*detectionWatch
	// shared counts what the settings and tags have added to the watches.
	shared int
}

func (s *store) readIndex(text []byte) (*File, *problem.Problem) {
	if mistake := s.decode(text); mistake != nil {
		return nil, mistake
	}
	switch {
	case bytes.HasPrefix(s.Watching, []byte("{")):
	case s.Settings.Application.FetchBackend != "":
		return nil, badFile("holds only the settings of changedetection.io; choose a backup, or the folder that this file is in")
	default:
		return nil, wrongFile("it is JSON with no watches")
	}
	f := &File{Tool: "changedetection.io"}
	counted, line := 0, 1
	start := bytes.Index(text, s.Watching)
	decoder := json.NewDecoder(bytes.NewReader(s.Watching))
	// None of it can fail, since it has all been read once.
	for _, _ = decoder.Token(); decoder.More() && len(f.jobs) <= yamlfile.MaxItems; {
		var definition json.RawMessage
		key, _ := decoder.Token()
		at := start + int(decoder.InputOffset())
		counted, line = at, line+bytes.Count(text[counted:at], []byte("\n"))
		_ = decoder.Decode(&definition)
		folder, _ := key.(string)
		f.jobs = append(f.jobs, s.job(definition, folder, line))
	}
	return f, s.mistake
}

func (s *store) decode(text []byte) *problem.Problem {
	err := json.Unmarshal(text, s)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return badFile("is cut off, or is not JSON (line %d); copy or download it again", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return wrongFile("its " + named(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]) + " is of the wrong kind")
	}
	if err != nil {
		return wrongFile("it is JSON with no watches")
	}
	return nil
}

func readBackup(folder fs.FS) (*File, *problem.Problem) {
	// Whoever packs a backup again puts it in a folder.
	for _, pattern := range []string{settingsFile, indexFile, "*/" + settingsFile, "*/" + indexFile} {
		if found, _ := fs.Glob(folder, pattern); len(found) > 0 {
			folder, _ = fs.Sub(folder, path.Dir(found[0]))
			return (&store{folder: folder, room: maxJSON}).readFolder(path.Base(found[0]))
		}
	}
	return nil, wrongFile("it holds no " + settingsFile + " or " + indexFile)
}

func (s *store) readFolder(main string) (f *File, mistake *problem.Problem) {
	text := s.read(main)
	if s.mistake != nil {
		return nil, s.mistake
	}
	if main == indexFile {
		f, mistake = s.readIndex(text)
	} else if mistake = s.decode(text); mistake == nil {
		f = s.readWatches()
	}
	return f, cmp.Or(s.mistake, mistake)
}

func (s *store) readWatches() *File {
	f := &File{Tool: "changedetection.io"}
	names, _ := fs.Glob(s.folder, "*/"+watchFile)
	for _, name := range names[:min(len(names), yamlfile.MaxItems+1)] {
		j := s.job(s.read(name), path.Dir(name), 1)
		j.file = name
		f.jobs = append(f.jobs, j)
	}
	// The folders' names are random.
	slices.SortStableFunc(f.jobs, func(a, b *job) int { return strings.Compare(a.name+a.draft.Get("url"), b.name+b.draft.Get("url")) })
	return f
}

// tag returns nil for one that has been deleted.
func (s *store) tag(id string) *detectionWatch {
	tag, known := s.tags[id]
	if known {
		return tag
	}
	definition := s.read(id + "/tag.json")
	if definition == nil {
		definition = s.Settings.Application.Tags[id]
	}
	if definition != nil && json.Unmarshal(definition, &tag) != nil {
		s.mistake = badFile("has a tag that cannot be read; download the backup again")
	}
	if s.tags == nil {
		s.tags = map[string]*detectionWatch{}
	}
	s.tags[id] = tag
	return tag
}

// read returns nil for a file that is not there, and for any other trouble notes the mistake.
func (s *store) read(name string) []byte {
	if s.folder == nil || s.mistake != nil || !fs.ValidPath(name) {
		return nil
	}
	info, err := fs.Stat(s.folder, name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	var text []byte
	file, err := s.folder.Open(name)
	if err == nil {
		defer file.Close()
		text, err = readText(file, s.room)
	}
	if s.room -= len(text); s.room < 0 {
		s.mistake = tooLarge()
	} else if err != nil {
		s.mistake = badFile("has a file that cannot be read (%v); download the backup again", problem.WithoutPath(err))
	}
	return text
}
