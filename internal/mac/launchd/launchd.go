// Package launchd manages the LaunchAgent that starts Apollo Bar at login and
// again after a crash.
package launchd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"apollobar/internal/client/lease"
	"apollobar/internal/system/home"
)

var errNeedsMacOS = errors.New("a LaunchAgent needs macOS, and there is no launchctl on PATH; elsewhere, start apollo-bar or `apollo-watch serve` from your session or service manager")

// Supported reports whether this system has launchd.
func Supported() bool {
	_, err := exec.LookPath("launchctl")
	return err == nil
}

// InsideJob reports whether the LaunchAgent started this process or an ancestor.
// XPC_SERVICE_NAME would not do: macOS turns it into "0" for the job's children.
func InsideJob() bool { return os.Getenv(ownerVariable) != "" }

// Install writes the LaunchAgent and starts it: the apollo-bar beside this
// program, or if headless this program's serve command. It replaces whichever
// agent was running on dir, and is safe to repeat.
func Install(ctx context.Context, dir home.Dir, headless bool) (plistPath string, err error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	return install(ctx, executable, dir, headless)
}

func install(ctx context.Context, executable string, dir home.Dir, headless bool) (string, error) {
	if !Supported() {
		return "", errNeedsMacOS
	}
	// bootout would end this process before it could bootstrap.
	if InsideJob() {
		return "", fmt.Errorf("the LaunchAgent cannot be installed by a command that it started; run this in a terminal where %s is not set", ownerVariable)
	}
	j, err := newJob(executable, dir, headless)
	if err != nil {
		return "", err
	}
	path, err := j.write()
	if err != nil {
		return "", err
	}
	if _, err := bootout(ctx); err != nil {
		return path, fmt.Errorf("the LaunchAgent is written, but starts only at the next login: %w", err)
	}
	// The old job has had its SIGTERM, and a second would cut its sends short.
	await(ctx, func() bool { return !lease.Held(dir) || !loaded(ctx) })
	// An agent started by hand would make the new job exit at once.
	if _, err := StopAgent(ctx, dir); err != nil {
		return path, err
	}
	// If enable fails and that matters, bootstrap says so.
	_ = launchctl(ctx, "enable", service())
	if err := bootstrap(ctx, path, retryPatience); err != nil {
		return path, fmt.Errorf("the LaunchAgent did not start, so nothing is being watched: %w", err)
	}
	return path, nil
}

// Uninstall deletes the LaunchAgent and stops the agent that it started. It
// reports whether there was anything to remove.
func Uninstall(ctx context.Context) (removed bool, err error) {
	if !Supported() {
		return false, errNeedsMacOS
	}
	// The plist goes first, since bootout ends a caller that the job started.
	if removed, err = remove(); err != nil {
		return false, err
	}
	wasLoaded, err := bootout(ctx)
	if exitedWith(err, noSuchDomain, wrongDomain) {
		err = nil // nobody is logged in, so nothing runs
	}
	if wasLoaded && !await(ctx, func() bool { return !loaded(ctx) }) {
		err = errors.New("the LaunchAgent is deleted, but its agent is still stopping; check with `apollo-watch status`")
	}
	return removed || wasLoaded, err
}

// StartsAtLogin reports whether Apollo Bar's own LaunchAgent is in place.
func StartsAtLogin() bool {
	_, j, _ := read()
	return j != nil
}

// SetStartAtLogin writes or deletes the plist and never calls launchctl, so
// the running app is neither stopped nor doubled.
func SetStartAtLogin(dir home.Dir, on bool) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	return setStartAtLogin(executable, dir, on)
}

func setStartAtLogin(executable string, dir home.Dir, on bool) error {
	if !on {
		_, err := remove()
		return err
	}
	j, err := newJob(executable, dir, false)
	if err != nil {
		return err
	}
	_, err = j.write()
	return err
}

// Installed describes the LaunchAgent as it stands.
type Installed struct {
	Program  string
	Headless bool
	Dir      home.Dir
	// Log holds what the agent printed on stderr, such as a crash.
	Log string
	// Loaded says that launchd has the job in this login session.
	Loaded bool
}

// Inspect returns the LaunchAgent, or nil if none is installed.
func Inspect(ctx context.Context) (*Installed, error) {
	_, j, err := read()
	if j == nil {
		return nil, err
	}
	return &Installed{
		Program:  j.ProgramArguments[0],
		Headless: slices.Contains(j.ProgramArguments, "serve"),
		Dir:      home.Dir(j.EnvironmentVariables[home.Variable]),
		Log:      j.StandardErrorPath,
		Loaded:   loaded(ctx),
	}, nil
}
