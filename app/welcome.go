package app

import (
	"errors"
	"io/fs"
	"os"

	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/system/home"
)

// welcomedFile is there once the menu bar has been launched.
const welcomedFile = "welcomed"

// prepareForNewcomer writes commented files to start from. It leaves a vanished file missing.
func (a *Agent) prepareForNewcomer() {
	if s := a.dispatcher.Snapshot(); len(s.Watches) > 0 || len(s.Faults) > 0 {
		return
	}
	a.newcomer = true
	for path, content := range map[string][]byte{a.dir.Watches(): watch.Starter(), a.dir.Config(): config.Starter()} {
		if err := home.WriteIfMissing(path, content); err != nil {
			a.log.Warn("cannot write a starter file", "error", err)
		}
	}
}

// Welcome opens the welcome in a browser if this is the menu bar's first launch,
// unless the person has watches already. It does not wait.
func (a *Agent) Welcome() {
	// The mark comes first: a welcome that is missed is better than one at every login.
	mark, err := os.OpenFile(a.dir.File(welcomedFile), os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		if !errors.Is(err, fs.ErrExist) {
			a.log.Warn("cannot note the first launch", "error", err)
		}
		return
	}
	mark.Close()
	if a.newcomer {
		a.Click(Click{command: openWelcome})
	}
}
