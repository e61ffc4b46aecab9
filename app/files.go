package app

import (
	"path/filepath"
	"time"

	"apollobar/internal/system/clock"

	"github.com/fsnotify/fsnotify"
)

const (
	// saveTakes is how long an editor gets to finish the several steps of a save.
	saveTakes = 100 * time.Millisecond
	// pollEvery serves only where the system will not report changes.
	pollEvery = 500 * time.Millisecond
)

// followFiles reloads the person's files when they are saved.
func (a *Agent) followFiles() {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		// The folder, because an editor that saves by rename ends a watch on the file.
		if err = watcher.Add(string(a.dir)); err != nil {
			watcher.Close()
		}
	}
	if err != nil {
		a.log.Warn("polling the files, since the system will not report changes", "error", err)
		a.work.Go(func() {
			for clock.Sleep(a.ctx, pollEvery) {
				a.dispatcher.Refresh()
			}
		})
		return
	}
	paths := a.followEach(watcher)
	a.dispatcher.Refresh()
	a.work.Go(func() {
		defer watcher.Close()
		var saved <-chan time.Time
		for {
			select {
			case <-a.ctx.Done():
				return
			case <-watcher.Errors: // events were lost
				saved = time.After(saveTakes)
			case event := <-watcher.Events:
				if paths[event.Name] && saved == nil {
					saved = time.After(saveTakes)
				}
			case <-saved:
				saved, paths = nil, a.followEach(watcher)
				a.dispatcher.Refresh()
			}
		}
	})
}

// followEach watches the files themselves, and returns every path that matters.
// One may be a symlink, say into a folder of dotfiles; and kqueue can lose sight
// of one that an editor has renamed away and written anew.
func (a *Agent) followEach(watcher *fsnotify.Watcher) map[string]bool {
	paths := map[string]bool{string(a.dir): true} // it may be moved or deleted itself
	for _, path := range []string{a.dir.Watches(), a.dir.Config()} {
		paths[path] = true
		// If this fails, the dispatcher's own look twice a minute still finds the edit.
		if target, err := filepath.EvalSymlinks(path); err == nil && watcher.Add(target) == nil {
			paths[target] = true
		}
	}
	return paths
}
