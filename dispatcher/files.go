package dispatcher

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/files/config"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
)

// settleTime is how long a hand-edited file must be still before it is acted on,
// since an editor may save a half-typed command.
const settleTime = 5 * time.Second

const zoneFile = "/etc/localtime"

// storedFiles is what the files last said, by which a mishap is told from an edit.
type storedFiles struct {
	HadWatches bool `json:"had_watches,omitempty"`
	HadConfig  bool `json:"had_config,omitempty"`
	// Notify and Fallback are config.yaml's.
	Notify   []string `json:"notify,omitempty"`
	Fallback []string `json:"fallback,omitempty"`
}

// files is the reading of watches.yaml and config.yaml.
type files struct {
	dir     home.Dir
	agent   bool
	stored  *storedFiles
	changes *store.Changes

	entries []*entry
	byID    map[string]*entry
	// watchesErr leaves entries as they last were, so that watching goes on.
	watchesErr error
	config     *config.Config
	// configErr leaves config at its defaults, and makes messages wait.
	configErr error
	zone      *time.Location

	watchesStamp, configStamp, zoneStamp stamp
	lookedAt                             time.Time
	// stillAt is when the last edit will have settled, and zero once that has been acted on.
	stillAt time.Time
	// channelLost says that the edit took away a channel that messages were going to.
	channelLost bool
}

type entry struct {
	watch.Entry
	question string
	// due is zero if no check is to come.
	due time.Time
	// hold is as it was when due was worked out.
	hold hold
	// edited is set while a change by hand is settling.
	edited bool
}

// problem is why e is invalid.
func (e *entry) problem() *problem.Problem {
	p := *e.Problem
	p.File = "watches.yaml"
	return &p
}

// stamp notices that a file was written, replaced, removed or made unreadable.
type stamp struct {
	taken bool
	file  fs.FileInfo
}

func (s *stamp) moved(path string) bool {
	was := *s
	now, _ := os.Stat(path) // the read that follows reports the error
	*s = stamp{taken: true, file: now}
	if was.file == nil || now == nil {
		return !was.taken || was.file != nil || now != nil
	}
	return !os.SameFile(was.file, now) || !was.file.ModTime().Equal(now.ModTime()) ||
		was.file.Size() != now.Size() || was.file.Mode() != now.Mode()
}

func (s *stamp) empty() bool { return s.file != nil && s.file.Mode().IsRegular() && s.file.Size() == 0 }

// read reads whichever files have changed, and says which. anyWaits reports
// whether some watch of the last reading has yet to retire.
func (f *files) read(now time.Time, anyWaits func() bool) (newWatches, newConfig bool) {
	first := f.lookedAt.IsZero()
	f.lookedAt = now
	newZone := f.readZone()
	newConfig = f.configStamp.moved(f.dir.Config())
	newWatches = f.watchesStamp.moved(f.dir.Watches()) || newZone
	if newWatches {
		f.readWatches(first, anyWaits)
	}
	if newConfig {
		f.readConfig()
	}
	switch {
	case !newConfig && !newWatches:
	case !first && (f.agent || f.channelLost):
		f.stillAt = now.Add(settleTime)
	case f.channelLost: // nobody saw it saved, so its own time must tell
		f.stillAt = clock.Earliest(f.configStamp.file.ModTime(), now).Add(settleTime)
	}
	return newWatches, newConfig
}

// readZone follows the system's time zone, which package time reads only once.
func (f *files) readZone() bool {
	if !f.zoneStamp.moved(zoneFile) {
		return false
	}
	if _, fixed := os.LookupEnv("TZ"); fixed || f.zone == nil {
		f.zone = time.Local
		return true
	}
	data, _ := os.ReadFile(zoneFile) // without it, the zone stays as it was
	if zone, err := time.LoadLocationFromTZData("Local", data); err == nil {
		f.zone = zone
	}
	return true
}

func (f *files) readConfig() {
	loaded, err := config.Load(f.dir.Config())
	f.configErr, f.channelLost = explainGone(err, f.dir.Config(), f.stored.HadConfig, f.configStamp.empty()), false
	if f.config = loaded; err != nil || f.configErr != nil {
		f.config = config.Default()
		return
	}
	lacksAny := func(now, before []string) bool {
		return slices.ContainsFunc(before, func(name string) bool { return !slices.Contains(now, name) })
	}
	f.channelLost = f.configStamp.file != nil && (lacksAny(loaded.Notify, f.stored.Notify) || lacksAny(loaded.Fallback, f.stored.Fallback))
	if !f.channelLost {
		f.acceptConfig()
	}
}

func (f *files) acceptConfig() {
	was := *f.stored
	f.stored.HadConfig = !slices.Equal(f.config.Notify, config.Default().Notify) ||
		slices.ContainsFunc(f.config.Channels(), func(channel config.Channel) bool { return channel.Line > 0 })
	f.stored.Notify, f.stored.Fallback, f.channelLost = nil, nil, false
	if f.stored.HadConfig {
		f.stored.Notify, f.stored.Fallback = f.config.Notify, f.config.Fallback
	}
	if was.HadConfig != f.stored.HadConfig || !slices.Equal(was.Notify, f.stored.Notify) || !slices.Equal(was.Fallback, f.stored.Fallback) {
		f.changes.Routine()
	}
}

func (f *files) readWatches(first bool, anyWaits func() bool) {
	loaded, err := watch.Load(f.dir.Watches(), f.zone)
	if f.watchesErr = explainGone(err, f.dir.Watches(), f.stored.HadWatches, f.watchesStamp.empty() && anyWaits()); f.watchesErr != nil {
		return
	}
	if had := len(loaded) > 0; had != f.stored.HadWatches {
		f.stored.HadWatches = had
		f.changes.Routine()
	}
	previous := f.byID
	f.entries, f.byID = make([]*entry, len(loaded)), make(map[string]*entry, len(loaded))
	for i := range loaded {
		e := &entry{Entry: loaded[i], question: loaded[i].Fingerprint()}
		old := previous[e.ID]
		e.edited = f.agent && !first && (old == nil || old.Digest != e.Digest || old.edited)
		f.entries[i], f.byID[e.ID] = e, e
	}
}

// explainGone passes other errors through. A missing or emptied file is one only if it used to matter.
func explainGone(err error, path string, mattered, emptied bool) error {
	const cure = "restore it, or save it with only a # comment if you meant to clear it"
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case mattered && missing:
		return problem.New("gone", "%s has vanished", path).WithCure(cure)
	case mattered && emptied && err == nil:
		return problem.New("gone", "%s is empty", path).WithCure(cure)
	case missing:
		return nil
	}
	return err
}

// settle reports, once, that the last edit has settled.
func (f *files) settle(now time.Time) bool {
	if f.stillAt.IsZero() || !f.still(now) {
		return false
	}
	f.stillAt = time.Time{}
	for _, e := range f.entries {
		e.edited = false
	}
	if f.channelLost {
		f.acceptConfig()
	}
	return true
}

func (f *files) still(now time.Time) bool { return !now.Before(f.stillAt) }

func (f *files) settled(e *entry, now time.Time) bool { return !e.edited || f.still(now) }

// clockJumped keeps a clock that was set back from prolonging the wait.
func (f *files) clockJumped(now time.Time) {
	if f.stillAt.After(now.Add(settleTime)) {
		f.stillAt = now.Add(settleTime)
	}
}

// startTime is when the agent will start e by itself.
func (f *files) startTime(e *entry) time.Time {
	if e.edited && !e.due.IsZero() {
		return clock.Latest(e.due, f.stillAt)
	}
	return e.due
}

func (f *files) routes(now time.Time) outbox.Routes {
	routes := outbox.Routes{Settling: !f.still(now), Default: f.config.Notify, Fallback: f.config.Fallback}
	routes.Unsure = f.configErr != nil || f.channelLost && routes.Settling
	for _, channel := range f.config.Channels() {
		routes.Defined = append(routes.Defined, channel.Name)
	}
	return routes
}

// channelsFor is empty while config.yaml cannot give its default.
func (f *files) channelsFor(notify []string) []string {
	if len(notify) > 0 || f.configErr != nil {
		return notify
	}
	return f.config.Notify
}

// vetChannels refuses a channel that is broken or unknown.
func (f *files) vetChannels(notify []string) error {
	channels := f.channelsFor(notify)
	if f.configErr != nil || len(channels) == 0 {
		return errors.Join(slices.Concat([]error{f.configErr}, f.config.Problems)...)
	}
	for _, name := range channels {
		if _, err := f.config.Channel(name); err != nil {
			return err
		}
	}
	return nil
}

// timeoutOf leaves it to the sender to report a broken channel.
func (f *files) timeoutOf(name string) time.Duration {
	if channel, err := f.config.Channel(name); err == nil {
		return channel.Timeout
	}
	return setting.DefaultTimeout
}

// NoWatch is the class of the error for an id that is not in watches.yaml.
const NoWatch = "no watch"

func (f *files) find(id string) (*entry, error) {
	if e := f.byID[id]; e != nil {
		return e, nil
	}
	if f.watchesErr != nil {
		return nil, f.watchesErr
	}
	return nil, problem.New(NoWatch, "no watch has the id %q", id).WithCure("see `apollo-watch list`")
}
