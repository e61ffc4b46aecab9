package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/check"
	"apollobar/internal/config"
	"apollobar/internal/home"
	"apollobar/internal/present"
	"apollobar/internal/watch"
)

// files is what the person wrote. settings is nil if config.yaml cannot be read.
type files struct {
	entries               []watch.Entry
	settings              *config.Config
	watchesErr, configErr error
}

func readFiles(dir home.Dir) files {
	var f files
	if f.entries, f.watchesErr = watch.Load(dir.Watches(), time.Local); errors.Is(f.watchesErr, fs.ErrNotExist) {
		f.watchesErr = nil
	}
	f.settings, f.configErr = config.LoadOrDefault(dir.Config())
	return f
}

func (f files) watchesLine(snapshot dispatcher.Snapshot) Line {
	const file subject = "watches.yaml"
	if f.watchesErr != nil {
		return file.line(Bad, "%v", f.watchesErr)
	}
	// Only the dispatcher knows a vanished file from one that never was.
	if fault, ok := findFault(snapshot, dispatcher.WatchesFault); ok {
		return file.line(Bad, "%s", fault)
	}
	var problems []error
	for _, e := range f.entries {
		if e.Problem != nil {
			problems = append(problems, fmt.Errorf("%w (%s)", e.Problem, e.ID))
		} else if f.settings != nil {
			problems = append(problems, f.settings.UnknownChannels(fmt.Sprintf("line %d (%s)", e.Line, e.ID), e.Notify)...)
		}
	}
	if len(problems) > 0 {
		return file.firstOf(problems)
	}
	if i := slices.IndexFunc(snapshot.Watches, dispatcher.Watch.Red); i >= 0 {
		return file.line(Bad, "valid, but %s needs attention; see `apollo-watch show %[1]s`", snapshot.Watches[i].ID)
	}
	if len(f.entries) == 0 {
		return file.line(Note, "no watches yet; see `apollo-watch add --help`")
	}
	return file.line(OK, "%s", present.Count(len(f.entries), "valid watch", "valid watches"))
}

// configLine leaves a broken channel to that channel's own line.
func (f files) configLine() Line {
	const file subject = "config.yaml"
	if f.configErr != nil {
		return file.line(Bad, "%v", f.configErr)
	}
	s := f.settings
	if problems := slices.Concat(s.Problems, f.settings.UnknownChannels("notify", s.Notify), f.settings.UnknownChannels("fallback", s.Fallback)); len(problems) > 0 {
		return file.firstOf(problems)
	}
	return file.line(OK, "%s", present.Count(len(s.Channels()), "channel", "channels"))
}

func (s subject) firstOf(problems []error) Line {
	if len(problems) == 1 {
		return s.line(Bad, "%v", problems[0])
	}
	return s.line(Bad, "%v; `apollo-watch validate` lists %d more", problems[0], len(problems)-1)
}

func (f files) browserLines() []Line {
	const browser subject = "browser"
	if f.settings == nil || !slices.ContainsFunc(f.entries, func(e watch.Entry) bool { return e.Render }) {
		return nil
	}
	path, err := check.FindBrowser(f.settings.Browser)
	if err != nil {
		return []Line{browser.line(Bad, "%v", err)}
	}
	return []Line{browser.line(OK, "%s", path)}
}

func stateLine(dir home.Dir, snapshot dispatcher.Snapshot) Line {
	const state subject = "state"
	if fault, ok := findFault(snapshot, dispatcher.StateFault); ok {
		return state.line(Bad, "%s", fault)
	}
	if info, err := os.Stat(string(dir)); err == nil && info.Mode()&0o077 != 0 {
		return state.line(Note, "other users can look into %s, which may hold tokens; run chmod 700 on it", dir)
	}
	if snapshot.LastCheck == nil {
		return state.line(OK, "nothing checked yet, in %s", dir)
	}
	return state.line(OK, "last check %s, in %s", present.Ago(*snapshot.LastCheck, snapshot.Now), dir)
}
