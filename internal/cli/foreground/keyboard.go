package foreground

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	ctrlC = '\x03'
	ctrlZ = "\x1a"
	// lookEvery is how soon a job that is brought to the foreground has the keyboard.
	lookEvery = 200 * time.Millisecond
)

// keyboard passes each key to the command's terminal, which echoes it or makes a signal of it.
type keyboard struct {
	ours   *os.File
	theirs int
	// usual is how the command's terminal was set before it ran.
	usual    *unix.Termios
	hadCtrlC atomic.Bool

	mu sync.Mutex
	// before is how the real terminal was set, for as long as we have it raw.
	before  *term.State
	stopped bool
}

func lendKeyboard(ours, theirs *os.File) *keyboard {
	k := &keyboard{ours: ours, theirs: int(theirs.Fd())}
	if k.take() {
		_ = term.Restore(k.theirs, k.before)
	}
	k.usual = modes(k.theirs)
	go k.pass()
	return k
}

// modes leaves out PENDIN, which macOS sets and clears by itself.
func modes(terminal int) *unix.Termios {
	now, err := unix.IoctlGetTermios(terminal, getModes)
	if err != nil {
		return nil
	}
	now.Lflag &^= unix.PENDIN
	return now
}

// take leaves the terminal alone while we are a background job, which touching it would stop.
func (k *keyboard) take() bool {
	if group, err := unix.IoctlGetInt(0, unix.TIOCGPGRP); k.before == nil && (err != nil || group == syscall.Getpgrp()) {
		k.before, _ = term.MakeRaw(0)
	}
	return k.before != nil
}

func (k *keyboard) pass() {
	keys := make([]byte, 1024)
	for {
		k.mu.Lock()
		stopped := k.stopped
		taken := !stopped && k.take()
		k.mu.Unlock()
		if stopped {
			return
		}
		// A read that blocked would take a key that is meant for the shell. On a Mac, poll refuses terminals.
		var input unix.FdSet
		if taken {
			input.Set(0)
		}
		if ready, _ := unix.Select(1, &input, nil, nil, new(unix.NsecToTimeval(int64(lookEvery)))); ready <= 0 {
			continue
		}
		k.mu.Lock()
		n := 0
		if !k.stopped {
			n, _ = os.Stdin.Read(keys)
		}
		k.mu.Unlock()
		if n == 0 {
			return
		}
		if slices.Contains(keys[:n], ctrlC) {
			k.hadCtrlC.Store(true)
		}
		if string(keys[:n]) != ctrlZ || !k.suspend() {
			_, _ = k.ours.Write(keys[:n]) // it fails once the command has gone
		}
	}
}

// suspend does what the system will not for a command that leads its own session. It leaves
// Ctrl-Z to a program that reads each key, and to a shell that has jobs of its own.
func (k *keyboard) suspend() bool {
	group, err := unix.IoctlGetInt(int(k.ours.Fd()), unix.TIOCGPGRP)
	session, _ := unix.Getsid(group)
	if now := modes(k.theirs); err != nil || group <= 1 || session != group || now == nil || k.usual == nil || *now != *k.usual {
		return false
	}
	_ = syscall.Kill(-group, syscall.SIGSTOP)
	k.restore()
	_ = syscall.Kill(0, syscall.SIGTSTP)
	time.Sleep(lookEvery) // we stop in here, until fg or bg
	_ = syscall.Kill(-group, syscall.SIGCONT)
	return true
}

func (k *keyboard) stop() {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.stopped = true
	}
}

func (k *keyboard) restore() {
	if k == nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.before != nil {
		_ = term.Restore(0, k.before)
		k.before = nil
	}
}
