package doctor

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"apollobar/dispatcher"
	"apollobar/internal/client"
	"apollobar/internal/client/lease"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/system/home"
)

func findFault(snapshot dispatcher.Snapshot, key string) error {
	for _, fault := range snapshot.Faults {
		if fault.Key == key {
			return errors.New(fault.Text)
		}
	}
	return nil
}

// otherFaults are those that no other line covers.
func otherFaults(snapshot dispatcher.Snapshot) []Line {
	covered := []string{dispatcher.WatchesFault, dispatcher.ConfigFault, dispatcher.StateFault, client.AgentFault}
	var lines []Line
	for _, fault := range snapshot.Faults {
		if !slices.Contains(covered, fault.Key) {
			lines = append(lines, Line{"fault", Bad, fault.Text})
		}
	}
	return lines
}

func agentLine(dir home.Dir, snapshot dispatcher.Snapshot, l login) Line {
	const s subject = "agent"
	if fault := findFault(snapshot, client.AgentFault); fault != nil {
		return s.line(Bad, "%v", fault)
	}
	if pid, running := lease.Holder(dir); running {
		return s.line(OK, "running (pid %d)", pid)
	}
	if l.job != nil && l.job.Dir == dir {
		return s.line(Bad, "installed but not running, so nothing is checked; start it with %s, and if it stops again see %s", l.reinstall(), l.job.Log)
	}
	return s.line(Note, "not running, so only `run` and `tick` check anything; start Apollo Bar, or run `apollo-watch serve`")
}

// login is the LaunchAgent. Its job is nil unless one is installed.
type login struct {
	job *launchd.Installed
	err error
}

func inspectLogin(ctx context.Context) (l login) {
	if launchd.Supported() {
		l.job, l.err = launchd.Inspect(ctx)
	}
	return l
}

func (l login) reinstall() string {
	if l.job.Headless {
		return "`apollo-watch install --headless`"
	}
	return "`apollo-watch install`"
}

func (l login) line(dir home.Dir) Line {
	const s subject = "LaunchAgent"
	switch {
	case !launchd.Supported():
		return s.line(Note, "needs macOS; here, start the agent from your session or service manager")
	case l.err != nil:
		return s.line(Bad, "%v", l.err)
	case l.job == nil:
		return s.line(Note, "not installed, so nothing starts at login or after a crash; run `apollo-watch install`")
	}
	switch _, err := exec.LookPath(l.job.Program); {
	case err != nil:
		return s.line(Bad, "its program %s is gone; run %s", l.job.Program, l.reinstall())
	case l.job.Dir != dir:
		return s.line(Note, "serves another folder, %s; to serve this one, run %s with the same --home", l.job.Dir, l.reinstall())
	case !l.job.Loaded:
		return s.line(Note, "written but not loaded, so a crash would go unnoticed; run %s, and allow Apollo Bar under System Settings > General > Login Items", l.reinstall())
	}
	return s.line(OK, "starts %s at login", l.job.Program)
}
