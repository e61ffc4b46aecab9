// Package lease makes one process the agent of a folder, and lets others see which.
package lease

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"apollobar/internal/system/home"
)

// ErrRunning is Claim's error when the folder already has an agent.
var ErrRunning = errors.New("an agent is already running")

// claimPatience outlasts the instant for which Holder holds the lock.
const claimPatience = 300 * time.Millisecond

func lockPath(dir home.Dir) string { return dir.File("agent.lock") }

// Lease is this process's right to be the folder's one agent.
type Lease struct {
	dir home.Dir
	// starting is held, shared, on the folder itself until Ready. A lock needs no disk space.
	alive, starting *flock.Flock
}

// Claim takes the lease, which lasts until Release or the end of the process.
func Claim(dir home.Dir) (*Lease, error) {
	if err := dir.Create(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), claimPatience)
	defer cancel()
	l := &Lease{dir: dir, alive: flock.New(lockPath(dir)), starting: existing(string(dir))}
	_ = l.starting.RLock() // without it, the CLI only gives up on us sooner
	if _, err := l.alive.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		l.Ready()
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, ErrRunning
		}
		return nil, fmt.Errorf("cannot take the agent's lock (%w); make %s writable", err, dir)
	}
	// On a full disk these may fail, and the agent must start all the same.
	_ = os.Remove(dir.Endpoint())
	_ = os.WriteFile(lockPath(dir), []byte(strconv.Itoa(os.Getpid())), 0o600)
	return l, nil
}

// Ready ends the time in which the agent is excused from answering.
func (l *Lease) Ready() { _ = l.starting.Close() }

// Release makes way for another agent.
func (l *Lease) Release() {
	l.Ready()
	// In a folder that has replaced ours, the file is another agent's, or the sign that none took over.
	ours, _ := l.alive.Stat()
	if there, err := os.Stat(lockPath(l.dir)); err == nil && os.SameFile(ours, there) {
		_ = os.Remove(l.dir.Endpoint())
	}
	_ = l.alive.Close()
}

// Holder reports whether the folder has an agent. Its pid is 0 if unknown.
func Holder(dir home.Dir) (pid int, ok bool) {
	probe := existing(lockPath(dir))
	defer probe.Close()
	if free, err := probe.TryRLock(); free || err != nil {
		return 0, false
	}
	content, _ := os.ReadFile(lockPath(dir))
	pid, _ = strconv.Atoi(string(content))
	return pid, true
}

// Held is Holder without the pid.
func Held(dir home.Dir) bool {
	_, ok := Holder(dir)
	return ok
}

// Abandoned reports whether the folder's last agent went without saying so, and none has come since.
func Abandoned(dir home.Dir) bool {
	ran := Held(dir)
	_, err := os.Stat(dir.Endpoint())
	return !ran && err == nil && !Held(dir)
}

// Starting reports whether an agent is on its way up, perhaps waiting for a tick to end.
func Starting(dir home.Dir) bool {
	probe := existing(string(dir))
	defer probe.Close()
	free, err := probe.TryLock()
	return !free && err == nil
}

// existing locks a file or folder without creating it.
func existing(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }
