package launchd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/process"
)

// launchctl's exit codes.
const (
	noSuchProcess     = 3
	inputOutputError  = 5 // bootstrap's catch-all, also while the old job is stopping
	nowInProgress     = 36
	alreadyInProgress = 37
	noSuchDomain      = 112
	noSuchService     = 113
	serviceDisabled   = 119
	wrongDomain       = 125
)

const (
	pollInterval = 100 * time.Millisecond
	// stopPatience outlasts a job that launchd has to kill.
	stopPatience = (exitSeconds + 10) * time.Second
	// retryPatience covers the seconds in which bootstrap can still fail after the old job has gone.
	retryPatience = 8 * time.Second
)

func domain() string  { return fmt.Sprintf("gui/%d", os.Getuid()) }
func service() string { return domain() + "/" + Label }

// refusal is a launchctl command that exited with a code other than 0.
type refusal struct {
	verb   string
	code   int
	output string
}

func (r *refusal) Error() string {
	cure := "check that Apollo Bar is allowed under System Settings > General > Login Items, and that you are logged in at the Mac's screen"
	switch r.code {
	case noSuchDomain, wrongDomain:
		cure = "run this while logged in at the Mac's screen, and without sudo"
	case serviceDisabled:
		cure = "allow Apollo Bar under System Settings > General > Login Items"
	}
	return fmt.Sprintf("launchctl %s exited %d (%s); %s", r.verb, r.code, r.output, cure)
}

func launchctl(ctx context.Context, verb string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	cmd := process.Command(ctx, "launchctl", append([]string{verb}, args...)...)
	cmd.Kind = process.Launcher
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if exit, ok := errors.AsType[*process.ExitError](err); ok {
		return &refusal{verb, exit.Code, plain.Line(string(output), 200)}
	}
	return fmt.Errorf("launchctl %s did not finish: %w; try again", verb, err)
}

func exitedWith(err error, codes ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(codes, r.code)
}

// loaded goes by the exit code alone: what print prints is not a stable format.
func loaded(ctx context.Context) bool { return launchctl(ctx, "print", service()) == nil }

// bootout asks launchd to stop and forget the job, which may take a while longer.
func bootout(ctx context.Context) (wasLoaded bool, err error) {
	err = launchctl(ctx, "bootout", service())
	switch {
	case err == nil, exitedWith(err, nowInProgress, alreadyInProgress):
		return true, nil
	case exitedWith(err, noSuchProcess, noSuchService):
		return false, nil
	}
	return false, err
}

// bootstrap loads the job. It outlasts an old job that is still stopping, and
// then goes on trying for retryFor.
func bootstrap(ctx context.Context, path string, retryFor time.Duration) error {
	start := time.Now()
	lastSeen := start
	for {
		err := launchctl(ctx, "bootstrap", domain(), path)
		if !exitedWith(err, inputOutputError, alreadyInProgress) {
			return err
		}
		if loaded(ctx) {
			lastSeen = time.Now()
		}
		if time.Since(lastSeen) > retryFor || time.Since(start) > stopPatience+retryFor || !clock.Sleep(ctx, pollInterval) {
			return err
		}
	}
}
