// Package process starts, bounds and ends every child process.
//
// It stands in for os/exec, which on macOS starts a child with fork, waits for a
// start without limit, and cannot end what a child has started in turn.
package process

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"
)

// Kind says what becomes of a child, and of the processes that it starts.
type Kind int

const (
	// Contained takes its process group with it when it exits. If this process is
	// killed first, the next one to call Supervise ends it.
	Contained Kind = iota
	// Launcher is as Contained, but may exit and leave its children running.
	Launcher
	// Independent outlives this process. Only its own context ends it.
	Independent
	// Foreground shares this process's terminal, and so its Ctrl-C.
	Foreground
)

// deathPatience bounds the wait for a killed child. Nothing interrupts one that waits for a dead network drive.
const deathPatience = 10 * time.Second

// Cmd is a program to run once. When its context ends it is killed, with all that it started.
type Cmd struct {
	// Path is looked up in PATH if it has no slash. Args begin with the program's name.
	Path string
	Args []string
	Dir  string
	// Env may repeat a variable. The last value counts.
	Env []string
	// Stdin, unless it is a file, is fed only once Start has succeeded.
	Stdin io.Reader
	// An error from Stdout or Stderr kills the child, and is what Wait returns.
	Stdout, Stderr io.Writer
	// ExtraFiles become descriptors 3 and up. A nil one is left closed.
	ExtraFiles []*os.File
	// Inherit also passes on the descriptors that this process was given, such as a shell's <(…).
	Inherit bool
	Kind    Kind
	// Scratch is a temporary folder named apollo-bar-*, for Supervise to remove if this process is killed.
	Scratch string

	ctx     context.Context
	kill    context.CancelCauseFunc
	family  family
	streams *streams
	record  record
	ended   chan error
}

// Command prepares a program to run as it would from a person's terminal.
func Command(ctx context.Context, name string, args ...string) *Cmd {
	return &Cmd{Path: name, Args: append([]string{name}, args...), Env: environ(), ctx: ctx}
}

// Bash prepares a one-liner as Command does. Bash's arguments hold no word of it, and
// no plain word at all, so that pgrep -f finds only what it would in a terminal.
func Bash(ctx context.Context, script string) *Cmd {
	cmd := Command(ctx, "/bin/bash", "-c", `$APOLLO_0 "${APOLLO_1?}"`)
	cmd.Env = append(cmd.Env, "APOLLO_0=eval unset APOLLO_0 APOLLO_1;", "APOLLO_1="+script)
	return cmd
}

// ExitError is a child's end, other than by exiting 0.
type ExitError struct {
	// Code is -1 if Signal ended it.
	Code   int
	Signal syscall.Signal
}

func (e *ExitError) Error() string {
	if e.Signal != 0 {
		return "signal: " + e.Signal.String()
	}
	return fmt.Sprintf("exit status %d", e.Code)
}

// Start starts the child, and returns within a bounded time. After an error no
// child is running; otherwise the caller must call Wait.
func (c *Cmd) Start() error {
	c.family.mark = rand.Text()
	if c.Kind == Independent {
		c.family.mark = independentMark
	}
	if c.Kind == Contained || c.Kind == Launcher {
		c.record = newRecord(c.family.mark, c.Scratch)
	}
	pid, err := c.startWithRetries()
	if err != nil {
		c.record.remove()
		return err
	}
	leader, _ := lookUp(pid) // it keeps its number until it is waited for
	c.family.leader = ID{pid, leader.Start}
	c.record.write(facts{Leader: c.family.leader})
	c.ctx, c.kill = context.WithCancelCause(c.ctx)
	c.streams.copy(c.kill)
	c.ended = make(chan error, 1)
	go func() { c.ended <- c.supervise() }()
	return nil
}

// Wait returns nil if the child exited 0, the context's cause if it had to be
// killed, and otherwise an *ExitError. Nothing is written to Stdout or Stderr after it.
func (c *Cmd) Wait() error { return <-c.ended }

func (c *Cmd) supervise() error {
	defer c.kill(nil)
	defer c.record.remove()
	pid := c.family.leader.PID
	exited := make(chan error, 1)
	go func() { exited <- reap(pid) }()

	var err error
	select {
	case err = <-exited:
	case <-c.ctx.Done():
		c.family.kill()
		_ = syscall.Kill(-pid, syscall.SIGKILL) // in case the processes cannot be listed
		select {
		case err = <-exited:
		case <-time.After(deathPatience):
			err = context.Cause(c.ctx)
		}
		if exit, ok := errors.AsType[*ExitError](err); ok && exit.Signal != 0 {
			err = context.Cause(c.ctx)
		}
	}
	writeErr := c.streams.finish()
	if c.Kind == Contained {
		killGroup(pid)
	}
	return cmp.Or(writeErr, err)
}

func reap(pid int) error {
	for {
		var status syscall.WaitStatus
		switch _, err := syscall.Wait4(pid, &status, 0, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return os.NewSyscallError("wait", err)
		case status.Signaled():
			return &ExitError{Code: -1, Signal: status.Signal()}
		case status.ExitStatus() != 0:
			return &ExitError{Code: status.ExitStatus()}
		default:
			return nil
		}
	}
}

// Signal sends a signal to the started child alone, unless it has ended.
func (c *Cmd) Signal(signal syscall.Signal) { c.family.leader.signal(signal) }

// Run is Start and then Wait.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// Output runs the child and returns its standard output.
func (c *Cmd) Output() ([]byte, error) {
	var output bytes.Buffer
	c.Stdout = &output
	err := c.Run()
	return output.Bytes(), err
}

// CombinedOutput is Output with the error output mixed in.
func (c *Cmd) CombinedOutput() ([]byte, error) {
	var output bytes.Buffer
	c.Stdout, c.Stderr = &output, &output
	err := c.Run()
	return output.Bytes(), err
}
