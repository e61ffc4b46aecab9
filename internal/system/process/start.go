package process

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const startTries = 3

// Variables so that tests can make a start hang, and not wait long for it.
var (
	startPatience = 5 * time.Second
	spawn         = systemSpawn
)

// ErrStartHung means that each try at starting a child hung before its program ran.
var ErrStartHung = errors.New("the system did not start it in time")

// launch is all that the system needs to start a child.
type launch struct {
	path, dir string
	args, env []string
	// files holds, for each of the child's descriptors, one of ours that is
	// higher than all of those, or -1.
	files      []int
	newSession bool
	inherit    bool
}

func (c *Cmd) startWithRetries() (pid int, err error) {
	for range startTries {
		if c.ctx.Err() != nil {
			return 0, context.Cause(c.ctx)
		}
		if c.streams, err = newStreams(c); err != nil {
			return 0, err
		}
		if pid, err = c.tryStart(); err == nil {
			return pid, nil
		}
		c.streams.close()
		if !errors.Is(err, ErrStartHung) {
			break
		}
	}
	return 0, err
}

type started struct {
	pid int
	err error
}

func (c *Cmd) tryStart() (int, error) {
	env := (&exec.Cmd{Env: append(slices.Clip(c.Env), markVariable+"="+c.family.mark)}).Environ() // without repeats
	l := launch{path: c.Path, dir: c.Dir, args: c.Args, env: env, files: c.streams.theirs, newSession: c.Kind != Foreground, inherit: c.Inherit}
	if dir, err := filepath.Abs(c.Dir); c.Dir != "" && err == nil {
		l.env = (&exec.Cmd{Env: append(env, "PWD="+dir)}).Environ()
	}
	patience, spawn := startPatience, spawn
	ctx, cancel := context.WithTimeoutCause(c.ctx, patience, ErrStartHung)
	defer cancel()
	done := make(chan started, 1)
	go func() {
		pid, err := l.start(ctx, spawn)
		closeAll(l.files)
		done <- started{pid, err}
	}()
	select {
	case s := <-done:
		return s.pid, s.err
	case <-ctx.Done():
		go abandon(done, patience)
		return 0, context.Cause(ctx)
	}
}

func (l launch) start(ctx context.Context, spawn func(launch) (int, error)) (pid int, err error) {
	if l.path, err = exec.LookPath(l.path); err != nil {
		return 0, err
	}
	// On Linux a child that waits for its program's file holds up Go's whole runtime, so wait for it here.
	if file, err := os.Open(l.path); err == nil {
		file.Close()
	}
	if l.path, err = filepath.Abs(l.path); err != nil {
		return 0, err
	}
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if pid, err = spawn(l); err != nil {
		return 0, &fs.PathError{Op: "start", Path: l.path, Err: err}
	}
	return pid, nil
}

// abandon kills the child of a start that was given up.
func abandon(done <-chan started, patience time.Duration) {
	hung := time.AfterFunc(patience/10, func() { killHung(patience) })
	late := <-done
	hung.Stop()
	if late.err == nil {
		_ = syscall.Kill(late.pid, syscall.SIGKILL)
		killGroup(late.pid)
		_ = reap(late.pid)
	}
}

// Guard calls a library that starts a child through os/exec, and gives up when ctx ends.
// If that child has hung short of its program, Guard kills it first.
func Guard(ctx context.Context, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		killHung(startPatience / 5)
		return ctx.Err()
	}
}

// killHung kills the children that stay short of their programs for as long as patience,
// and so have all been given up. A start that hangs does not tell its child's number.
func killHung(patience time.Duration) {
	suspects := slices.DeleteFunc(list(), func(p entry) bool { return p.parent != os.Getpid() || !p.beforeExec })
	if len(suspects) > 0 {
		time.Sleep(patience)
	}
	for _, suspect := range suspects {
		if now, ok := lookUp(suspect.PID); ok && now.beforeExec {
			suspect.signal(syscall.SIGKILL)
		}
	}
}
