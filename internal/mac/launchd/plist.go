package launchd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"howett.net/plist"

	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
)

const (
	// Label names the LaunchAgent.
	Label = "com.apollo.watches"
	// BundleID names the app.
	BundleID = "com.apollo.bar"

	// ownerVariable marks the plists that this package wrote. Unlike a comment
	// it survives plutil, and unlike a key of our own launchd knows it.
	ownerVariable = "APOLLO_LAUNCH_AGENT"
	// exitSeconds is how long launchd lets the agent finish its sends.
	exitSeconds = 20
)

// job is the LaunchAgent's plist. The fields are keys of launchd.plist(5).
type job struct {
	Label                       string
	ProgramArguments            []string
	EnvironmentVariables        map[string]string
	RunAtLoad                   bool
	KeepAlive                   struct{ SuccessfulExit bool }
	ExitTimeOut                 int
	ProcessType                 string
	StandardErrorPath           string
	AssociatedBundleIdentifiers []string
}

// newJob describes the agent that lies beside executable.
func newJob(executable string, dir home.Dir, headless bool) (job, error) {
	arguments, err := command(executable, headless)
	if err != nil {
		return job{}, err
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return job{}, err
	}
	return job{
		Label:            Label,
		ProgramArguments: arguments,
		EnvironmentVariables: map[string]string{
			"PATH":        os.Getenv("PATH"),
			"HOME":        userHome,
			home.Variable: string(dir),
			ownerVariable: "1",
		},
		RunAtLoad:   true,
		ExitTimeOut: exitSeconds,
		ProcessType: "Interactive",
		// Not in dir: launchd never starts a job whose log it cannot create,
		// and dir may be deleted or lie in a protected folder.
		StandardErrorPath:           filepath.Join(userHome, "Library", "Logs", Label+".log"),
		AssociatedBundleIdentifiers: []string{BundleID},
	}, nil
}

func command(executable string, headless bool) ([]string, error) {
	executable, err := filepath.EvalSymlinks(executable)
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's own file: %w; start it again from where it is now", err)
	}
	if strings.Contains(executable, "/AppTranslocation/") {
		return nil, errors.New("macOS is running Apollo Bar from a temporary, translocated copy; move the app to Applications in Finder, then try again from there")
	}
	executable = process.PastUpgrades(executable)
	if headless {
		return []string{executable, "serve"}, nil
	}
	folder := filepath.Dir(executable)
	bar := filepath.Join(folder, "apollo-bar")
	if _, err := exec.LookPath(bar); err != nil {
		return nil, fmt.Errorf("there is no apollo-bar program in %s; run `make install`, or pass --headless to watch without an icon", folder)
	}
	return []string{bar}, nil
}

// read returns the plist's path and its job, which is nil if there is none. A plist of someone else's is an error.
func read() (path string, j *job, err error) {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", nil, err
	}
	path = filepath.Join(userHome, "Library", "LaunchAgents", Label+".plist")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil, nil
	}
	if err != nil {
		return path, nil, fmt.Errorf("cannot read the LaunchAgent: %w; mend its permissions or delete it", err)
	}
	j = new(job)
	if _, err := plist.Unmarshal(data, j); err != nil || j.EnvironmentVariables[ownerVariable] == "" || len(j.ProgramArguments) == 0 {
		return path, nil, fmt.Errorf("%s was not written by Apollo Bar, so it is left alone; move it away, then try again", path)
	}
	return path, j, nil
}

func (j job) write() (path string, err error) {
	if path, _, err = read(); err != nil {
		return "", err
	}
	data, err := plist.MarshalIndent(j, plist.XMLFormat, "\t")
	if err != nil {
		return "", err
	}
	err = errors.Join(
		os.MkdirAll(filepath.Dir(j.StandardErrorPath), 0o700),
		os.MkdirAll(filepath.Dir(path), 0o755),
	)
	if err == nil {
		err = renameio.WriteFile(path, append(data, '\n'), 0o644)
	}
	if err == nil {
		// WriteFile keeps an old mode, and launchd refuses a plist that others can write to.
		err = os.Chmod(path, 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the LaunchAgent: %w; check that you own %s", err, filepath.Dir(path))
	}
	return path, clearQuarantine(path)
}

// clearQuarantine is for macOS 27, whose launchd loads no plist with that attribute, and says nothing of it at login.
func clearQuarantine(path string) error {
	const attribute = "com.apple.quarantine"
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	xattr := func(option string) error { return process.Command(ctx, "xattr", option, attribute, path).Run() }
	if xattr("-p") == nil && xattr("-d") != nil {
		return fmt.Errorf("the LaunchAgent is in quarantine, so macOS may not start it; run xattr -d %s %q", attribute, path)
	}
	return nil
}

// remove deletes the plist, and reports whether there was one.
func remove() (bool, error) {
	path, j, err := read()
	if j == nil {
		return false, err
	}
	if err := os.Remove(path); err != nil {
		return false, fmt.Errorf("cannot delete the LaunchAgent: %w; check that you own %s", err, filepath.Dir(path))
	}
	return true, nil
}
