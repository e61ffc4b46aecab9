package dispatcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"apollobar/internal/config"
	"apollobar/internal/watch"
)

// settleTime is how long a hand-edited file must be still before the agent acts
// on it, since an editor may save a half-typed command.
const settleTime = 5 * time.Second

const zoneFile = "/etc/localtime"

// files is the dispatcher's reading of watches.yaml and config.yaml.
type files struct {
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
	// stillAt is when the last edit will have settled.
	stillAt time.Time
}

type entry struct {
	watch.Entry
	question string
	// due is zero if no check is to come.
	due time.Time
	// edited is set while a change by hand is settling.
	edited bool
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

// Refresh reads the files again if they have changed, for a caller that saw them saved.
func (d *Dispatcher) Refresh() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refresh()
}

// rereadWatches does not rely on the stamp, which can miss two writes in one tick of the disk's clock.
func (d *Dispatcher) rereadWatches() {
	d.watchesStamp = stamp{}
	d.refresh()
}

// refresh reads whatever changed on disk, and tries a halted state again.
func (d *Dispatcher) refresh() {
	select {
	case <-d.lost:
	default:
		if d.lock != nil && d.lock.stillHeld() != nil {
			close(d.lost)
		}
	}
	if d.halted != nil && d.agent && d.ctx.Err() == nil {
		if _, _, err := loadState(d.dir); err == nil {
			d.resume()
			return
		}
	}
	d.refreshFiles()
}

func (d *Dispatcher) refreshFiles() {
	first := d.lookedAt.IsZero()
	d.lookedAt = d.now()
	newZone := d.refreshZone()
	newConfig := d.configStamp.moved(d.dir.Config())
	newWatches := d.watchesStamp.moved(d.dir.Watches()) || newZone
	if newConfig {
		d.readConfig()
	}
	if newWatches {
		d.readWatches(first)
	}
	if !newConfig && !newWatches {
		return
	}
	if d.agent && !first {
		d.stillAt = d.now().Add(settleTime)
	}
	d.reroute(newConfig && !first)
	d.rescheduleAll()
	d.stir()
}

// refreshZone follows the system's time zone, which package time reads only once.
func (d *Dispatcher) refreshZone() bool {
	if !d.zoneStamp.moved(zoneFile) {
		return false
	}
	if _, fixed := os.LookupEnv("TZ"); fixed || d.zone == nil {
		d.zone = time.Local
		return true
	}
	data, _ := os.ReadFile(zoneFile) // without it, the zone stays as it was
	if zone, err := time.LoadLocationFromTZData("Local", data); err == nil {
		d.zone = zone
	}
	return true
}

func (d *Dispatcher) readConfig() {
	d.config, d.configErr = config.Load(d.dir.Config())
	if d.configErr == nil {
		d.remember(&d.state.HadConfig, isCustomised(d.config))
		return
	}
	d.config = config.Default()
	d.configErr = explainMissing(d.configErr, d.dir.Config(), d.state.HadConfig)
}

func isCustomised(c *config.Config) bool {
	return !slices.Equal(c.Notify, config.Default().Notify) ||
		slices.ContainsFunc(c.Channels(), func(channel config.Channel) bool { return channel.Line > 0 })
}

func (d *Dispatcher) readWatches(first bool) {
	loaded, err := watch.Load(d.dir.Watches(), d.zone)
	if d.watchesErr = explainMissing(err, d.dir.Watches(), d.state.HadWatches); d.watchesErr != nil {
		return
	}
	d.remember(&d.state.HadWatches, len(loaded) > 0)

	previous, settling := d.byID, d.now().Before(d.stillAt)
	d.entries, d.byID = make([]*entry, len(loaded)), make(map[string]*entry, len(loaded))
	for i := range loaded {
		e := &entry{Entry: loaded[i], question: loaded[i].Fingerprint()}
		old := previous[e.ID]
		e.edited = !first && (old == nil || old.Digest != e.Digest || old.edited && settling)
		d.entries[i], d.byID[e.ID] = e, e
	}
	for id, r := range d.runs {
		if e := d.byID[id]; e == nil || e.Digest != r.digest {
			d.abandonCheck(id)
		}
	}
	for id, r := range d.state.Watches {
		switch e := d.byID[id]; {
		case e == nil && r.Anonymous:
			d.forget(id)
		case e != nil && e.Problem == nil && e.After.After(d.now()) && strings.HasPrefix(r.LastError, invalidPrefix):
			d.clearErrors(id, r) // it is mended, and the check that would show it may be months away
			d.changedSoon()
		}
	}
}

// explainMissing passes other errors through. A missing file is one only if it used to matter.
func explainMissing(err error, path string, mattered bool) error {
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case mattered:
		return fmt.Errorf("%s has vanished; restore it, or create an empty one if you meant to clear it", path)
	}
	return nil
}

func (d *Dispatcher) remember(flag *bool, value bool) {
	if *flag != value {
		*flag = value
		d.changed()
	}
}
