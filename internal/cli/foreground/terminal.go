package foreground

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	attachArgument = "--attach-terminal"
	// outputGrace bounds the wait for output from children that outlive the command.
	outputGrace = 2 * time.Second
)

// Main returns at once, unless Run started this process to make its input its
// controlling terminal and then become the command. A spawn cannot ask for that.
func Main() {
	if len(os.Args) < 3 || os.Args[1] != attachArgument {
		return
	}
	path, err := exec.LookPath(os.Args[2])
	if err == nil {
		err = unix.IoctlSetInt(0, unix.TIOCSCTTY, 0)
	}
	if err == nil {
		err = syscall.Exec(path, os.Args[2:], os.Environ())
	}
	fmt.Fprintf(os.Stderr, "apollo-watch: cannot run %q: %v\n", os.Args[2], err)
	os.Exit(126)
}

// terminal stands between the command and the real one. Through a pipe, it would lose its colours and progress.
type terminal struct {
	ours, theirs *os.File
	// keyboard is nil if our input or output is redirected. The command then reads the real terminal, if any.
	keyboard *keyboard
	resized  chan os.Signal
	copied   chan struct{}
}

// openTerminal returns nil if neither output is a terminal.
func openTerminal(last io.Writer) (t *terminal, err error) {
	screen := os.Stdout
	if !isTerminal(screen) {
		if screen = os.Stderr; !isTerminal(screen) {
			return nil, nil
		}
	}
	t = &terminal{resized: make(chan os.Signal, 1), copied: make(chan struct{})}
	if t.ours, t.theirs, err = pty.Open(); err != nil {
		return nil, fmt.Errorf("no terminal could be opened for it: %w", err)
	}
	// A terminal that cannot be sized or set up still shows the output.
	_ = pty.InheritSize(screen, t.theirs)
	signal.Notify(t.resized, syscall.SIGWINCH)
	go func() {
		for range t.resized {
			_ = pty.InheritSize(screen, t.theirs)
		}
	}()
	if screen == os.Stdout && isTerminal(os.Stdin) {
		t.keyboard = lendKeyboard(t.ours, t.theirs)
	} else {
		_, _ = term.MakeRaw(int(t.theirs.Fd())) // it is the real one that ends the lines
	}
	go func() {
		defer close(t.copied)
		_, _ = io.Copy(io.MultiWriter(last, screen), t.ours)
		_, _ = io.Copy(last, t.ours) // the window has closed, which must not block the command
	}()
	return t, nil
}

func (t *terminal) close() {
	if t == nil {
		return
	}
	signal.Stop(t.resized)
	close(t.resized)
	t.keyboard.stop()
	t.theirs.Close()
	select {
	case <-t.copied:
	case <-time.After(outputGrace):
	}
	t.keyboard.restore()
}

// inForeground reports whether the keyboard of our controlling terminal is ours.
func inForeground() bool {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer tty.Close()
	group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
