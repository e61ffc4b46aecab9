package dispatcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"apollobar/internal/problem"
	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
)

// ErrBusy is Open's error while another process is the dispatcher.
var ErrBusy = errors.New("another process is the dispatcher")

var errLockLost = problem.New(savingFault, "dispatcher.lock or its folder was deleted or replaced, so news waits").WithCure("quit Apollo Bar and start it again")

// lock makes this process the only dispatcher of a folder. Taking it clears what a killed one left running.
type lock struct {
	*flock.Flock
	file fs.FileInfo
	lost bool
	// stopSupervising ends the recording of this process's children in the folder.
	stopSupervising func()
}

func takeLock(dir home.Dir) (*lock, error) {
	if err := dir.Create(); err != nil {
		return nil, err
	}
	l := &lock{Flock: flock.New(dir.File("dispatcher.lock"))}
	locked, err := l.TryLock()
	if locked {
		l.file, err = l.Stat()
	}
	switch {
	case err != nil:
		l.Flock.Close()
		return nil, fmt.Errorf("cannot take the dispatcher's lock (%w); make %s writable", err, dir)
	case !locked:
		return nil, ErrBusy
	}
	l.stopSupervising = process.Supervise(dir.Children())
	return l, nil
}

func (l *lock) Close() error {
	l.stopSupervising()
	return l.Flock.Close()
}

// stillHeld fails once the lock's file is gone, since a second dispatcher could then start.
func (l *lock) stillHeld() error {
	if now, err := os.Stat(l.Path()); err != nil || !os.SameFile(now, l.file) {
		return errLockLost
	}
	return nil
}

// justLost reports the first time that the lock is found gone.
func (l *lock) justLost() bool {
	was := l.lost
	l.lost = was || l.stillHeld() != nil
	return l.lost && !was
}
