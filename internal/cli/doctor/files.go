package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/source/render"
	"apollobar/internal/system/home"
)

// files is what the person wrote. settings is nil if config.yaml cannot be read.
type files struct {
	entries               []watch.Entry
	settings              *config.Config
	watchesErr, configErr error
}

func readFiles(dir home.Dir, snapshot dispatcher.Snapshot) files {
	var f files
	// Only the dispatcher knows a vanished file from one that never was.
	if f.entries, f.watchesErr = watch.Load(dir.Watches(), time.Local); f.watchesErr == nil || errors.Is(f.watchesErr, fs.ErrNotExist) {
		f.watchesErr = findFault(snapshot, dispatcher.WatchesFault)
	}
	if f.settings, f.configErr = config.Load(dir.Config()); errors.Is(f.configErr, fs.ErrNotExist) {
		if f.configErr = findFault(snapshot, dispatcher.ConfigFault); f.configErr == nil {
			f.settings = config.Default()
		}
	}
	return f
}

// Validate lists every mistake in the two files or, if there is none, says what they hold.
func Validate(dir home.Dir, snapshot dispatcher.Snapshot) (contents string, mistakes []error) {
	f := readFiles(dir, snapshot)
	mistakes = slices.Concat(f.watchMistakes("watches.yaml "), f.configMistakes("config.yaml, "))
	for _, channel := range f.invalidChannels() {
		mistakes = append(mistakes, channel.Err)
	}
	if len(mistakes) > 0 {
		return "", mistakes
	}
	return present.Count(len(f.entries), "watch", "watches") + ", " + present.Count(len(f.settings.Channels()), "channel", "channels"), nil
}

// watchMistakes and configMistakes put file before a mistake that does not name its own.
func (f files) watchMistakes(file string) (mistakes []error) {
	if f.watchesErr != nil {
		return []error{f.watchesErr}
	}
	for _, e := range f.entries {
		if e.Problem != nil {
			mistakes = append(mistakes, fmt.Errorf("%s%w (%s)", file, e.Problem, e.ID))
		} else if f.settings != nil {
			mistakes = append(mistakes, f.settings.UnknownChannels(fmt.Sprintf("%sline %d (%s)", file, e.Line, e.ID), e.Notify)...)
		}
	}
	return mistakes
}

func (f files) configMistakes(file string) []error {
	if f.configErr != nil {
		return []error{f.configErr}
	}
	s := f.settings
	return slices.Concat(s.Problems, s.UnknownChannels(file+"notify", s.Notify), s.UnknownChannels(file+"fallback", s.Fallback))
}

func (f files) invalidChannels() []config.Channel {
	if f.settings == nil {
		return nil
	}
	return slices.DeleteFunc(f.settings.Channels(), func(c config.Channel) bool { return c.Err == nil })
}

func (f files) watchesLine(snapshot dispatcher.Snapshot) Line {
	const file subject = "watches.yaml"
	if mistakes := f.watchMistakes(""); len(mistakes) > 0 {
		return file.firstOf(mistakes)
	}
	if i := slices.IndexFunc(snapshot.Watches, dispatcher.Watch.Red); i >= 0 {
		return file.line(Bad, "valid, but %s needs attention; see `apollo-watch show %[1]s`", snapshot.Watches[i].ID)
	}
	if len(f.entries) == 0 {
		return file.line(Note, "no watches yet; see `apollo-watch add --help`")
	}
	return file.line(OK, "%s", present.Count(len(f.entries), "valid watch", "valid watches"))
}

// configLine leaves it to an invalid channel's own line to say whether that is Bad.
func (f files) configLine() Line {
	const file subject = "config.yaml"
	if mistakes := f.configMistakes(""); len(mistakes) > 0 {
		return file.firstOf(mistakes)
	}
	if invalid := f.invalidChannels(); len(invalid) > 0 {
		return file.line(Note, "channel %s is invalid, so `apollo-watch validate` fails; mend it or delete it", invalid[0].Name)
	}
	return file.line(OK, "%s", present.Count(len(f.settings.Channels()), "channel", "channels"))
}

func (s subject) firstOf(problems []error) Line {
	if len(problems) == 1 {
		return s.line(Bad, "%v", problems[0])
	}
	return s.line(Bad, "%v; `apollo-watch validate` lists %d more", problems[0], len(problems)-1)
}

func (f files) browserLines() []Line {
	const browser subject = "browser"
	if f.settings == nil || !slices.ContainsFunc(f.entries, func(e watch.Entry) bool { return e.Rendered() }) {
		return nil
	}
	path, err := render.Find(f.settings.Browser)
	if err != nil {
		return []Line{browser.line(Bad, "%v", err)}
	}
	return []Line{browser.line(OK, "%s", path)}
}

func stateLine(dir home.Dir, snapshot dispatcher.Snapshot) Line {
	const state subject = "state"
	if fault := findFault(snapshot, dispatcher.StateFault); fault != nil {
		return state.line(Bad, "%v", fault)
	}
	if ids := dispatcher.FindDamage(dir); len(ids) > 0 {
		return state.line(Bad, "the stored text or history of %s is damaged or missing; restore %s from a backup, or the next change comes as an alert", plain.Line(strings.Join(ids, ", "), 200), dir)
	}
	if info, err := os.Stat(string(dir)); err == nil && info.Mode()&0o077 != 0 {
		return state.line(Note, "other users can look into %s, which may hold tokens; run chmod 700 on it", dir)
	}
	if snapshot.LastCheck == nil {
		return state.line(OK, "nothing checked yet, in %s", dir)
	}
	return state.line(OK, "last check %s, in %s", present.Ago(*snapshot.LastCheck, snapshot.Now), dir)
}

// modelLines leaves a mistake in the settings to config.yaml's line.
func (f files) modelLines(dir home.Dir) []Line {
	const name subject = "model"
	if f.settings == nil {
		return nil
	}
	settings, err := f.settings.Model()
	if err != nil {
		return nil
	}
	calls, err := model.CallsToday(dir)
	switch {
	case err != nil:
		return []Line{name.line(Bad, "%v", err)}
	case calls >= settings.CallsPerDay:
		return []Line{name.line(Bad, "%s has had today's %d calls, so new text waits until midnight; raise calls_per_day in config.yaml", settings.Destination(), settings.CallsPerDay)}
	}
	return []Line{name.line(OK, "%s, %d of %d calls today; `apollo-watch doctor --model` tests it", settings.Destination(), calls, settings.CallsPerDay)}
}
