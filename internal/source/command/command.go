// Package command runs a watch's one-liner and reports how it ended.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"apollobar/internal/mac/network"
	"apollobar/internal/problem"
	"apollobar/internal/system/process"
)

// Outcome is how a command ended.
type Outcome struct {
	// Code is bash's exit code, unless Signal ended it.
	Code   int
	Signal syscall.Signal
	// Stages are the exit codes of the last pipeline, if bash could report them.
	Stages []int
	// Stdout is the start and end of the output, unless that went to a writer.
	Stdout string
	// Stderr is the start and end of the error output, without secrets or the command line.
	Stderr string
}

var (
	// ErrDir wraps the reason why a command's folder cannot be used.
	ErrDir = errors.New("cannot run in")
	// ErrSyntax means that none of the command ran. Stderr says why.
	ErrSyntax = errors.New("bash cannot read the command")
	// ErrGaveUp means that bash stopped part of the way through. Stderr says why.
	ErrGaveUp = errors.New("bash gave up on the command")
)

const stuckAfter = 10 * time.Second

// Run runs script in dir, as a person typed it, with nothing on its input. The whole
// output goes to output, if that is not nil; its error ends the command, and is returned.
// When Run returns, the command's process group is dead. If ctx ended first, so is all
// that it started, the error is ctx's, and Stderr is still set.
func Run(ctx context.Context, script, dir string, output io.Writer) (Outcome, error) {
	err := unlessStuck(ctx, func() (err error) {
		dir, err = Folder(dir)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	reportPipe, reportEnd, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	defer reportPipe.Close()
	defer reportEnd.Close()

	var stdout, stderr excerpt
	cmd := process.Bash(ctx, withReport(script))
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if output != nil {
		cmd.Stdout = output
	}
	cmd.ExtraFiles = make([]*os.File, reportFD-2)
	cmd.ExtraFiles[reportFD-3] = reportEnd

	err = cmd.Run()
	report := readReport(reportPipe, reportEnd)
	outcome := Outcome{Stages: report.stages, Stdout: stdout.String(), Stderr: withoutSecrets(stderr.String(), script)}
	network.AskForChild(outcome.Stderr)
	switch exit, ended := errors.AsType[*process.ExitError](err); {
	case ended:
		outcome.Code, outcome.Signal = exit.Code, exit.Signal
	case err != nil && errors.Is(err, context.Cause(ctx)):
		return outcome, ctx.Err()
	case err != nil:
		return outcome, err
	}
	if outcome.Signal != 0 {
		return outcome, nil
	}
	if !report.parsed {
		return outcome, ErrSyntax
	}
	if report.gaveUp(outcome) {
		return outcome, ErrGaveUp
	}
	return outcome, nil
}

// unlessStuck gives up on call a while after ctx has ended. Nothing interrupts a
// process that waits for a dead network drive, and its watch must not stay silent.
func unlessStuck(ctx context.Context, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(stuckAfter):
		return ctx.Err()
	}
}

// Folder resolves dir against the user's home folder.
func Folder(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w the home folder: %w", ErrDir, err)
		}
		if first, rest, _ := strings.Cut(dir, "/"); first == "~" || first == "$HOME" || first == "${HOME}" {
			dir = rest
		}
		dir = filepath.Join(home, dir)
	}
	// Looking up "." inside it fails just when changing to it would.
	if _, err := os.Stat(dir + "/."); err != nil {
		return "", fmt.Errorf("%w %s: %w", ErrDir, dir, problem.WithoutPath(err))
	}
	return dir, nil
}
